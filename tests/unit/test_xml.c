/* The guarded parser, and its shortcut for plain leaves against libxml2 alone. */
#include <inttypes.h>
#include <libxml/parser.h>
#include <stdlib.h>

#include "../../src/format/xml.h"
#include "../support/unit.h"
#include "fabscope/base/alloc.h"
#include "fabscope/base/out.h"
#include "fabscope/base/random.h"

/* Elements named t are collected, those named s skipped, those named bad refused. */
static enum xml_step on_open(void *trace, const char *name, const struct xml_attributes *attributes,
			     struct error *err)
{
	struct bytes value = xml_attribute(attributes, "k");

	if (strcmp(name, "bad") == 0)
		return error_set(err, "refused");
	out_printf(trace, "%s@%" PRIu64 "[%.*s](", name, attributes->line, (int)value.size,
		   value.data ? (const char *)value.data : "");
	return *name == 't' ? XML_COLLECT : *name == 's' ? XML_SKIP : XML_ENTER;
}

static int on_close(void *trace, char *text, struct error *err)
{
	(void)err;
	out_printf(trace, "%s)", text ? text : "");
	return 0;
}

/* What the handler heard, or the error. */
static char *parse(const char *text)
{
	struct input *input = input_from_memory("f", text, strlen(text));
	struct out trace = { 0 };
	struct error err;

	if (xml_parse(input, "r", &(struct xml_handler){ on_open, on_close, &trace }, &err) < 0) {
		trace.size = 0;
		out_printf(&trace, "!%s", err.message);
	}
	input_close(input);
	return out_take(&trace);
}

static void assert_parses(const char *text, const char *part)
{
	char *trace = parse(text);

	assert_contains(trace, part);
	free(trace);
}

static void leaves_come_in_order_with_their_lines(void **state)
{
	(void)state;
	assert_parses(
		"$ prompt\n<r k=\"a>b\">\n<t>1</t>\r\n\n<t k=\"x\">a&amp;b</t>\n<e>\n<t k='2'/></e>\n<t>3</t></r>",
		"r@2[a>b](t@3[](1)t@5[x](a&b)e@6[](t@7[2]())t@8[](3))");
	assert_parses("<r>\n<t>1</t>\n<t>2</t>\n<bad>3</bad></r>", "!f:4: refused");
	assert_parses("<r>\n<t>1</t>\n<t>2</t>\n<t>3</u></r>", "!f:4: not well-formed");
}

static void what_only_looks_like_a_leaf_is_not_one(void **state)
{
	(void)state;
	assert_parses(
		"<r><!-- > <t>1</t><t>2</t> --><t><![CDATA[><t>3</t>]]></t><?p > <t>4</t> ?></r>",
		"r@1[](t@1[](><t>3</t>))");
	assert_parses("<r><s><t>1</t></s><t>a<t>2</t>b</t></r>", "r@1[](s@1[](t@1[](ab))");
}

static void a_declared_encoding_holds_between_plain_leaves(void **state)
{
	(void)state;
	assert_parses(
		"<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><r><t>1</t><t>\xe9</t><t>2</t></r>",
		"t@1[](1)t@1[](é)t@1[](2)");
}

static void a_leaf_may_lie_across_two_reads(void **state)
{
	(void)state;
	for (size_t shift = 0; shift < 20; shift++) {
		char *text = xasprintf("<r>%*s<t k=\"v\">12</t><t>3</t></r>",
				       (int)(XML_TEXT_LIMIT - shift), "");

		assert_parses(text, "r@1[](t@1[v](12)t@1[](3))");
		free(text);
	}
}

static void ignore(void *context, const char *format, ...)
{
	(void)context, (void)format;
}

static bool libxml2_accepts(const char *text)
{
	xmlSetGenericErrorFunc(NULL, ignore);

	xmlDocPtr document = xmlReadMemory(text, (int)strlen(text), NULL, NULL,
					   XML_PARSE_NOERROR | XML_PARSE_NOWARNING);

	xmlFreeDoc(document);
	return document;
}

/* A comment before each tag keeps the shortcut out of it. */
static char *with_comments(const char *text)
{
	struct out out = { 0 };

	for (const char *at = text; *at; at++) {
		if (*at == '<' && at != text)
			out_str(&out, "<!---->");
		out_char(&out, *at);
	}
	return out_take(&out);
}

static void damaged_leaves_are_judged_as_libxml2_judges_them(void **state)
{
	static const char bytes[] = "<>/\"'&= \t\r\n#:-.1kt_\x01\x7f\xff";
	uint64_t random = 1;

	(void)state;
	for (int run = 0; run < 3000; run++) {
		char text[] = "<r><t k=\"0x1\">12</t>\n<t1>a b</t1>\n<e><t></t></e>\n</r>";

		for (unsigned left = 1 + random_below(&random, 2); left; left--)
			text[3 + random_below(&random, sizeof(text) - 9)] =
				bytes[random_below(&random, sizeof(bytes) - 1)];

		char *trace = parse(text), *slow_text = with_comments(text),
		     *slow_trace = parse(slow_text);

		assert_int_equal(*trace != '!', libxml2_accepts(text));
		if (*trace != '!')
			assert_string_equal(trace, slow_trace);
		free(trace);
		free(slow_text);
		free(slow_trace);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(leaves_come_in_order_with_their_lines),
		cmocka_unit_test(what_only_looks_like_a_leaf_is_not_one),
		cmocka_unit_test(a_declared_encoding_holds_between_plain_leaves),
		cmocka_unit_test(a_leaf_may_lie_across_two_reads),
		cmocka_unit_test(damaged_leaves_are_judged_as_libxml2_judges_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
