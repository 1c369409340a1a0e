#include "fabscope/base/tree.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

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

static void xml_start_line(struct tree *tree)
{
	if (tree->in_start_tag)
		out_str(tree->out, ">\n");
	tree->in_start_tag = false;
	out_spaces(tree->out, tree->indent);
}

static void xml_end_tag(struct tree *tree, const char *name)
{
	out_str(tree->out, "</");
	out_str(tree->out, name);
	out_str(tree->out, ">\n");
}

void tree_open(struct tree *tree, const char *name)
{
	assert(tree->depth + 1 < TREE_DEPTH_LIMIT);
	if (is_json(tree)) {
		json_member(tree, "", name);
		out_char(tree->out, '{');
	} else {
		xml_start_line(tree);
		out_char(tree->out, '<');
		out_str(tree->out, name);
		tree->in_start_tag = true;
	}
	tree->indent += tree->indent_step;
	tree->levels[++tree->depth] = (struct tree_level){ .name = name };
}

void tree_attribute(struct tree *tree, const char *name, const char *text)
{
	if (is_json(tree)) {
		json_member(tree, "@", name);
		out_json_string(tree->out, text);
		return;
	}
	out_char(tree->out, ' ');
	out_str(tree->out, name);
	out_str(tree->out, "=\"");
	out_xml_text(tree->out, text);
	out_char(tree->out, '"');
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

static void begin_leaf(struct tree *tree, const char *name)
{
	if (is_json(tree)) {
		json_member(tree, "", name);
		return;
	}
	xml_start_line(tree);
	out_char(tree->out, '<');
	out_str(tree->out, name);
	out_char(tree->out, '>');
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
	out_bytes(tree->out, "\"", is_json(tree));
	out_hex(tree->out, value, digits);
	out_bytes(tree->out, "\"", is_json(tree));
	end_leaf(tree, name);
}

void tree_printf(struct tree *tree, const char *name, const char *format, ...)
{
	char text[FORMATTED_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	tree_text(tree, name, text);
}

void tree_comment(struct tree *tree, const char *text)
{
	if (is_json(tree))
		return;
	xml_start_line(tree);
	out_printf(tree->out, "<!-- %s -->\n", text);
}
