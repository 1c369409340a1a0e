/* Text to a point: KIND[:VALUE][:port:N], or a bare pattern. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fabscope/model/nominal_rate.h"
#include "point.h"

#define PORT_SUFFIX ":port:"
#define NODE_SUFFIX ":node"

struct parser {
	const char *at; /* after a failure, the mistake */
	struct error *err;
	bool in_route;
	bool more_follows; /* in a route's first end, whose values cannot hold a colon */
};

static struct point *take_point(struct parser *parser);

void point_free(struct point *point)
{
	if (!point)
		return;
	point_free(point->ends[0]);
	point_free(point->ends[1]);
	for (size_t i = 0; i < point->lines.count; i++)
		free(point->lines.items[i]);
	free(point->lines.items);
	name_list_free(point->list);
	free(point->text);
	free(point->value);
	free(point->cage);
	free(point);
}

unsigned point_needs(const struct point *point)
{
	if (point->ends[0])
		return point->kind->needs | point_needs(point->ends[0]) |
		       point_needs(point->ends[1]);
	/* A bare number may be a LID. */
	if (point->kind == &bare_kind && strpbrk(point->value, "0123456789") == point->value)
		return DATA_LIDS;
	return point->kind->needs;
}

static const struct point_kind *kind_at(const char *text)
{
	size_t length = strcspn(text, ":");
	const struct point_kind *kind = point_kind_called(text, length);

	/* Without a colon, "node" or "rate" could be a host's name. */
	return kind && (text[length] || !kind->argument || kind->optional) ? kind : NULL;
}

/* Names may hold a colon, so only a word that is nearly a kind's name counts as a mistake. */
static int refuse_misspelt_kind(struct parser *parser)
{
	const struct point_kind *nearest = point_kinds;
	size_t length = 0;
	char word[32];

	while (isalpha((unsigned char)parser->at[length]))
		length++;
	if (parser->at[length] != ':' || length < 3 || length >= sizeof(word) ||
	    text_starts_with(parser->at + length, PORT_SUFFIX))
		return 0;
	text_copy(word, length + 1, parser->at);
	for (const struct point_kind *kind = point_kinds; kind->name; kind++)
		if (text_distance(word, kind->name) < text_distance(word, nearest->name))
			nearest = kind;
	if (text_distance(word, nearest->name) > (length > 4 ? 2U : 1U))
		return 0;
	return error_usage(parser->err, "there is no point '%s:'; did you mean %s:?", word,
			   nearest->name);
}

static size_t value_length(const struct parser *parser, const struct point_kind *kind)
{
	const char *text = parser->at, *end = text + strcspn(text, ":");
	bool is_text = kind->type == VALUE_TEXT || kind->type == VALUE_NAMES;

	if (kind->type == VALUE_GID && parser->more_follows)
		end = *end ? end + 1 + strcspn(end + 1, ":") : end;
	else if (!parser->more_follows &&
		 (is_text || kind->type == VALUE_FILE || kind->type == VALUE_GID))
		end = (kind->takes_port ? strcasestr(text, PORT_SUFFIX) : NULL)
			      ?: strchr(text, '\0');
	return (size_t)(end - text);
}

/* As in opareport, the start of a word will do. */
static int read_word(struct point *point, const char *value, struct error *err)
{
	const struct word *words = point->kind->words, *found = NULL;
	struct out choices = { 0 };

	for (const struct word *word = words; word->text; word++)
		if (strcasecmp(word->text, value) == 0 ||
		    (!found && strncasecmp(word->text, value, strlen(value)) == 0))
			found = word;
	if (found) {
		point->number = found->value;
		return 0;
	}
	for (const struct word *word = words; word->text; word++)
		out_printf(&choices, "%s%s",
			   word == words  ? ""
			   : word[1].text ? ", "
					  : " or ",
			   word->text);

	char *list = out_take(&choices);

	error_usage(err, "%s: takes %s, not '%s'", point->kind->name, list, value);
	free(list);
	return -1;
}

static int read_number(struct point *point, const char *value, struct error *err)
{
	const struct point_kind *kind = point->kind;

	if (kind->most == UINT64_MAX) {
		if ((guid_from_text(value, &point->number) ||
		     text_to_uint(value, UINT64_MAX, &point->number)) &&
		    point->number)
			return 0;
		return error_usage(err, "'%s' is not a GUID such as 0x0002c90300100010", value);
	}
	if (text_to_uint(value, kind->most, &point->number) && point->number >= kind->least)
		return 0;
	return error_usage(err, "%s: takes a number from %llu to %llu, not '%s'", kind->name,
			   (unsigned long long)kind->least, (unsigned long long)kind->most, value);
}

static int read_gid(struct point *point, char *value, struct error *err)
{
	char *colon = strchr(value, ':');

	if (gid_from_text(value, &point->subnet_prefix, &point->number) && point->number)
		return 0;
	if (colon) {
		*colon = '\0';
		if (text_to_uint(value, UINT64_MAX, &point->subnet_prefix) &&
		    text_to_uint(colon + 1, UINT64_MAX, &point->number) && point->number)
			return 0;
	}
	return error_usage(err,
			   "a GID is 0xfe80000000000000:0x0002c90300100010 or fe80::2:c903:10:10");
}

static int read_width(struct point *point, char *value, struct error *err)
{
	enum { WIDEST = 12 };
	char *unit = value + strlen(value) - 1;

	if (tolower((unsigned char)*unit) == 'x')
		*unit = '\0';
	if (text_to_uint(value, WIDEST, &point->number) && point->number)
		return 0;
	return error_usage(err, "a width is a number of lanes, as 4x");
}

