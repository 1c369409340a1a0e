#include "name_list.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/model/short_name.h"

enum { DIGIT_LIMIT = 18, NAME_LIMIT = 255 };

/* Numbers of one length, each with a 1 written before it so that 007 and 7 stay apart. */
struct range {
	uint64_t low, high;
};

enum token_type { TOKEN_TEXT, TOKEN_ANY, TOKEN_ONE, TOKEN_CLASS, TOKEN_RANGES };

struct token {
	enum token_type type;
	char *text; /* in lower case; with its brackets for a class or ranges */
	size_t length;
	bool could_be_class;	   /* ranges of just digits, as [135] */
	LIST(struct range) ranges; /* ascending and apart */
};

struct pattern {
	LIST(struct token) tokens;
};

struct name_list {
	struct names plain;
	LIST(struct pattern) patterns;
	bool ambiguous;
};

struct name_list *name_list_new(void)
{
	return xcalloc(1, sizeof(struct name_list));
}

static void free_pattern(struct pattern *pattern)
{
	for (size_t i = 0; i < pattern->tokens.count; i++) {
		free(pattern->tokens.items[i].text);
		free(pattern->tokens.items[i].ranges.items);
	}
	free(pattern->tokens.items);
}

void name_list_free(struct name_list *list)
{
	if (!list)
		return;
	for (size_t i = 0; i < list->patterns.count; i++)
		free_pattern(&list->patterns.items[i]);
	free(list->patterns.items);
	names_free(&list->plain);
	free(list);
}

const struct names *name_list_plain(const struct name_list *list)
{
	return &list->plain;
}

bool name_list_is_ambiguous(const struct name_list *list)
{
	return list->ambiguous;
}

static void lower(char *into, const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		into[i] = (char)tolower((unsigned char)text[i]);
	into[length] = '\0';
}

/* As in Slurm, numbers are padded with zeros to the length of the range's first. */
static void add_range(struct token *token, uint64_t low, uint64_t high, size_t width)
{
	uint64_t marker = 1;

	while (width--)
		marker *= 10;
	for (; low <= high; low = marker, marker *= 10)
		LIST_ADD(&token->ranges,
			 (struct range){ marker + low, marker + MIN(high, marker - 1) });
}

static int compare_ranges(const void *a, const void *b, void *context)
{
	(void)context;
	return COMPARE(((const struct range *)a)->low, ((const struct range *)b)->low);
}

static void merge_ranges(struct token *token)
{
	struct range *ranges = token->ranges.items;
	size_t kept = 0;

	sort_items(ranges, token->ranges.count, sizeof(*ranges), compare_ranges, NULL);
	for (size_t i = 0; i < token->ranges.count; i++) {
		if (kept && ranges[i].low <= ranges[kept - 1].high)
			ranges[kept - 1].high = MAX(ranges[kept - 1].high, ranges[i].high);
		else
			ranges[kept++] = ranges[i];
	}
	token->ranges.count = kept;
}

static int take_number(const char **at, uint64_t *number, struct error *err)
{
	size_t digits = strspn(*at, "0123456789");

	if (!digits)
		return error_usage(err, "a number belongs here, as in n[001-064,100]");
	if (digits > DIGIT_LIMIT)
		return error_usage(err, "a number in a host list has at most %d digits",
				   DIGIT_LIMIT);
	*number = strtoull(*at, NULL, 10);
	*at += digits;
	return 0;
}

/* From just after the opening bracket to the closing one. */
static int take_ranges(const char **at, struct token *token, struct error *err)
{
	for (;; ++*at) {
		const char *start = *at += strspn(*at, " ");
		uint64_t low = 0, high;
		size_t width;

		if (take_number(at, &low, err) < 0)
			return -1;
		width = (size_t)(*at - start);
		high = low;
		if (**at == '-' && (++*at, take_number(at, &high, err) < 0))
			return -1;
		if (high < low) {
			*at = start;
			return error_usage(err, "this range runs backwards");
		}
		add_range(token, low, high, width);
		if (**at == ']')
			break;
		if (**at != ',')
			return error_usage(err, "a comma or ] belongs here");
	}
	merge_ranges(token);
	return 0;
}

static int take_brackets(const char **at, struct token *token, struct error *err)
{
	const char *inside = *at + 1, *close = strchr(inside, ']');
	size_t digits = strspn(inside, "0123456789");

	if (!close)
		return error_usage(err, "this [ has no ]");
	token->type =
		inside + strspn(inside, "0123456789,- ") == close ? TOKEN_RANGES : TOKEN_CLASS;
	token->could_be_class = digits > 1 && inside + digits == close;
	*at = inside;
	if (token->type == TOKEN_RANGES && take_ranges(at, token, err) < 0)
		return -1;
	*at = close + 1;
	return 0;
}

static int take_token(const char **at, struct token *token, struct error *err)
{
	const char *start = *at;

	if (*start == '[') {
		if (take_brackets(at, token, err) < 0)
			return -1;
	} else if (*start == '*' || *start == '?') {
		token->type = *start == '*' ? TOKEN_ANY : TOKEN_ONE;
		*at += *start == '*' ? strspn(start, "*") : 1;
	} else {
		*at += strcspn(start, "*?[,");
	}
	token->length = (size_t)(*at - start);
	while (token->length > 1 && start[token->length - 1] == ' ' && (!**at || **at == ','))
		token->length--;
	token->text = xmalloc(token->length + 1);
	lower(token->text, start, token->length);
	return 0;
}

