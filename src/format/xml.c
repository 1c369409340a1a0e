#include "xml.h"

#include <ctype.h>
#include <inttypes.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "xml_leaf.h"

/* libxml2 gives five pointers for each attribute. */
enum { ATTRIBUTE_NAME = 0, ATTRIBUTE_VALUE = 3, ATTRIBUTE_END = 4, ATTRIBUTE_POINTERS = 5 };

enum { LONGEST_USUAL_TAG = 64 };

struct parser {
	struct input *input;
	struct xml_handler handler;
	struct error *err;
	xmlParserCtxtPtr context;
	bool failed, ended, at_end_of_input;
	bool collecting;
	unsigned depth;
	unsigned skipped_depth; /* of the element that is being skipped, or 0 */
	size_t bytes_since_tag;
	uint64_t bytes_fed;
	uint64_t lines_withheld; /* from libxml2: above the document, and around plain leaves */
	size_t text_length;
	char text[XML_TEXT_LIMIT + 1];
	char block[XML_TEXT_LIMIT + 1];
};

struct bytes xml_attribute(const struct xml_attributes *attributes, const char *name)
{
	for (size_t i = 0; i < attributes->count; i++) {
		const unsigned char **item = attributes->items + i * ATTRIBUTE_POINTERS;
		size_t size = (size_t)(item[ATTRIBUTE_END] - item[ATTRIBUTE_VALUE]);

		if (strcmp((const char *)item[ATTRIBUTE_NAME], name) == 0)
			return (struct bytes){ item[ATTRIBUTE_VALUE], size };
	}
	return (struct bytes){ 0 };
}

static uint64_t line_of(const struct parser *parser)
{
	return parser->lines_withheld + (uint64_t)MAX(xmlSAX2GetLineNumber(parser->context), 1);
}

/* Gives the reason in *err its place. */
static void fail(struct parser *parser)
{
	error_prefix(parser->err, "%s:%" PRIu64, input_name(parser->input), line_of(parser));
	parser->failed = true;
}

static void refuse(struct parser *parser, const char *what, int limit)
{
	error_format(parser->err, ERROR_FAILED, "more than %d %s", limit, what);
	fail(parser);
}

static void on_open(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
		    int namespace_count, const xmlChar **namespaces, int attribute_count,
		    int defaulted_count, const xmlChar **attribute_items)
{
	struct parser *parser = context;
	struct xml_attributes attributes = { attribute_items, (size_t)attribute_count,
					     line_of(parser) };

	(void)prefix, (void)uri, (void)namespaces, (void)defaulted_count;
	if (parser->failed)
		return;
	parser->bytes_since_tag = 0;
	if (++parser->depth > XML_DEPTH_LIMIT) {
		refuse(parser, "levels of elements", XML_DEPTH_LIMIT);
		return;
	}
	if (attribute_count + namespace_count > XML_ATTRIBUTE_LIMIT) {
		refuse(parser, "attributes in one tag", XML_ATTRIBUTE_LIMIT);
		return;
	}
	if (parser->skipped_depth)
		return;
	switch (parser->collecting
			? XML_SKIP
			: parser->handler.open(parser->handler.context, (const char *)name,
					       &attributes, parser->err)) {
	case XML_FAIL:
		fail(parser);
		break;
	case XML_SKIP:
		parser->skipped_depth = parser->depth;
		break;
	case XML_COLLECT:
		parser->collecting = true;
		parser->text_length = 0;
		break;
	case XML_ENTER:
		break;
	}
}

static void on_close(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
	struct parser *parser = context;
	char *text = parser->collecting ? parser->text : NULL;

	(void)name, (void)prefix, (void)uri;
	if (parser->failed)
		return;
	parser->bytes_since_tag = 0;
	parser->ended = --parser->depth == 0;
	if (parser->skipped_depth) {
		if (parser->depth < parser->skipped_depth)
			parser->skipped_depth = 0;
		return;
	}
	parser->text[parser->text_length] = '\0';
	parser->collecting = false;
	if (parser->handler.close(parser->handler.context, text, parser->err) < 0)
		fail(parser);
}

