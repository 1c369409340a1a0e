/* What a point is once parsed, and the table of its kinds. */
#pragma once

#include "fabscope/focus/focus.h"
#include "fabscope/model/io_unit.h"
#include "name_list.h"

/* What follows a kind's name and its colon. */
enum value_type {
	VALUE_NONE,
	VALUE_NAMES, /* a bare pattern, which has no kind's name before it */
	VALUE_TEXT,
	VALUE_NUMBER,
	VALUE_WORD,
	VALUE_GID,
	VALUE_RATE,
	VALUE_WIDTH,
	VALUE_SPEED,
	VALUE_FILE,
	VALUE_ROUTE,
};

/* What of a plan a kind of point looks at. */
enum planned_field {
	PLANNED_NOTHING,
	PLANNED_NAME,
	PLANNED_NAME_IN_LIST,
	PLANNED_NAME_IN_FILE,
	PLANNED_NODE_GUID,
	PLANNED_PORT_GUID,
	PLANNED_TYPE,
	PLANNED_NODE_DETAILS,
	PLANNED_RATE,
	PLANNED_MTU,
	PLANNED_TEXT, /* the variant says which */
};

struct word {
	const char *text;
	unsigned value;
};

struct point_kind {
	const char *name;
	const char *argument; /* for the help and for messages */
	const char *help;
	enum value_type type;
	uint64_t least, most;	  /* of a number */
	const struct word *words; /* ended by a NULL text */
	bool optional;		  /* the value may be left out */
	bool takes_port;	  /* :port:N may follow */
	bool takes_node;	  /* :node may follow */
	bool identifies;	  /* it names a node, so it also finds one that is gone */
	unsigned needs;		  /* enum data */
	const char *source;	  /* for a point that matches nothing: where its data comes from */
	int variant;		  /* lets one test serve several kinds */
	enum planned_field planned;

	/* One of these three tests, */
	bool (*node_test)(const struct point *, const struct view *, node_id);
	bool (*port_test)(const struct point *, const struct view *, port_id);
	bool (*controller_test)(const struct point *, const struct io_controller *);
	/* or the whole of point_match(). */
	struct selection *(*select)(const struct point *, const struct view *, struct interest *,
				    struct error *);
};

enum { ANY_PORT = -1 };

struct point {
	const struct point_kind *kind;
	char *text;  /* all of it, as typed */
	char *value; /* NULL if it was left out */
	uint64_t number, subnet_prefix;
	int port;   /* after :port:, or ANY_PORT */
	char *cage; /* after :port:, in place of a number */
	bool whole_node;
	struct point *ends[2];	/* of a route */
	LIST(char *) lines;	/* of a file */
	struct name_list *list; /* of a bare pattern */
};

/* kinds.c */

extern const struct point_kind bare_kind, point_kinds[]; /* ended by a NULL name */

/* Any case. NULL if there is none of that name. */
const struct point_kind *point_kind_called(const char *name, size_t length);

/* The point's value as a glob; and as a glob or a name, as its kind has it. */
bool point_glob_matches(const struct point *point, const char *text); /* accepts NULL */
bool point_text_matches(const struct point *point, const char *text);
/* A size between two MTUs stands for the larger. */
unsigned point_mtu(const struct point *point);

/* match.c */

/* Every node in GUID order, and then those that are gone if `with_gone`. Free the result. */
node_id *nodes_in_order(const struct fabric *fabric, bool with_gone, size_t *count);
void pick_node(struct selection *selection, const struct fabric *fabric, node_id node);
void pick_port(struct selection *selection, const struct fabric *fabric, port_id port);
/* What the point's :port: or :node makes of the picks. Takes over `whole`. */
struct selection *apply_suffix(struct selection *whole, const struct point *point,
			       const struct fabric *fabric);

/* bare.c, node_file.c and route_point.c: each kind's `select`. */

struct selection *select_bare(const struct point *point, const struct view *view,
			      struct interest *wants, struct error *err);
struct selection *select_listed(const struct point *point, const struct view *view,
				struct interest *wants, struct error *err);
struct selection *select_listed_pairs(const struct point *point, const struct view *view,
				      struct interest *wants, struct error *err);
struct selection *select_route(const struct point *point, const struct view *view,
			       struct interest *wants, struct error *err);

/* Reads the file that point->value names into point->lines. */
int node_file_read(struct point *point, struct error *err);
/* A GUID as tools print it: 0x and hex, 16 hex digits, or 0002:c903:0010:0010. */
bool guid_from_text(const char *text, uint64_t *guid);
/* A GID written as an IPv6 address. */
bool gid_from_text(const char *text, uint64_t *subnet_prefix, uint64_t *guid);
