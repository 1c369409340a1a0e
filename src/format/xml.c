#include "xml.h"

#include <ctype.h>
#include <inttypes.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/base/alloc.h"

/* libxml2 gives five pointers for each attribute. */
enum { ATTRIBUTE_NAME = 0, ATTRIBUTE_VALUE = 3, ATTRIBUTE_END = 4, ATTRIBUTE_POINTERS = 5 };

struct parser {
	const struct xml_source *source;
	struct xml_handler handler;
	struct error *err;
	xmlParserCtxtPtr context;
	bool failed, ended, at_end_of_input;
	bool collecting;
	unsigned depth;
	unsigned skipped_depth; /* of the element that is being skipped, or 0 */
	size_t bytes_since_tag;
	size_t text_length;
	char text[XML_TEXT_LIMIT + 1];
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
	return parser->source->lines_before +
	       (uint64_t)MAX(xmlSAX2GetLineNumber(parser->context), 1);
}

/* Gives the reason in *err its place. The parser winds down, since it gets no more input. */
static void fail(struct parser *parser)
{
	error_prefix(parser->err, "%s:%" PRIu64, parser->source->name, line_of(parser));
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
	const xmlParserInput *input = parser->context ? parser->context->input : NULL;

	if (parser->failed || parser->ended || problem->level < XML_ERR_FATAL)
		return;
	if (parser->at_end_of_input && input && input->cur &&
	    !memchr(input->cur, '>', (size_t)(input->end - input->cur)))
		error_format(parser->err, ERROR_FAILED, "the file ends too early; was it cut?");
	else
		error_format(parser->err, ERROR_FAILED, "not well-formed XML: %.*s",
			     (int)strcspn(message, "\n"), message);
	fail(parser);
}

static int on_read(void *context, char *buffer, int size)
{
	struct parser *parser = context;
	ssize_t count;

	if (parser->failed || parser->ended)
		return 0;
	/* libxml2 needs more than linear time for huge tags and for very many names. */
	if (parser->bytes_since_tag > (size_t)2 * XML_TEXT_LIMIT) {
		refuse(parser, "bytes in one tag, text or comment", XML_TEXT_LIMIT);
		return 0;
	}
	if (parser->context && xmlDictSize(parser->context->dict) > XML_NAME_LIMIT) {
		refuse(parser, "different names", XML_NAME_LIMIT);
		return 0;
	}
	count = parser->source->read(parser->source->context, buffer, (size_t)size, parser->err);
	parser->failed = count < 0;
	parser->at_end_of_input = count == 0;
	parser->bytes_since_tag += (size_t)MAX(count, 0);
	return (int)MAX(count, 0);
}

int xml_parse_source(const struct xml_source *source, const struct xml_handler *handler,
		     struct error *err)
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
	struct parser *parser = xcalloc(1, sizeof(*parser));
	int result;

	pthread_once(&once, xmlInitParser);
	parser->source = source;
	parser->handler = *handler;
	parser->err = err;
	/* Errors of encoding bypass the callbacks, and would be printed. This is for one thread. */
	xmlSetStructuredErrorFunc(parser, callbacks.serror);
	parser->context = xmlCreateIOParserCtxt(&callbacks, parser, on_read, NULL, parser,
						XML_CHAR_ENCODING_NONE);
	if (parser->context) {
		xmlCtxtUseOptions(parser->context, XML_PARSE_NONET);
		xmlParseDocument(parser->context);
	}
	if (!parser->failed && !parser->ended) {
		error_format(err, ERROR_FAILED, "the XML cannot be read from here on");
		fail(parser);
	}
	result = parser->failed ? -1 : 0;
	xmlFreeParserCtxt(parser->context);
	xmlSetStructuredErrorFunc(NULL, NULL);
	free(parser);
	return result;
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

static ssize_t read_input(void *input, void *buffer, size_t size, struct error *err)
{
	return input_read(input, buffer, size, err);
}

int xml_source_of(struct input *input, const char *root, struct xml_source *source,
		  struct error *err)
{
	struct bytes head;
	ssize_t start;

	*source = (struct xml_source){ input_name(input), 0, read_input, input };
	if (input_peek(input, &head, err) < 0)
		return -1;
	start = xml_find_document(head, root);
	if (start < 0)
		return error_set(err, "%s:1: there is no <%s> element", source->name, root);
	for (char byte; start > 0; start--) {
		if (input_read(input, &byte, 1, err) < 0)
			return -1;
		source->lines_before += byte == '\n';
	}
	return 0;
}

int xml_parse(struct input *input, const char *root, const struct xml_handler *handler,
	      struct error *err)
{
	struct xml_source source;

	if (xml_source_of(input, root, &source, err) < 0)
		return -1;
	return xml_parse_source(&source, handler, err);
}
