#include <stdlib.h>

#include "fabscope/analysis/fields.h"
#include "fabscope/analysis/route_sheets.h"
#include "fabscope/analysis/trip.h"

enum { HOP_ROW_LIMIT = 10000000 };

/* A link crossed, or where a broken route ends. */
struct hop_row {
	uint32_t dlid;
	node_id node;
	port_id out, in;
	uint8_t end; /* ROUTE_GOES_ON for a link */
	bool back;
};

struct hop_rows {
	LIST(struct hop_row) list;
	bool may_adapt;
};

static const struct hop_row *hop_of(const struct row *row)
{
	return &((const struct hop_rows *)row->result)->list.items[row->id];
}

static void add_way(struct hop_rows *rows, const struct query *query, port_id from, port_id to,
		    bool back)
{
	const struct fabric *fabric = query->view->fabric;
	const struct port *target = fabric_port(fabric, to);
	struct route route = { 0 };

	for (uint32_t dlid = target->lid; port_has_lid(target, dlid); dlid++) {
		route_trace(&route, query->view, from, dlid, query->wants);
		rows->may_adapt |= route_may_adapt(&route, fabric);
		for (size_t i = 0; i < route.hops.count; i++) {
			struct hop hop = route.hops.items[i];

			LIST_ADD(&rows->list,
				 (struct hop_row){ dlid, fabric_port(fabric, hop.out)->node,
						   hop.out, hop.in, ROUTE_GOES_ON, back });
		}
		if (route.end != ROUTE_ARRIVED)
			LIST_ADD(&rows->list, (struct hop_row){ dlid, route.node, route.port,
								NO_PORT, route.end, back });
	}
	route_free(&route);
}

static int add_pairs(struct hop_rows *rows, const struct query *query, struct trip_ends sources,
		     struct trip_ends destinations, struct error *err)
{
	if (!sources.count || !destinations.count)
		return error_set(
			err, "the %s has no LID; is it cabled, and is a subnet manager running?",
			sources.count ? "destination" : "source");
	for (size_t i = 0; i < sources.count; i++) {
		if (!progress_step(query->progress, i, sources.count))
			return error_cancelled(err);
		if (rows->list.count > HOP_ROW_LIMIT)
			return error_usage(
				err,
				"%zu sources and %zu destinations make more than %s hops; pick fewer",
				sources.count, destinations.count, text_count(HOP_ROW_LIMIT).text);
		for (size_t j = 0; j < destinations.count; j++) {
			add_way(rows, query, sources.items[i], destinations.items[j], false);
			add_way(rows, query, destinations.items[j], sources.items[i], true);
		}
	}
	return 0;
}

static int build_hops(struct sheet *sheet, const struct query *query, struct error *err)
{
	struct hop_rows *rows = sheet->result = xcalloc(1, sizeof(*rows));
	struct trip_ends sources, destinations;
	int status;

	if (trip_check_ends(query, err) < 0)
		return -1;
	sources = trip_ends_of(query->view->fabric, query->source);
	destinations = trip_ends_of(query->view->fabric, query->destination);
	status = add_pairs(rows, query, sources, destinations, err);
	for (uint32_t i = 0; status == 0 && i < rows->list.count; i++)
		LIST_ADD(&sheet->rows, i);
	if (rows->may_adapt)
		text_copy(sheet->note, sizeof(sheet->note), STATIC_PATH_NOTE);
	else if (!rows->list.count)
		text_copy(sheet->note, sizeof(sheet->note), "the source is the destination");
	free(sources.items);
	free(destinations.items);
	return status;
}

static void locate_hop(struct row *row)
{
	const struct hop_row *hop = hop_of(row);

	row->node = hop->node;
	row->port = hop->out;
	row->peer = hop->in;
	row->tone = hop->end == ROUTE_GOES_ON ? TONE_PLAIN : TONE_BAD;
}

static void free_hops(void *result)
{
	free(((struct hop_rows *)result)->list.items);
	free(result);
}

static struct value get_direction(struct row *row, const struct field *field)
{
	(void)field;
	return value_text(hop_of(row)->back ? "back" : "out");
}

static struct value get_dlid(struct row *row, const struct field *field)
{
	(void)field;
	return value_uint(hop_of(row)->dlid);
}

static struct value get_problem(struct row *row, const struct field *field)
{
	const struct hop_row *hop = hop_of(row);
	struct route route = {
		.dlid = hop->dlid, .end = hop->end, .node = hop->node, .port = hop->out
	};

	(void)field;
	if (hop->end == ROUTE_GOES_ON)
		return value_none();
	return value_text(
		route_describe_end(&route, row->view->fabric, row->scratch, sizeof(row->scratch)));
}

static const struct field field_direction = {
	"direction",   "Way", "Out to the destination, or back from it", SHOW_TEXT, 4, 0,
	get_direction, NULL
};
static const struct field field_dlid = { "dlid",      "DLID", "The LID that the packet is sent to",
					 SHOW_NUMBER, 5,      0,
					 get_dlid,    NULL };
static const struct field field_problem = {
	"problem",   "Problem", "Where and why a broken route ends", SHOW_TEXT, 30, 0,
	get_problem, NULL
};

const struct sheet_type hop_sheet = {
	.name = "hops",
	.fields = (const struct field *const[]){ &field_direction, &field_dlid, &field_guid,
						 &field_port, &field_name, &field_peer_guid,
						 &field_peer_port, &field_peer_name, &field_width,
						 &field_speed, &field_cable_label, &field_problem,
						 NULL },
	.build = build_hops,
	.locate = locate_hop,
	.free_result = free_hops,
};
