/*
 * Streaming XML for the readers, with the guards that they all need: no document type, so no
 * entity and no other file; bounded nesting, tags and text. Any one thread for each document.
 */
#pragma once

#include "fabscope/base/input.h"

enum {
	XML_DEPTH_LIMIT = 32,
	XML_ATTRIBUTE_LIMIT = 32,   /* of one element */
	XML_TEXT_LIMIT = 64 * 1024, /* bytes in one element, comment or tag */
	XML_NAME_LIMIT = 4096,	    /* different names in a document */
};

struct xml_attributes {
	const unsigned char **items;
	size_t count;
	uint64_t line; /* of the tag */
};

/* Not terminated, and with &amp; still as &#38;. `data` is NULL if there is no such attribute. */
struct bytes xml_attribute(const struct xml_attributes *attributes, const char *name);

/* What to do with an element that has opened. */
enum xml_step {
	XML_FAIL = -1,
	XML_SKIP,    /* nothing more is heard of it or of its children */
	XML_ENTER,   /* its children are reported, and then its end */
	XML_COLLECT, /* its text is reported with its end; children are skipped */
};

/* A handler that fails sets *err to the bare reason, which is then given its file and line. */
struct xml_handler {
	enum xml_step (*open)(void *context, const char *name,
			      const struct xml_attributes *attributes, struct error *err);
	/* `text` is NULL after XML_ENTER; else terminated UTF-8, the handler's to change. */
	int (*close)(void *context, char *text, struct error *err);
	void *context;
};

/*
 * Where the document with this root element starts, below any prompt or progress lines that were
 * saved with it. -1 if `head`, from input_peek(), has no such document.
 */
ssize_t xml_find_document(struct bytes head, const char *root);

/* Parses the rest of `input`, from where xml_find_document() says. */
int xml_parse(struct input *input, const char *root, const struct xml_handler *handler,
	      struct error *err);