/* `value` is a copy without its outer spaces, and not empty. */
static int read_value(struct point *point, char *value, struct error *err)
{
	switch (point->kind->type) {
	case VALUE_NUMBER:
		return read_number(point, value, err);
	case VALUE_WORD:
		return read_word(point, value, err);
	case VALUE_GID:
		return read_gid(point, value, err);
	case VALUE_WIDTH:
		return read_width(point, value, err);
	case VALUE_RATE:
		point->number = nominal_rate_parse(value);
		return point->number ? 0
				     : error_usage(err, "'%s' is not a rate such as 100g%s", value,
						   speed_from_name(value) ? "; try speed:" : "");
	case VALUE_SPEED:
		point->number = speed_from_name(value);
		return point->number ? 0
				     : error_usage(err, "'%s' is not a speed such as EDR", value);
	case VALUE_FILE:
		return node_file_read(point, err);
	default:
		return 0;
	}
}

static int take_value(struct parser *parser, struct point *point)
{
	const struct point_kind *kind = point->kind;
	size_t length = value_length(parser, kind);
	char *copy = xstrndup(parser->at, length), *value = text_trim(copy);
	const char *mistake = point->value = xstrndup(parser->at, length);
	int result = 0;

	if (kind == &bare_kind && !*value) {
		result = error_usage(parser->err, "a name or a point belongs here");
	} else if (kind == &bare_kind) {
		point->list = name_list_new();
		result = name_list_add(point->list, point->value, &mistake, parser->err);
	} else if (*value) {
		result = read_value(point, value, parser->err);
	} else if (kind->type != VALUE_TEXT || !length) {
		result = error_usage(parser->err, "%s:%s picks %s", kind->name, kind->argument,
				     kind->help);
	}
	parser->at += result < 0 ? (size_t)(mistake - point->value) : length;
	free(copy);
	return result;
}

static int take_port(struct parser *parser, struct point *point)
{
	size_t length = strcspn(parser->at, ":");
	char *word = xstrndup(parser->at, length);
	uint64_t number;

	if (text_to_uint(word, UINT8_MAX, &number))
		point->port = (int)number;
	else if (isdigit((unsigned char)*word) && strchr(word, '/'))
		point->cage = xstrdup(word);
	free(word);
	if (point->port == ANY_PORT && !point->cage)
		return error_usage(parser->err,
				   "a port's number belongs here, or its label as 1/7/2");
	parser->at += length;
	return 0;
}

static bool take_word(struct parser *parser, const char *word)
{
	bool found = strncasecmp(parser->at, word, strlen(word)) == 0;

	parser->at += found ? strlen(word) : 0;
	return found;
}

/* In route:lid:1:node:n042, "node" starts the second end. */
static bool is_node_suffix(const struct parser *parser)
{
	const char *rest = parser->at + strlen(NODE_SUFFIX);

	if (strncasecmp(parser->at, NODE_SUFFIX, strlen(NODE_SUFFIX)) != 0)
		return false;
	return parser->more_follows ? *rest == ':' && kind_at(rest + 1) : !*rest;
}

static int take_route(struct parser *parser, struct point *point)
{
	parser->in_route = parser->more_follows = true;
	point->ends[0] = take_point(parser);
	parser->more_follows = false;
	if (!point->ends[0])
		return -1;
	if (!take_word(parser, ":"))
		return error_usage(parser->err, "a route has two ends, as in route:n001:n042");
	point->ends[1] = take_point(parser);
	return point->ends[1] ? 0 : -1;
}

static bool has_value(const struct parser *parser, const struct point_kind *kind)
{
	if (!kind->optional)
		return kind->argument;
	return *parser->at == ':' &&
	       (!parser->more_follows || isdigit((unsigned char)parser->at[1]));
}

static int take_parts(struct parser *parser, struct point *point)
{
	const struct point_kind *kind = point->kind = kind_at(parser->at) ?: &bare_kind;

	if (kind == &bare_kind && !parser->more_follows && refuse_misspelt_kind(parser) < 0)
		return -1;
	if (kind->type == VALUE_ROUTE && parser->in_route)
		return error_usage(parser->err, "a route cannot be the end of a route");
	parser->at += strlen(kind->name);
	if (!has_value(parser, kind))
		return 0;
	parser->at += kind != &bare_kind;
	if (kind->type == VALUE_ROUTE)
		return take_route(parser, point);
	if (take_value(parser, point) < 0)
		return -1;
	if (kind->takes_port && take_word(parser, PORT_SUFFIX))
		return take_port(parser, point);
	point->whole_node = kind->takes_node && is_node_suffix(parser);
	parser->at += point->whole_node ? strlen(NODE_SUFFIX) : 0;
	return 0;
}

static int refuse_rest(struct parser *parser, const struct point_kind *kind)
{
	if (kind->takes_node)
		return error_usage(parser->err, "only :port:N or :node may follow a LID");
	if (kind->takes_port)
		return error_usage(parser->err, "only :port:N may follow here");
	return error_usage(parser->err, "nothing may follow here");
}

static struct point *take_point(struct parser *parser)
{
	struct point *point = xcalloc(1, sizeof(*point));
	const char *start = parser->at;

	point->port = ANY_PORT;
	if (take_parts(parser, point) < 0 ||
	    (!parser->more_follows && *parser->at && refuse_rest(parser, point->kind) < 0)) {
		point_free(point);
		return NULL;
	}
	point->text = xstrndup(start, (size_t)(parser->at - start));
	return point;
}

struct point *point_parse(const char *text, size_t *mistake_at, struct error *err)
{
	struct parser parser = { .at = text + strspn(text, " "), .err = err };
	struct point *point = take_point(&parser);

	if (!point && mistake_at)
		*mistake_at = (size_t)(parser.at - text);
	return point;
}
