#include "rig.h"

#include <ctype.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/base/clock.h"
#include "fabscope/mad/mad.h"
#include "unit.h"

enum { PATIENCE_MS = 60000, NEW_GUID_BASE = 0x7000000 };

enum dialect rig_dialect;

struct rate rig_usual_rate(void)
{
	return (struct rate){ 4, rig_dialect == DIALECT_OPA ? SPEED_OPA_25G : SPEED_EDR, 0 };
}

static int tap_send(void *context, const struct mad_address *to, const void *mad, size_t size,
		    int timeout_ms, struct error *err)
{
	struct rig *rig = context;

	if (rig->before_send)
		rig->before_send(rig, ++rig->sent, mad);
	return sim_transport(rig->sim).send(rig->sim, to, mad, size, timeout_ms, err);
}

static int tap_receive(void *context, struct mad_reply *reply, int64_t timeout_us,
		       struct error *err)
{
	struct sim *sim = ((struct rig *)context)->sim;

	return sim_transport(sim).receive(sim, reply, timeout_us, err);
}

static int tap_local_state(void *context, struct local_state *state, struct error *err)
{
	struct sim *sim = ((struct rig *)context)->sim;

	return sim_transport(sim).local_state(sim, state, err);
}

static void tap_close(void *context)
{
	struct sim *sim = ((struct rig *)context)->sim;

	sim_transport(sim).close(sim);
}

static void refresh(struct rig *rig)
{
	store_acknowledge(rig->store);
	view_release(rig->view);
	rig->view = store_pin(rig->store);
	rig->fabric = rig->view->fabric;
}

void rig_open(struct rig *rig, const char *what)
{
	struct transport tap = { rig, tap_send, tap_receive, tap_local_state, tap_close };
	char name[32];
	struct error err;

	rig->options.timeout_ms = rig->options.timeout_ms ?: 4;
	rig->options.mads_per_second = rig->options.mads_per_second ?: 20000;
	rig->options.watched_interval_ms = rig->options.watched_interval_ms ?: 10;
	rig->options.visible_interval_ms = rig->options.visible_interval_ms ?: 20;
	snprintf(name, sizeof(name), "%s%s",
		 rig_dialect == DIALECT_OPA && isdigit(*what) ? "opa," : "", what);
	rig->sim = sim_builtin(name, &err);
	assert_non_null(rig->sim);
	sim_set_sweep_delay(rig->sim, 10);
	rig->store = store_new();
	rig->discovery = discover_new(tap, rig->store, &rig->options, &err);
	if (!rig->discovery)
		fail_msg("%s", err.message);
}

void rig_close(struct rig *rig)
{
	discover_free(rig->discovery);
	view_release(rig->view);
	store_free(rig->store);
}

void rig_fetch(struct rig *rig, unsigned data)
{
	struct error err;

	if (discover_fetch(rig->discovery, &(struct interest){ .data = data }, NULL, NULL, &err))
		fail_msg("%s", err.message);
	refresh(rig);
}

void rig_watch(struct rig *rig, unsigned data)
{
	struct error err;

	store_set_interest(rig->store, &(struct interest){ .data = data });
	if (discover_start(rig->discovery, &err))
		fail_msg("%s", err.message);
	AWAIT(rig, rig->view->status.phase > PHASE_FIRST_SWEEP);
}

void rig_watch_port(struct rig *rig, port_id port)
{
	struct interest interest = { .data = DATA_COUNTERS };

	LIST_ADD(&interest.watched, port);
	store_set_interest(rig->store, &interest);
	interest_free(&interest);
}

void rig_start_waiting(struct rig *rig)
{
	rig->give_up_ms = clock_ms() + PATIENCE_MS;
	rig->difference[0] = '\0';
	refresh(rig);
}

static void print_fabric(const char *title, const struct fabric *fabric)
{
	FOR_EACH_NODE(fabric, id) {
		const struct node *node = fabric_node(fabric, id);

		if (node->gone)
			continue;
		print_error("%s %u %s, GUID %llx, LID %u:", title, id, node->description,
			    (unsigned long long)node->guid,
			    fabric_port(fabric, node->first_port)->lid);
		FOR_EACH_PORT_OF(node, each) {
			const struct port *port = fabric_port(fabric, each);

			if (port->peer != NO_PORT)
				print_error(" %u>%u/%u", port->number,
					    fabric_port(fabric, port->peer)->node,
					    fabric_port(fabric, port->peer)->number);
		}
		print_error("\n");
	}
}

