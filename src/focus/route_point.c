/* route:, the ports that packets from one point to another pass. */
#include <stdlib.h>

#include "fabscope/model/route.h"
#include "point.h"

/* Past this many, fetching whole tables is cheaper than fetching paths. */
enum { WANTED_PATH_LIMIT = 65536 };

struct tracer {
	const struct view *view;
	struct interest *wants;
	struct selection *selection;
	uint32_t *last_lid; /* by node: ways to one LID merge, so each switch is asked once */
};

struct end_ports {
	LIST(port_id) ids;
};

/* The addressed ports that stand for what was picked. */
static struct end_ports end_ports_of(const struct selection *selection, const struct fabric *fabric)
{
	struct end_ports ends = { 0 };
	size_t count;
	const port_id *ports = fabric_ports_by_lid(fabric, &count);

	for (size_t i = 0; i < count; i++) {
		const struct port *port = fabric_port(fabric, ports[i]);

		if (port->number ? selection_has_port(selection, ports[i])
				 : selection_has_node(selection, port->node))
			LIST_ADD(&ends.ids, ports[i]);
	}
	return ends;
}

static void add_port(struct tracer *tracer, port_id port)
{
	if (!selection_has_port(tracer->selection, port))
		pick_port(tracer->selection, tracer->view->fabric, port);
}

static void want_path(struct interest *wants, port_id from, uint32_t dlid)
{
	if (wants && wants->paths.count < WANTED_PATH_LIMIT)
		LIST_ADD(&wants->paths, (struct path_want){ from, dlid });
	else if (wants)
		wants->data |= DATA_LINEAR;
}

/* From a switch on. A broken route has the ports as far as it goes. */
static void trace(struct tracer *tracer, port_id from, uint32_t dlid)
{
	const struct fabric *fabric = tracer->view->fabric;
	node_id node = fabric_port(fabric, from)->node;

	while (fabric_node(fabric, node)->type == NODE_SWITCH && tracer->last_lid[node] != dlid) {
		port_id out;
		enum route_end end = route_step(fabric, tracer->view->tables, node, dlid, &out);

		tracer->last_lid[node] = dlid;
		if (end == ROUTE_UNREAD)
			want_path(tracer->wants, from, dlid);
		if (out != NO_PORT)
			add_port(tracer, out);
		if (end != ROUTE_GOES_ON)
			return;
		add_port(tracer, fabric_port(fabric, out)->peer);
		node = fabric_port(fabric, fabric_port(fabric, out)->peer)->node;
	}
}

/* Adds each source's own link, and leaves in `sources` one port of each switch that they enter. */
static void enter_switches(struct tracer *tracer, struct end_ports *sources)
{
	const struct fabric *fabric = tracer->view->fabric;
	struct bitset entered = bitset_new(fabric->node_count);
	size_t kept = 0;

	for (size_t i = 0; i < sources->ids.count; i++) {
		port_id port = sources->ids.items[i];

		add_port(tracer, port);
		if (fabric_port(fabric, port)->number)
			port = fabric_port(fabric, port)->peer;
		if (port == NO_PORT)
			continue;
		add_port(tracer, port);
		if (!bitset_has(&entered, fabric_port(fabric, port)->node))
			sources->ids.items[kept++] = port;
		bitset_add(&entered, fabric_port(fabric, port)->node);
	}
	sources->ids.count = kept;
	free(entered.words);
}

static struct selection *trace_all(const struct view *view, struct end_ports ends[2],
				   struct interest *wants)
{
	const struct fabric *fabric = view->fabric;
	struct tracer tracer = { view, wants, selection_new(fabric, SELECTED_PORTS),
				 xcalloc(fabric->node_count, sizeof(*tracer.last_lid)) };

	if (ends[1].ids.count)
		enter_switches(&tracer, &ends[0]);
	for (size_t i = 0; i < ends[1].ids.count; i++) {
		const struct port *target = fabric_port(fabric, ends[1].ids.items[i]);

		for (uint32_t dlid = target->lid; port_has_lid(target, dlid); dlid++)
			for (size_t j = 0; j < ends[0].ids.count; j++)
				trace(&tracer, ends[0].ids.items[j], dlid);
	}
	free(tracer.last_lid);
	return tracer.selection;
}

static int find_end(const struct point *end, const struct view *view, struct end_ports *ports,
		    struct error *err)
{
	struct selection *selection = point_match(end, view, NULL, err);
	int result = selection ? 0 : -1;

	if (selection && !selection->picks.count)
		result = point_explain_no_match(end, view, err);
	if (result == 0)
		*ports = end_ports_of(selection, view->fabric);
	selection_free(selection);
	if (result == 0 && !ports->ids.count)
		return error_set(err, "%s has no LID; is a subnet manager running?", end->text);
	return result;
}

struct selection *select_route(const struct point *point, const struct view *view,
			       struct interest *wants, struct error *err)
{
	struct end_ports ends[2] = { 0 };
	struct selection *selection = NULL;

	if (!view->status.live && !((view->fabric->has | view->fabric->cut_short) & DATA_LINEAR))
		error_format(
			err, ERROR_FAILED,
			"a route needs forwarding tables, and %s has none: save them with `fabscope -r -o snapshot`, or add the output of dump_fts",
			view->status.name);
	else if (find_end(point->ends[0], view, &ends[0], err) == 0 &&
		 find_end(point->ends[1], view, &ends[1], err) == 0)
		selection = trace_all(view, ends, wants);
	free(ends[0].ids.items);
	free(ends[1].ids.items);
	return selection;
}
