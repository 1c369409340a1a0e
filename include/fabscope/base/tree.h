/*
 * One writer for XML, laid out as opareport does, and for the same tree as JSON.
 *
 * In JSON an element is an object and its attributes are "@name" members. An element that may
 * repeat is announced with tree_repeat(): neighbours of one name then form an array, however
 * many there are. A leaf with attributes is an object whose content is "#text".
 */
#pragma once

#include "fabscope/base/out.h"

enum tree_syntax { TREE_XML, TREE_JSON };
enum { TREE_DEPTH_LIMIT = 32 };

struct tree_level {
	const char *name;  /* names are borrowed until their parent closes */
	const char *array; /* the name of the JSON array that is open among its children */
	bool has_members;
};

struct tree {
	struct out *out;
	enum tree_syntax syntax;
	unsigned indent_step; /* spaces a level; may be changed between elements */
	unsigned indent;      /* spaces before the next element; may be changed likewise */
	unsigned depth;
	bool in_start_tag, repeats;
	struct tree_level levels[TREE_DEPTH_LIMIT];
};

/* Writes the XML declaration, or the opening brace. */
void tree_begin(struct tree *tree, struct out *out, enum tree_syntax syntax, unsigned indent_step);
void tree_end(struct tree *tree);

/* Says that the next element or leaf may repeat. Returns `tree`: tree_open(tree_repeat(t), ...) */
static inline struct tree *tree_repeat(struct tree *tree)
{
	tree->repeats = true;
	return tree;
}

void tree_open(struct tree *tree, const char *name);
/* Only straight after tree_open() or another attribute. */
void tree_attribute(struct tree *tree, const char *name, const char *text);
__attribute__((format(printf, 3, 4))) void tree_attributef(struct tree *tree, const char *name,
							   const char *format, ...);
/* As %0*llu and 0x%0*llx. */
void tree_attribute_uint(struct tree *tree, const char *name, uint64_t value, unsigned digits);
void tree_attribute_hex(struct tree *tree, const char *name, uint64_t value, unsigned digits);
/* id="0xGUID:NUMBER" */
void tree_port_id(struct tree *tree, uint64_t guid, unsigned number);
/* date and unixtime, of now if `ms` is 0. */
void tree_date_attributes(struct tree *tree, int64_t ms);
void tree_close(struct tree *tree);
/* Closes an element that has only attributes: <Name id="1"/> */
void tree_close_empty(struct tree *tree);
/* Closes an element that has attributes and text but no children, on the same line. */
void tree_close_with_text(struct tree *tree, const char *text);
void tree_close_with_uint(struct tree *tree, uint64_t value);
void tree_close_with_hex(struct tree *tree, uint64_t value, unsigned digits);

/* Leaves. Only tree_uint() makes a JSON number. All text is escaped. */
void tree_text(struct tree *tree, const char *name, const char *text);
void tree_uint(struct tree *tree, const char *name, uint64_t value);
void tree_hex(struct tree *tree, const char *name, uint64_t value, unsigned digits);
/* Straight after a leaf: in XML, takes back the end of its line. */
void tree_join_line(struct tree *tree);
/* JSON only: starts a member whose value the caller then writes to tree->out. */
void tree_json_member(struct tree *tree, const char *name);
/* <!-- text --> on a line of its own; nothing in JSON. `text` is ours, and is not escaped. */
void tree_comment(struct tree *tree, const char *text);
