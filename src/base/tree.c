#include "fabscope/base/tree.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum { FORMATTED_SIZE = 1024 };

static bool is_json(const struct tree *tree)
{
	return tree->syntax == TREE_JSON;
}

void tree_begin(struct tree *tree, struct out *out, enum tree_syntax syntax, unsigned indent_step)
{
	*tree = (struct tree){ .out = out, .syntax = syntax, .indent_step = indent_step };
	out_str(out, is_json(tree) ? "{" : "<?xml version=\"1.0\" encoding=\"utf-8\" ?>\n");
}

static void json_close_object(struct tree *tree)
{
	out_str(tree->out, tree->levels[tree->depth].array ? "]}" : "}");
}

void tree_end(struct tree *tree)
{
	if (is_json(tree)) {
		json_close_object(tree);
		out_char(tree->out, '\n');
	}
}

/* Writes what comes before a member's value. */
static void json_member(struct tree *tree, const char *prefix, const char *name)
{
	struct tree_level *level = &tree->levels[tree->depth];
	bool continues = tree->repeats && level->array && strcmp(level->array, name) == 0;

	if (level->array && !continues)
		out_char(tree->out, ']');
	out_str(tree->out, level->has_members ? ",\n" : "\n");
	out_spaces(tree->out, tree->depth + 1);
	if (!continues) {
		out_char(tree->out, '"');
		out_str(tree->out, prefix);
		out_str(tree->out, name);
		out_str(tree->out, tree->repeats ? "\": [" : "\": ");
	}
	level->array = tree->repeats ? name : NULL;
	level->has_members = true;
	tree->repeats = false;
}

void tree_json_member(struct tree *tree, const char *name)
{
	json_member(tree, "", name);
}

/* Inlined, so that the lengths of `before` and `after` are constants. */
__attribute__((always_inline)) static inline void xml_name(struct out *out, const char *before,
							   const char *name, const char *after)
{
	size_t length = strlen(name), size = strlen(before) + length + strlen(after);
	char *end = out_reserve(out, size);

	end = mempcpy(end, before, strlen(before));
	end = mempcpy(end, name, length);
	mempcpy(end, after, strlen(after));
	out->size += size;
}

static inline void xml_start_line(struct tree *tree)
{
	if (tree->in_start_tag)
		out_str(tree->out, ">\n");
	tree->in_start_tag = false;
	if (tree->indent)
		out_spaces(tree->out, tree->indent);
}

static inline void xml_end_tag(struct tree *tree, const char *name)
{
	xml_name(tree->out, "</", name, ">\n");
}

void tree_open(struct tree *tree, const char *name)
{
	assert(tree->depth + 1 < TREE_DEPTH_LIMIT);
	if (is_json(tree)) {
		json_member(tree, "", name);
		out_char(tree->out, '{');
	} else {
		xml_start_line(tree);
		xml_name(tree->out, "<", name, "");
		tree->in_start_tag = true;
	}
	tree->indent += tree->indent_step;
	tree->levels[++tree->depth] = (struct tree_level){ .name = name };
}

/* Up to and with the opening quote. */
static inline void begin_attribute(struct tree *tree, const char *name)
{
	if (is_json(tree)) {
		json_member(tree, "@", name);
		out_char(tree->out, '"');
	} else {
		xml_name(tree->out, " ", name, "=\"");
	}
}

void tree_attribute(struct tree *tree, const char *name, const char *text)
{
	if (is_json(tree)) {
		json_member(tree, "@", name);
		out_json_string(tree->out, text);
		return;
	}
	begin_attribute(tree, name);
	out_xml_text(tree->out, text);
	out_char(tree->out, '"');
}

void tree_attribute_uint(struct tree *tree, const char *name, uint64_t value, unsigned digits)
{
	begin_attribute(tree, name);
	for (uint64_t rest = value / 10; digits > 1; digits--, rest /= 10)
		if (!rest)
			out_char(tree->out, '0');
	out_uint(tree->out, value, 0);
	out_char(tree->out, '"');
}

void tree_attribute_hex(struct tree *tree, const char *name, uint64_t value, unsigned digits)
{
	begin_attribute(tree, name);
	out_hex(tree->out, value, digits);
	out_char(tree->out, '"');
}