static void give_up(struct rig *rig, const char *condition)
{
	print_fabric("true", sim_truth(rig->sim)->fabric);
	print_fabric("found", rig->fabric);
	fail_msg("never: %s %s", condition, rig->difference);
}

void rig_wait(struct rig *rig, const char *condition)
{
	if (clock_ms() > rig->give_up_ms)
		give_up(rig, condition);
	poll(&(struct pollfd){ .fd = store_descriptor(rig->store), .events = POLLIN }, 1, 50);
	refresh(rig);
}

void rig_await_sweep(struct rig *rig)
{
	/* The first to end may have begun earlier. */
	for (int i = 0; i < 2; i++) {
		int64_t asked_ms = clock_ms();

		store_command(rig->store, (struct command){ .kind = COMMAND_REFRESH });
		AWAIT(rig, rig->view->status.swept_ms > asked_ms);
	}
}

/* Both fabrics are walked together from the local port, so equal GUIDs confuse nothing. */
struct comparison {
	struct rig *rig;
	const struct fabric *truth, *found;
	node_id *found_as;   /* by the truth's id */
	LIST(port_id) queue; /* end ports of the truth */
	size_t nodes;
};

static bool differs(struct comparison *comparison, port_id at, const char *what)
{
	const struct fabric *truth = comparison->truth;

	snprintf(comparison->rig->difference, sizeof(comparison->rig->difference), "%s port %u: %s",
		 fabric_node_of(truth, at)->description, fabric_port(truth, at)->number, what);
	return false;
}

/* Says that these two ports are one. */
static bool pair(struct comparison *comparison, port_id real_id, port_id found_id)
{
	const struct port *real_port = fabric_port(comparison->truth, real_id);
	const struct port *found_port = fabric_port(comparison->found, found_id);
	const struct node *real = fabric_node(comparison->truth, real_port->node);
	const struct node *found = fabric_node(comparison->found, found_port->node);
	node_id *found_as = &comparison->found_as[real_port->node];

	if (real->guid != found->guid || real->type != found->type ||
	    real->port_count != found->port_count || real_port->number != found_port->number)
		return differs(comparison, real_id, "another port was found in its place");
	if (strcmp(real->description, found->description) != 0)
		return differs(comparison, real_id, "has another name");
	if (found->gone || found->silent_since_ms)
		return differs(comparison, real_id, found->gone ? "is gone" : "is silent");
	if (*found_as != NO_NODE && *found_as != found_port->node)
		return differs(comparison, real_id, "was found twice");
	if (*found_as == NO_NODE || real->type != NODE_SWITCH)
		LIST_ADD(&comparison->queue, fabric_end_port(comparison->truth, real_id));
	comparison->nodes += *found_as == NO_NODE;
	*found_as = found_port->node;
	return true;
}

static bool has_its_count(const struct comparison *comparison, port_id real, port_id found)
{
	const struct rig *rig = comparison->rig;
	struct counter_amount total =
		counters_total(rig->view->counters, found, COUNTER_RCV_ERRORS);

	return total.status == COUNTER_KNOWN &&
	       total.amount == sim_counter(rig->sim, real, COUNTER_RCV_ERRORS);
}

static bool compare_port(struct comparison *comparison, port_id id, bool follow)
{
	const struct port *real = fabric_port(comparison->truth, id);
	const struct node *node = fabric_node(comparison->found, comparison->found_as[real->node]);
	const struct port *found = fabric_port(comparison->found, node_port(node, real->number));

	if (real->state != found->state)
		return differs(comparison, id, "has another state");
	if (real->number && !rate_equal(real->rate, found->rate))
		return differs(comparison, id, "has another rate");
	if (real->lid != found->lid || real->lmc != found->lmc || real->guid != found->guid)
		return differs(comparison, id, "has another address");
	if (comparison->rig->compares_counters && real->peer != NO_PORT &&
	    !has_its_count(comparison, id, node_port(node, real->number)))
		return differs(comparison, id, "has other counters");
	if (found->mute_peer)
		return differs(comparison, id, "is marked as mute");
	if ((real->peer == NO_PORT) != (found->peer == NO_PORT))
		return differs(comparison, id,
			       found->peer == NO_PORT ? "lacks its link" : "has a link");
	return real->peer == NO_PORT || !follow || pair(comparison, real->peer, found->peer);
}

