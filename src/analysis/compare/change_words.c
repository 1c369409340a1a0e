/* A change's "before" and "after". */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "changes.h"

#define SAY(buffer, ...) (snprintf(buffer, CELL_SIZE, __VA_ARGS__), (const char *)(buffer))

/* "host at leaf02 port 6", "switch with 36 cables" */
static const char *describe_node(const struct fabric *fabric, node_id id, char *buffer)
{
	const struct node *node = fabric_node(fabric, id);
	port_id far = NO_PORT;
	unsigned cables = 0;

	FOR_EACH_PORT_OF(node, port) {
		if (fabric_port(fabric, port)->peer != NO_PORT && !cables++)
			far = fabric_port(fabric, port)->peer;
	}
	if (cables == 1)
		return SAY(buffer, "%s at %s", node_type_name(node), place_text(fabric, far).text);
	return SAY(buffer, "%s with %u cables", node_type_name(node), cables);
}

/* The far end, and the near one too if it is not the port that the row is about. */
static const char *describe_move(const struct changes *changes, const struct change *change,
				 const struct fabric *fabric, port_id port, char *buffer)
{
	struct place_text far = place_text(fabric, fabric_port(fabric, port)->peer);

	if (pairing_port_now(&changes->pairing, change->then.port) == change->now.port)
		return SAY(buffer, "%s", far.text);
	return SAY(buffer, "%s to %s", port_text(fabric, port).text, far.text);
}

static void add_counters(const struct changes *changes, port_id port, const char *where, bool now,
			 char *buffer)
{
	const struct pairing *pairing = &changes->pairing;

	for (uint64_t grown = changes_grown(changes, port); grown; grown &= grown - 1) {
		int counter = __builtin_ctzll(grown);
		const struct counter_info *info = &counter_infos[counter];
		const char *name = info->names[pairing->after->dialect];
		uint64_t was = counters_reading(changes->counters_then,
						pairing_port_earlier(pairing, port))
				       ->values[counter];
		uint64_t is = counters_reading(changes->counters_now, port)->values[counter];
		size_t length = strlen(buffer);
		char growth[32] = " (cleared since)";

		if (is > was)
			snprintf(growth, sizeof(growth), " (+%" PRIu64 ")", is - was);
		snprintf(buffer + length, CELL_SIZE - length, "%s%s%s %" PRIu64 "%s",
			 length ? ", " : "", where, name ? name : info->title, now ? is : was,
			 now ? growth : "");
	}
}

static const char *describe_counters(const struct changes *changes, port_id port, bool now,
				     char *buffer)
{
	buffer[0] = '\0';
	add_counters(changes, port, "", now, buffer);
	add_counters(changes, fabric_port(changes->pairing.after, port)->peer, "far ", now, buffer);
	return buffer;
}

static const char *describe_manager(const struct fabric *fabric, port_id port, char *buffer)
{
	const struct manager *manager = fabric_manager_at(fabric, port);

	if (!manager)
		return NULL;
	return SAY(buffer, "%s on %s, priority %u", manager_state_name(manager->state),
		   fabric_node_name(fabric, fabric_port(fabric, port)->node), manager->priority);
}

static const char *describe_port(enum change_kind kind, const struct port *port, char *buffer)
{
	switch (kind) {
	case CHANGE_WIDTH:
		return SAY(buffer, "%s", rate_width_text(port_true_rate(port)).text);
	case CHANGE_SPEED:
		return SAY(buffer, "%s", rate_speed_text(port->rate).text);
	case CHANGE_RATE:
		return SAY(buffer, "%s", rate_text(port_true_rate(port)).text);
	case CHANGE_STATE:
		return port_state_name(port->state);
	default:
		return SAY(buffer, "%" PRIu32, port->lid);
	}
}

const char *change_describe(const struct changes *changes, const struct change *change, bool now,
			    char buffer[CELL_SIZE])
{
	const struct fabric *fabric = now ? changes->pairing.after : changes->pairing.before;
	struct plan_place place = now ? change->now : change->then;

	if (change->kind == CHANGE_COUNTERS)
		return describe_counters(changes, change->now.port, now, buffer);
	if (place.node == NO_NODE || (now && change->kind == CHANGE_CABLE_GONE))
		return change->kind == CHANGE_UNANSWERED ? "no answer" : NULL;
	switch (change->kind) {
	case CHANGE_NODE_GONE:
	case CHANGE_UNANSWERED:
	case CHANGE_NODE_NEW:
		return describe_node(fabric, place.node, buffer);
	case CHANGE_CABLE_GONE:
	case CHANGE_CABLE_NEW:
		return SAY(buffer, "%s",
			   place_text(fabric, fabric_port(fabric, place.port)->peer).text);
	case CHANGE_MOVED:
		return describe_move(changes, change, fabric, place.port, buffer);
	case CHANGE_MANAGER:
		return describe_manager(fabric, place.port, buffer);
	case CHANGE_REPLACED:
		if (names_agree(
			    fabric_node(changes->pairing.before, change->then.node)->description,
			    fabric_node(changes->pairing.after, change->now.node)->description))
			return SAY(buffer, "0x%016" PRIx64, fabric_node(fabric, place.node)->guid);
		return SAY(buffer, "0x%016" PRIx64 " %s", fabric_node(fabric, place.node)->guid,
			   fabric_node(fabric, place.node)->description);
	case CHANGE_NAME:
		return fabric_node(fabric, place.node)->description;
	default:
		return describe_port(change->kind, fabric_port(fabric, place.port), buffer);
	}
}
