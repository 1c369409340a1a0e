#include "xml_leaf.h"

#include <stdint.h>
#include <string.h>

enum { SPACE = 1, CONTENT = 2, IN_NAME = 4, STARTS_NAME = 8 };

/* clang-format off */
static const uint8_t classes[UINT8_MAX + 1] = {
	['\t'] = SPACE, ['\n'] = SPACE, ['\r'] = SPACE, [' '] = SPACE | CONTENT,
	['#'] = CONTENT, ['(' ... '/'] = CONTENT, [':'] = CONTENT,
	['0' ... '9'] = CONTENT | IN_NAME,
	['A' ... 'Z'] = CONTENT | IN_NAME | STARTS_NAME,
	['a' ... 'z'] = CONTENT | IN_NAME | STARTS_NAME,
	['_'] = CONTENT | IN_NAME | STARTS_NAME,
};
/* clang-format on */

static bool is(unsigned class, char character)
{
	return classes[(uint8_t)character] & class;
}

static char *skip(unsigned class, char *text)
{
	while (is(class, *text))
		text++;
	return text;
}

/* From after the tag's name to its last character. */
static char *take_attribute(char *at, struct xml_leaf *leaf)
{
	leaf->key = NULL;
	if (at[0] != ' ' || !is(STARTS_NAME, at[1]))
		return at;
	leaf->key = at + 1;
	at = skip(IN_NAME, leaf->key);
	if (at[0] != '=' || at[1] != '"' || strncmp(leaf->key, "xml", 3) == 0)
		return leaf->key;
	leaf->value = at + 2;
	leaf->value_end = skip(CONTENT, leaf->value);
	return *leaf->value_end == '"' ? leaf->value_end + 1 : leaf->key;
}

bool xml_take_leaf(char *text, struct xml_leaf *leaf)
{
	for (leaf->lines_before = 0; is(SPACE, *text); text++)
		leaf->lines_before += *text == '\n';
	if (text[0] != '<' || !is(STARTS_NAME, text[1]))
		return false;
	leaf->name = text + 1;

	char *name_end = skip(IN_NAME, leaf->name), *tag_end = take_attribute(name_end, leaf);
	size_t length = (size_t)(name_end - leaf->name);

	if (*tag_end != '>')
		return false;
	leaf->text = tag_end + 1;

	char *text_end = skip(CONTENT, leaf->text), *closer = text_end + 2;

	if (text_end[0] != '<' || text_end[1] != '/' || strncmp(closer, leaf->name, length) != 0 ||
	    closer[length] != '>')
		return false;
	leaf->end = closer + length + 1;
	*name_end = *text_end = '\0';
	if (leaf->key)
		leaf->value[-2] = '\0';
	return true;
}