void tree_port_id(struct tree *tree, uint64_t guid, unsigned number)
{
	begin_attribute(tree, "id");
	out_hex(tree->out, guid, 16);
	out_char(tree->out, ':');
	out_uint(tree->out, number, 0);
	out_char(tree->out, '"');
}

void tree_date_attributes(struct tree *tree, int64_t ms)
{
	time_t seconds = ms ? (time_t)(ms / 1000) : time(NULL);
	struct tm local = { 0 };
	char date[64];

	localtime_r(&seconds, &local);
	strftime(date, sizeof(date), "%a %b %e %H:%M:%S %Y", &local);
	tree_attribute(tree, "date", date);
	tree_attribute_uint(tree, "unixtime", (uint64_t)seconds, 0);
}

void tree_attributef(struct tree *tree, const char *name, const char *format, ...)
{
	char text[FORMATTED_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	tree_attribute(tree, name, text);
}

static void close_element(struct tree *tree, bool on_own_line)
{
	tree->indent -= tree->indent < tree->indent_step ? tree->indent : tree->indent_step;
	if (is_json(tree)) {
		json_close_object(tree);
	} else {
		if (on_own_line)
			xml_start_line(tree);
		xml_end_tag(tree, tree->levels[tree->depth].name);
	}
	tree->depth--;
}

void tree_close(struct tree *tree)
{
	close_element(tree, true);
}

void tree_close_empty(struct tree *tree)
{
	if (is_json(tree)) {
		tree_close(tree);
		return;
	}
	out_str(tree->out, "/>\n");
	tree->in_start_tag = false;
	tree->indent -= tree->indent_step;
	tree->depth--;
}

/* Output is flushed only to make room, so the last byte is still in the buffer. */
void tree_join_line(struct tree *tree)
{
	if (!is_json(tree))
		tree->out->size--;
}

static void write_text(struct tree *tree, const char *text)
{
	if (is_json(tree))
		out_json_string(tree->out, text);
	else
		out_xml_text(tree->out, text);
}

static void begin_content(struct tree *tree)
{
	if (is_json(tree))
		json_member(tree, "#", "text");
	else
		out_char(tree->out, '>');
	tree->in_start_tag = false;
}

void tree_close_with_text(struct tree *tree, const char *text)
{
	begin_content(tree);
	write_text(tree, text);
	close_element(tree, false);
}

void tree_close_with_uint(struct tree *tree, uint64_t value)
{
	begin_content(tree);
	out_uint(tree->out, value, 0);
	close_element(tree, false);
}

static void write_hex(struct tree *tree, uint64_t value, unsigned digits)
{
	if (is_json(tree))
		out_char(tree->out, '"');
	out_hex(tree->out, value, digits);
	if (is_json(tree))
		out_char(tree->out, '"');
}

void tree_close_with_hex(struct tree *tree, uint64_t value, unsigned digits)
{
	begin_content(tree);
	write_hex(tree, value, digits);
	close_element(tree, false);
}

static inline void begin_leaf(struct tree *tree, const char *name)
{
	if (is_json(tree)) {
		json_member(tree, "", name);
		return;
	}
	xml_start_line(tree);
	xml_name(tree->out, "<", name, ">");
}

static void end_leaf(struct tree *tree, const char *name)
{
	if (!is_json(tree))
		xml_end_tag(tree, name);
}

void tree_text(struct tree *tree, const char *name, const char *text)
{
	begin_leaf(tree, name);
	write_text(tree, text);
	end_leaf(tree, name);
}

void tree_uint(struct tree *tree, const char *name, uint64_t value)
{
	begin_leaf(tree, name);
	out_uint(tree->out, value, 0);
	end_leaf(tree, name);
}

void tree_hex(struct tree *tree, const char *name, uint64_t value, unsigned digits)
{
	begin_leaf(tree, name);
	write_hex(tree, value, digits);
	end_leaf(tree, name);
}

void tree_comment(struct tree *tree, const char *text)
{
	if (is_json(tree))
		return;
	xml_start_line(tree);
	out_printf(tree->out, "<!-- %s -->\n", text);
}