static int take_element(struct name_list *list, const char **at, struct error *err)
{
	struct pattern pattern = { 0 };
	int result = 0;

	while (result == 0 && **at && **at != ',') {
		struct token token = { 0 };

		result = take_token(at, &token, err);
		list->ambiguous |= token.could_be_class;
		LIST_ADD(&pattern.tokens, token);
	}
	if (result == 0 && pattern.tokens.count) {
		const struct token *first = pattern.tokens.items;

		if (pattern.tokens.count > 1 || first->type != TOKEN_TEXT) {
			LIST_ADD(&list->patterns, pattern);
			return 0;
		}
		names_add(&list->plain, first->text, first->length);
	}
	free_pattern(&pattern);
	return result;
}

int name_list_add(struct name_list *list, const char *text, const char **mistake, struct error *err)
{
	for (*mistake = text; **mistake;) {
		*mistake += strspn(*mistake, ", ");
		if (take_element(list, mistake, err) < 0)
			return -1;
	}
	return 0;
}

static int compare_with_range(const void *number, const void *item)
{
	const struct range *range = item;
	uint64_t value = *(const uint64_t *)number;

	return value < range->low ? -1 : value > range->high;
}

static void mark_numbers(const struct token *token, const char *name, bool *ends)
{
	uint64_t number = 1;

	for (size_t i = 0; i < DIGIT_LIMIT && isdigit((unsigned char)name[i]); i++) {
		number = number * 10 + (uint64_t)(name[i] - '0');
		if (bsearch(&number, token->ranges.items, token->ranges.count, sizeof(struct range),
			    compare_with_range))
			ends[i + 1] = true;
	}
}

/* Marks the lengths of the starts of `name` that the token can stand for. */
static void mark_ends(const struct token *token, const char *name, bool digit_classes, bool *ends)
{
	if (token->type == TOKEN_TEXT) {
		if (strncmp(name, token->text, token->length) == 0)
			ends[token->length] = true;
	} else if (token->type == TOKEN_RANGES && !(digit_classes && token->could_be_class)) {
		mark_numbers(token, name, ends);
	} else if (*name && (token->type == TOKEN_ONE ||
			     fnmatch(token->text, (char[]){ *name, '\0' }, 0) == 0)) {
		ends[1] = true;
	}
}

/* Follows every reading at once, so that no pattern takes exponential time. */
static bool pattern_matches(const struct pattern *pattern, const char *name, size_t length,
			    bool digit_classes)
{
	const struct token *token = pattern->tokens.items, *end = token + pattern->tokens.count;
	bool reached[NAME_LIMIT + 1], next[NAME_LIMIT + 1];
	const bool *first = reached;

	if (token->type == TOKEN_TEXT && strncmp(name, token->text, token->length) != 0)
		return false;
	memset(reached, 0, length + 1);
	reached[0] = true;
	for (; token < end && first; token++) {
		size_t from = (size_t)(first - reached);

		if (token->type == TOKEN_ANY) {
			memset(reached + from, true, length + 1 - from);
			continue;
		}
		memset(next, 0, length + 1);
		for (size_t at = from; at < length; at++)
			if (reached[at])
				mark_ends(token, name + at, digit_classes, next + at);
		memcpy(reached, next, length + 1);
		first = memchr(reached, true, length + 1);
	}
	return reached[length];
}

static bool holds_text(const struct name_list *list, const char *text, size_t length,
		       bool digit_classes)
{
	char name[NAME_LIMIT + 1];

	length = MIN(length, NAME_LIMIT);
	lower(name, text, length);
	if (list->plain.count && names_find(&list->plain, name, length) != INDEX_NONE)
		return true;
	for (size_t i = 0; i < list->patterns.count; i++)
		if (pattern_matches(&list->patterns.items[i], name, length, digit_classes))
			return true;
	return false;
}

bool name_list_holds_name(const struct name_list *list, const char *name, bool is_switch,
			  bool digit_classes)
{
	size_t whole = strlen(name), first_word = strcspn(name, " "), length;
	const char *brief = short_name(name, is_switch, &length);

	while (whole && name[whole - 1] == ' ')
		whole--;
	return holds_text(list, name, whole, digit_classes) ||
	       (first_word < whole && holds_text(list, name, first_word, digit_classes)) ||
	       (length != whole && length != first_word &&
		holds_text(list, brief, length, digit_classes));
}

bool name_list_holds(const struct name_list *list, const struct fabric *fabric, node_id id,
		     bool digit_classes)
{
	const struct node *node = fabric_node(fabric, id);
	const char *alias = fabric_node_record(fabric, id, NODE_ALIAS).data;
	bool is_switch = node->type == NODE_SWITCH;

	return name_list_holds_name(list, node->description, is_switch, digit_classes) ||
	       (alias && name_list_holds_name(list, alias, is_switch, digit_classes));
}