static void on_text(void *context, const xmlChar *text, int length)
{
	struct parser *parser = context;

	if (!parser->collecting || parser->skipped_depth || parser->failed)
		return;
	if ((size_t)length > XML_TEXT_LIMIT - parser->text_length) {
		refuse(parser, "bytes of text in one element", XML_TEXT_LIMIT);
		return;
	}
	memcpy(parser->text + parser->text_length, text, (size_t)length);
	parser->text_length += (size_t)length;
}

static void on_document_type(void *context, const xmlChar *name, const xmlChar *public_id,
			     const xmlChar *system_id)
{
	struct parser *parser = context;

	(void)name, (void)public_id, (void)system_id;
	if (!parser->failed) {
		error_format(parser->err, ERROR_FAILED,
			     "a document type (<!DOCTYPE) is not accepted; remove it");
		fail(parser);
	}
	xmlStopParser(parser->context);
}

/* Its second parameter became const in libxml2 2.12. */
static void on_error(void *context, const void *details)
{
	struct parser *parser = context;
	const xmlError *problem = details;
	const char *message = problem->message ? problem->message : "";

	if (parser->failed || parser->ended || problem->level < XML_ERR_FATAL)
		return;
	if (parser->at_end_of_input)
		error_format(parser->err, ERROR_FAILED, "the file ends too early; was it cut?");
	else
		error_format(parser->err, ERROR_FAILED, "not well-formed XML: %.*s",
			     (int)strcspn(message, "\n"), message);
	fail(parser);
}

static void report_leaf(struct parser *parser, const struct xml_leaf *leaf, uint64_t line)
{
	const unsigned char *item[ATTRIBUTE_POINTERS] = {
		[ATTRIBUTE_NAME] = (unsigned char *)leaf->key,
		[ATTRIBUTE_VALUE] = (unsigned char *)leaf->value,
		[ATTRIBUTE_END] = (unsigned char *)leaf->value_end,
	};
	struct xml_attributes attributes = { item, leaf->key != NULL, line };
	const struct xml_handler *handler = &parser->handler;
	enum xml_step step = handler->open(handler->context, leaf->name, &attributes, parser->err);

	if (step == XML_FAIL ||
	    (step != XML_SKIP &&
	     handler->close(handler->context, step == XML_COLLECT ? leaf->text : NULL,
			    parser->err) < 0))
		fail(parser);
}

/* Whether libxml2 has just finished a tag, inside an element whose own text nobody wants. */
static bool is_between_elements(const struct parser *parser)
{
	return !parser->bytes_since_tag && parser->depth && parser->depth < XML_DEPTH_LIMIT &&
	       !parser->collecting &&
	       (uint64_t)xmlByteConsumed(parser->context) == parser->bytes_fed;
}

static char *take_leaves(struct parser *parser, char *text)
{
	struct xml_leaf leaf = { 0 };
	uint64_t line = line_of(parser);

	for (; !parser->failed && xml_take_leaf(text, &leaf); text = leaf.end) {
		parser->lines_withheld += leaf.lines_before;
		line += leaf.lines_before;
		if (!parser->skipped_depth)
			report_leaf(parser, &leaf, line);
	}
	return text;
}

static void feed(struct parser *parser, const char *text, size_t size)
{
	parser->bytes_since_tag += size;
	parser->bytes_fed += size;
	/* libxml2 needs more than linear time for huge tags and for very many names. */
	if (parser->bytes_since_tag > (size_t)2 * XML_TEXT_LIMIT)
		refuse(parser, "bytes in one tag, text or comment", XML_TEXT_LIMIT);
	else if (xmlDictSize(parser->context->dict) > XML_NAME_LIMIT)
		refuse(parser, "different names", XML_NAME_LIMIT);
	else
		xmlParseChunk(parser->context, text, (int)size, parser->at_end_of_input);
}

static bool is_over(const struct parser *parser)
{
	return parser->failed || parser->ended;
}

