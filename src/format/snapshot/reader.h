/* What the parts of the snapshot reader share. One thread for each reader. */
#pragma once

#include "../xml.h"
#include "fabscope/base/alloc.h"
#include "fabscope/base/out.h"
#include "schema.h"

/* A small file could otherwise claim tables that fill the memory. */
enum { SNAPSHOT_MEMORY_LIMIT_MB = 640 };

/* Most ports have the same tables, and both ends of a cable the same module. */
enum { RECENT_RECORDS = 1 << 18 };

struct frame {
	const struct element *element;
	const struct element *next; /* the child that most likely comes next */
	uint64_t seen;		    /* a bit for each required child */
	unsigned shift;
};

/* The pieces of <Record> elements, by row, until their owner closes. */
struct pending_records {
	struct out pieces[SAVED_RECORD_LIMIT];
	uint32_t seen;
};

/* What the attributes of the open leaf said. */
struct leaf {
	uint32_t index, position;
	bool exact; /* the value is in place already, and the text only stands in for it */
	struct out *piece;
};

struct reader {
	struct dataset *dataset;
	unsigned wanted;
	size_t memory;	       /* bytes of records and tables so far */
	size_t claimed;	       /* bytes of tables, shared or not */
	port_id counted_ports; /* whose counters `memory` includes */
	struct frame frames[XML_DEPTH_LIMIT + 1];
	unsigned depth;
	struct leaf leaf;

	node_id node;	     /* NO_NODE until the open <Node> has been added */
	node_id first_added; /* of the added nodes, or NO_NODE */
	bool has_tables;     /* the open node's have been made */
	struct out tables[TABLE_KIND_COUNT];
	size_t table_counts[TABLE_KIND_COUNT];
	unsigned weight_counts[OPA_ARBITRATION_SECTIONS];
	struct port_mask ports_seen, exit_ports;
	uint8_t exit_maps[PORT_NUMBER_LIMIT][OPA_MAP_SIZE];
	struct out pkeys;
	struct pending_records port_records, node_records, fabric_records;
	LIST(struct io_controller) controllers;
	LIST(struct io_service) services;
	LIST(struct manager) managers;
	struct out members, virtual_fabrics;
	struct draft draft;
	size_t stored_count, recent_count;   /* the slots in use grow with the records */
	struct blob *recent[RECENT_RECORDS]; /* by a hash of their bytes */
};

static inline enum dialect reader_dialect(const struct reader *reader)
{
	return reader->dataset->fabric->dialect;
}

static inline bool reader_has(const struct reader *reader, enum part part)
{
	return reader->draft.parts & PART_BIT(part);
}

/* read_elements.c: the walk along the table. */
struct xml_handler reader_handler(struct reader *reader);
/* Fails unless the open group has had all that it requires. */
int reader_check_required(const struct frame *frame, struct error *err);

/* read_values.c. `name` is the element's, for messages. */
int read_number(const char *name, char *text, uint64_t max, uint64_t *value, struct error *err);
int read_attribute(const char *name, const struct xml_attributes *attributes, const char *attribute,
		   uint64_t max, uint32_t *value, struct error *err);
int read_hex_bytes(const char *name, struct bytes digits, struct out *bytes, struct error *err);
bool attribute_is(const struct xml_attributes *attributes, const char *name, const char *value);
int open_value(struct reader *reader, const struct element *element,
	       const struct xml_attributes *attributes, struct error *err);
int close_value(struct reader *reader, const struct frame *frame, char *text, struct error *err);

/* read_parts.c: what happens when a part opens and closes. */
enum xml_step open_part(struct reader *reader, const struct element *element,
			const struct xml_attributes *attributes, struct error *err);
int close_part(struct reader *reader, const struct element *element, char *text, struct error *err);
/* Counts memory against the limit. */
int reader_spend(struct reader *reader, size_t bytes, struct error *err);

/* read_node.c */
void open_node(struct reader *reader);
/* Adds the open node to the fabric, if it is not there yet. `frame` is its element's. */
int add_node(struct reader *reader, const struct frame *frame, struct error *err);
int close_node(struct reader *reader, struct error *err);
int close_controller(struct reader *reader, struct error *err);
int close_service(struct reader *reader, struct error *err);
int open_table_entry(struct reader *reader, enum part part, const struct xml_attributes *attributes,
		     struct error *err);
int close_table_entry(struct reader *reader, enum part part, char *text, struct error *err);
int close_blocks_read(struct reader *reader, char *text, struct error *err);

/* read_port.c */
void open_port(struct reader *reader);
int close_port(struct reader *reader, struct error *err);
int open_exit_ports(struct reader *reader, const struct xml_attributes *attributes,
		    struct error *err);
void close_exit_ports(struct reader *reader);
int close_weight(struct reader *reader, unsigned section, char *text, struct error *err);
int close_pkey(struct reader *reader, char *text, struct error *err);

/* read_records.c */
enum xml_step open_record(struct reader *reader, const struct saved_record *rows,
			  struct pending_records *pending, const struct xml_attributes *attributes,
			  struct error *err);
int close_record(struct reader *reader, char *text, struct error *err);
/* Checks what is pending, and moves it to the port or node `id`, or to the fabric. */
int store_records(struct reader *reader, const struct saved_record *rows,
		  struct pending_records *pending, size_t id, struct error *err);
/* Stores a copy, or shares a recent record that is equal. */
int store_shared(struct reader *reader, struct paged_blobs *array, size_t id, struct bytes bytes,
		 struct error *err);
void free_pending(struct pending_records *pending);