static bool compare_all(struct comparison *comparison)
{
	const struct fabric *truth = comparison->truth, *found = comparison->found;
	size_t present = 0;

	if (found->local_port == NO_PORT)
		return differs(comparison, truth->local_port, "is not the local port");
	if (!pair(comparison, truth->local_port, found->local_port))
		return false;
	for (size_t i = 0; i < comparison->queue.count; i++) {
		port_id first = comparison->queue.items[i];
		const struct node *node = fabric_node_of(truth, first);
		bool is_switch = node->type == NODE_SWITCH;

		for (port_id id = first; id < (is_switch ? node_end_port(node) : first + 1); id++)
			if (!compare_port(comparison, id, is_switch || !i))
				return false;
	}
	FOR_EACH_NODE(found, id)
		present += !fabric_node(found, id)->gone;
	return present == comparison->nodes ||
	       differs(comparison, truth->local_port, "cannot reach some node that is not gone");
}

bool rig_matches(struct rig *rig)
{
	const struct view *truth = sim_truth(rig->sim);
	size_t size = truth->fabric->node_count * sizeof(node_id);
	struct comparison comparison = {
		.rig = rig,
		.truth = truth->fabric,
		.found = rig->fabric,
		.found_as = memset(xmalloc(size), 0xff, size),
	};
	bool same = compare_all(&comparison);

	free(comparison.found_as);
	free(comparison.queue.items);
	view_release(truth);
	return same;
}

const struct node *rig_node(const struct rig *rig, const char *name)
{
	size_t length = strlen(name);

	FOR_EACH_NODE(rig->fabric, id) {
		const struct node *node = fabric_node(rig->fabric, id);

		if (!node->gone && strcspn(node->description, " ") == length &&
		    !strncmp(node->description, name, length))
			return node;
	}
	fail_msg("%s was not found", name);
	abort();
}

port_id rig_port_id(const struct rig *rig, const char *name, unsigned number)
{
	return node_port(rig_node(rig, name), number);
}

const struct port *rig_port(const struct rig *rig, const char *name, unsigned number)
{
	return fabric_port(rig->fabric, rig_port_id(rig, name, number));
}

size_t rig_count_entries(const struct rig *rig, enum journal_kind kind)
{
	const struct journal *journal = rig->view->journal;
	size_t count = 0;

	for (uint64_t i = journal->first; i < journal->end; i++)
		count += journal_entry(journal, i)->kind == kind;
	return count;
}

char *rig_report(const struct rig *rig, const struct report *report, enum report_form form)
{
	struct thresholds thresholds = thresholds_default(rig->fabric->dialect);
	struct query query = {
		.view = rig->view,
		.thresholds = &thresholds,
		.detail = 10,
		.node = NO_NODE,
		.port = NO_PORT,
	};
	struct report_options options = { .form = form, .quiet = true, .arguments = "" };
	struct out out = { 0 };
	struct error err;

	if (report_print(&report, 1, &query, &options, &out, NULL, &err) == 0)
		return out_take(&out);
	free(out.data);
	return NULL;
}

static uint64_t new_guid(struct rig *rig)
{
	const struct view *truth = sim_truth(rig->sim);
	uint64_t guid = NEW_GUID_BASE + UINT64_C(256) * truth->fabric->node_count;

	view_release(truth);
	return guid;
}

port_id rig_true_port(struct rig *rig, node_id node, unsigned number)
{
	const struct view *truth = sim_truth(rig->sim);
	port_id port = node_port(fabric_node(truth->fabric, node), number);

	view_release(truth);
	return port;
}

node_id rig_add_switch(struct rig *rig, const char *name, unsigned port_count)
{
	return sim_add_node(rig->sim, NODE_SWITCH, new_guid(rig), port_count, rig_usual_rate(),
			    name);
}

node_id rig_add_host(struct rig *rig, const char *name, uint64_t guid, port_id switch_port)
{
	node_id host = sim_add_node(rig->sim, NODE_ADAPTER, guid ?: new_guid(rig), 1,
				    rig_usual_rate(), name);

	sim_plug(rig->sim, rig_true_port(rig, host, 1), switch_port);
	return host;
}