/* libxml2 gets a tag at a time, so that plain leaves can be taken in between. */
static void parse_block(struct parser *parser, size_t size)
{
	char *text = parser->block, *end = text + size;

	*end = '\0';
	while (text < end && !is_over(parser)) {
		/* libxml2 reads an unfinished comment anew for each piece, so those double. */
		size_t least =
			parser->bytes_since_tag > LONGEST_USUAL_TAG ? parser->bytes_since_tag : 0;
		char *from = text + MIN(least, (size_t)(end - text));
		char *bracket = memchr(from, '>', (size_t)(end - from));
		char *next = bracket ? bracket + 1 : end;

		feed(parser, text, (size_t)(next - text));
		text = bracket && is_between_elements(parser) ? take_leaves(parser, next) : next;
	}
}

static void parse_blocks(struct parser *parser)
{
	while (!is_over(parser) && !parser->at_end_of_input) {
		ssize_t size =
			input_read(parser->input, parser->block, XML_TEXT_LIMIT, parser->err);

		parser->failed = size < 0;
		parser->at_end_of_input = size == 0;
		if (size > 0)
			parse_block(parser, (size_t)size);
		else if (size == 0)
			feed(parser, NULL, 0);
	}
}

static int parse_document(struct parser *parser)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	xmlSAXHandler callbacks = { .initialized = XML_SAX2_MAGIC,
				    .startElementNs = on_open,
				    .endElementNs = on_close,
				    .characters = on_text,
				    .ignorableWhitespace = on_text,
				    .cdataBlock = on_text,
				    .internalSubset = on_document_type,
				    .serror = (xmlStructuredErrorFunc)on_error };

	pthread_once(&once, xmlInitParser);
	/* Errors of encoding bypass the callbacks, and would be printed. This is for one thread. */
	xmlSetStructuredErrorFunc(parser, callbacks.serror);
	parser->context = xmlCreatePushParserCtxt(&callbacks, parser, NULL, 0, NULL);
	if (parser->context) {
		xmlCtxtUseOptions(parser->context, XML_PARSE_NONET);
		parse_blocks(parser);
	}
	if (!is_over(parser)) {
		error_format(parser->err, ERROR_FAILED, "the XML cannot be read from here on");
		fail(parser);
	}
	xmlFreeParserCtxt(parser->context);
	xmlSetStructuredErrorFunc(NULL, NULL);
	return parser->failed ? -1 : 0;
}

static bool is_tag(const char *text, const char *name)
{
	size_t length = strlen(name);

	return text[0] == '<' && strncmp(text + 1, name, length) == 0 &&
	       (isspace((unsigned char)text[length + 1]) || text[length + 1] == '>' ||
		text[length + 1] == '/');
}

ssize_t xml_find_document(struct bytes head, const char *root)
{
	const char *text = head.data, *start = NULL;

	for (const char *at = strchr(text, '<'); at; at = strchr(at + 1, '<')) {
		if (!start && (is_tag(at, "?xml") || at[1] == '!' || is_tag(at, root)))
			start = at;
		if (is_tag(at, root))
			return start - text;
		if (strncmp(at, "<!--", 4) == 0 && !(at = strstr(at, "-->")))
			break;
		/* Another root. Before the declaration, it may be part of a shell's prompt. */
		if (start && isalpha((unsigned char)at[1]))
			break;
	}
	return -1;
}

static int skip_to_document(struct parser *parser, const char *root)
{
	struct bytes head;
	ssize_t start;

	if (input_peek(parser->input, &head, parser->err) < 0)
		return -1;
	start = xml_find_document(head, root);
	if (start < 0)
		return error_set(parser->err, "%s:1: there is no <%s> element",
				 input_name(parser->input), root);
	for (char byte; start > 0; start--) {
		if (input_read(parser->input, &byte, 1, parser->err) < 0)
			return -1;
		parser->lines_withheld += byte == '\n';
	}
	return 0;
}

int xml_parse(struct input *input, const char *root, const struct xml_handler *handler,
	      struct error *err)
{
	struct parser *parser = xcalloc(1, sizeof(*parser));
	int result;

	parser->input = input;
	parser->handler = *handler;
	parser->err = err;
	result = skip_to_document(parser, root) < 0 ? -1 : parse_document(parser);
	free(parser);
	return result;
}
