/* What the parts of the snapshot writer share. One thread for each writer. */
#pragma once

#include "fabscope/base/bitset.h"
#include "fabscope/base/tree.h"
#include "fabscope/model/groups.h"
#include "schema.h"

struct writer {
	const struct view *view;
	const struct fabric *fabric;
	struct tree tree;
	/* By node: its number among the added nodes, from 1, or 0 if opareport may see it. */
	uint32_t *added_numbers;
	node_id *order;		 /* in which the nodes are written */
	struct bitset addressed; /* the end ports that opareport will find by their LIDs */
	enum part section;	 /* the added list that is being written, or PART_NONE */
	node_id node;
	port_id port;
	const struct member_group *group;
	struct draft draft;
};

static inline bool writer_has(const struct writer *writer, enum part part)
{
	return writer->draft.parts & PART_BIT(part);
}

static inline void writer_mark(struct writer *writer, enum part part, bool there)
{
	writer->draft.parts &= ~PART_BIT(part);
	writer->draft.parts |= there ? PART_BIT(part) : 0;
}

/* write_elements.c: the walk along the table. */

/* Opens the element, with its number if it is one of a series. */
void open_element(struct writer *writer, const struct element *element, unsigned index);
/* Writes the content of the element that was opened, and closes it. */
void finish_element(struct writer *writer, const struct element *element, unsigned shift);
/* Both: the element, or number `index` of its series. */
void write_element(struct writer *writer, const struct element *element, unsigned index);
/* `id` is a port's or a node's, or unused. Returns whether there is any; writes unless `dry`. */
bool write_records(struct writer *writer, const struct saved_record *rows, uint32_t id, bool dry);

/* write.c: writes the element as often as the model has its part. */
void write_part(struct writer *writer, const struct element *element);

/* write_node.c and write_port.c: the same for the parts of a node and of a port. */
void write_node(struct writer *writer, const struct element *element, node_id id);
void write_node_part(struct writer *writer, const struct element *element);
void write_ports(struct writer *writer, const struct element *element);
void write_port_part(struct writer *writer, const struct element *element);
/* Whether opareport takes the port's LID as an address. */
bool port_claims_lid(const struct port *port, bool external);

/* stand_ins.c: what opareport is told where there is no Omni-Path attribute to tell. */
void stand_in_port_info(const struct fabric *fabric, port_id id, void *info);
void stand_in_switch_info(const void *ib_info, void *info);
void stand_in_member(void *record);
