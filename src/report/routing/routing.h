/* The printers behind route_reports, and what they share. */
#pragma once

#include "../pieces.h"

/* The `variant` of the reports that can follow the QoS tables too. */
enum { PLAIN_ROUTES, ROUTES_BY_LANE };

/* Each prints text, or a tree if the printer has one. */
report_printer show_route, show_linear, show_mcast, show_port_usage, show_path_usage;
report_printer show_members, show_port_groups, show_group_check;
report_printer show_route_check, show_credit_check, show_multicast_check;

/* The `variant` of pathusage and treepathusage. */
enum { USAGE_BY_WAY, USAGE_BY_TIER };

/* trace.c: what -o route prints for two ports, inside another report. */
void show_route_between(struct printer *printer, port_id from, port_id to);

/* switch_listing.c */

/* Says so, and returns true, for a snapshot that was taken without -r. */
bool skip_without_tables(struct printer *printer);

/* A report that goes through the switches that have tables, in the order of their GUIDs. */
struct switch_listing {
	const char *title, *element;
	const char *counted; /* "Connected Switches" */
	const char *heading; /* printed before the first that is shown */
	bool at_detail_0;    /* `show` is called even then */
	bool uncounted_at_detail_0;
	void (*show)(struct printer *printer, node_id node, void *context);
	void (*finish)(struct printer *printer, void *context); /* optional */
};

int list_switches(struct printer *printer, const struct switch_listing *listing, void *context,
		  struct error *err);
bool switch_has_tables(const struct printer *printer, node_id node);

/* <Node id> with its GUID, type and name, left open. */
void open_switch(struct printer *printer, node_id node);

/* route_pieces.c */

/* The numbers of LIDs, adapters and switches. `adapters` is "Connected FIs", say. */
void print_fabric_counts(struct printer *printer, const char *adapters);
void put_fabric_counts(struct printer *printer, const char *adapter_element);
/* The two <Port>s of a <Path>. */
void put_path_ends(struct printer *printer, port_id from, port_id to, uint32_t dlid);
/* <Port id> with what comes before the name, left open. */
void open_port_identity(struct printer *printer, port_id id, uint32_t dlid);
/* Of a path or a group, from their codes. */
void put_rate_and_lifetime(struct tree *tree, enum dialect dialect, unsigned rate,
			   unsigned lifetime);

struct gid_text {
	char text[40];
};

/* opareport puts ":" between the halves in some places, and ":0x" in others. */
struct gid_text gid_text(uint64_t prefix, const char *joint, uint64_t guid);
struct short_text hex_text(uint64_t value, int digits);
