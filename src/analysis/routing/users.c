#include "fabscope/analysis/cable_users.h"

#include <stdlib.h>

#include "map.h"

/* A table of which more blocks are needed is fetched whole. */
enum { FEW_BLOCKS = 8 };

struct finder {
	struct cable_users *users;
	const struct fabric *fabric;
	const struct tables *tables;
	struct cable_use use;
	LIST(node_id) queue;
	struct table_need {
		uint32_t count, dlids[FEW_BLOCKS + 1]; /* one for each block, ascending */
	} * needs;				       /* by node; NULL without wants */
};

static void add_sender(struct finder *finder, port_id from)
{
	struct cable_users *users = finder->users;
	struct cable_use *use = &finder->use;

	if (from == use->to || !fabric_port(finder->fabric, from)->lid ||
	    !node_is_host(fabric_node_of(finder->fabric, from)))
		return;
	if (!use->senders++)
		use->first_sender = from;
	users->path_count++;
	if (users->paths.count < users->path_limit)
		LIST_ADD(&users->paths, (struct cable_path){ use->out, from, use->to, use->dlid });
}

static void note_need(struct table_need *need, uint32_t dlid)
{
	if (!need->count || (need->count <= FEW_BLOCKS &&
			     need->dlids[need->count - 1] / LINEAR_BLOCK != dlid / LINEAR_BLOCK))
		need->dlids[need->count++] = dlid;
}

static void add_wants(const struct finder *finder, struct interest *wants)
{
	FOR_EACH_NODE(finder->fabric, id) {
		const struct table_need *need = &finder->needs[id];

		if (need->count > FEW_BLOCKS)
			LIST_ADD(&wants->switches, id);
		for (uint32_t i = 0; need->count <= FEW_BLOCKS && i < need->count; i++)
			LIST_ADD(&wants->paths,
				 (struct path_want){ fabric_node(finder->fabric, id)->first_port,
						     need->dlids[i] });
	}
}

/* Whether a switch sends the LID out of this port of it. */
static bool exits_by(struct finder *finder, const struct port *port)
{
	int exit = tables_exit(finder->tables, port->node, finder->use.dlid);

	if (finder->needs)
		note_need(&finder->needs[port->node], finder->use.dlid);
	finder->users->partial |= exit == EXIT_UNREAD;
	return exit == port->number;
}

/* A switch has one exit for the LID, so only a loop back to the root can meet one twice. */
static void add_upstream(struct finder *finder, node_id root)
{
	const struct fabric *fabric = finder->fabric;

	finder->queue.count = 0;
	LIST_ADD(&finder->queue, root);
	for (size_t i = 0; i < finder->queue.count; i++) {
		const struct node *node = fabric_node(fabric, finder->queue.items[i]);

		FOR_EACH_PORT_OF(node, id) {
			port_id peer = fabric_port(fabric, id)->peer;
			const struct port *sender;

			if (peer == NO_PORT || !route_link_forwards(fabric, peer))
				continue;
			sender = fabric_port(fabric, peer);
			if (fabric_node(fabric, sender->node)->type != NODE_SWITCH)
				add_sender(finder, peer);
			else if (sender->node != root && exits_by(finder, sender))
				LIST_ADD(&finder->queue, sender->node);
		}
	}
}

static void add_use(struct finder *finder, port_id out, port_id to, uint32_t dlid)
{
	const struct port *port = fabric_port(finder->fabric, out);
	bool from_switch = fabric_node(finder->fabric, port->node)->type == NODE_SWITCH;

	finder->use = (struct cable_use){ out, to, dlid, .first_sender = NO_PORT };
	if (from_switch ? !exits_by(finder, port) : out == to)
		return;
	if (node_is_host(fabric_node_of(finder->fabric, to)) &&
	    fabric_port(finder->fabric, to)->peer != NO_PORT) {
		if (from_switch)
			add_upstream(finder, port->node);
		else
			add_sender(finder, out);
	}
	LIST_ADD(&finder->users->uses, finder->use);
}

int cable_users_find(struct cable_users *users, const struct view *view, port_id out,
		     struct progress *progress, struct error *err)
{
	struct finder finder = { .users = users, .fabric = view->fabric, .tables = view->tables };
	size_t count, done;
	const port_id *ports = fabric_ports_by_lid(view->fabric, &count);

	if (users->wants)
		finder.needs = xcalloc(view->fabric->node_count, sizeof(*finder.needs));
	for (done = 0; done < count && progress_step(progress, done, count); done++) {
		const struct port *to = fabric_port(view->fabric, ports[done]);

		for (uint32_t dlid = to->lid; port_has_lid(to, dlid); dlid++)
			add_use(&finder, out, ports[done], dlid);
	}
	if (users->wants)
		add_wants(&finder, users->wants);
	free(finder.needs);
	free(finder.queue.items);
	return done < count ? error_cancelled(err) : 0;
}

struct cable_tally cable_users_tally(const struct cable_users *users, port_id out)
{
	struct cable_tally tally = { 0 };

	for (size_t i = 0; i < users->uses.count; i++) {
		if (users->uses.items[i].out != out)
			continue;
		tally.lids++;
		tally.paths += users->uses.items[i].senders;
	}
	return tally;
}

static int compare_paths(const void *a, const void *b, void *fabric)
{
	const struct cable_path *one = a, *other = b;

	if (one->from != other->from)
		return fabric_port_precedes(fabric, one->from, other->from) ? -1 : 1;
	if (one->to != other->to)
		return fabric_port_precedes(fabric, one->to, other->to) ? -1 : 1;
	return COMPARE(one->dlid, other->dlid);
}

void cable_users_sort(struct cable_users *users, const struct fabric *fabric)
{
	sort_items(users->paths.items, users->paths.count, sizeof(struct cable_path), compare_paths,
		   (void *)fabric);
}

void cable_users_free(struct cable_users *users)
{
	free(users->uses.items);
	free(users->paths.items);
}
