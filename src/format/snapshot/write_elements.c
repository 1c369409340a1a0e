/* Follows the table, from the draft to the document. */
#include <stdlib.h>

#include "fabscope/base/alloc.h"
#include "fabscope/model/ib.h"
#include "writer.h"

/* Well within what the reader takes in one element, even as hex beside the text. */
enum { TEXT_CHUNK = 4096 };

static const uint8_t *bytes_of(const struct writer *writer, const struct element *element)
{
	return (const uint8_t *)&writer->draft + element->offset + bits_byte(element->place);
}

/* `text` needs room for twice the size, and one. */
static char *hex_digits(char *text, const void *bytes, size_t size)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < size; i++) {
		text[2 * i] = digits[((const uint8_t *)bytes)[i] >> 4];
		text[2 * i + 1] = digits[((const uint8_t *)bytes)[i] & 0xf];
	}
	text[2 * size] = '\0';
	return text;
}

static bool is_safe(const char *text)
{
	size_t length = 1;

	while (*text && (length = text_safe_character(text, NULL)))
		text += length;
	return length;
}

/* Up to `size` bytes of outside text, as the content of the element that was opened. */
static void finish_with_text(struct writer *writer, const char *text, size_t size)
{
	char whole[TEXT_CHUNK + 1], shown[2 * TEXT_CHUNK + 1];

	*(char *)mempcpy(whole, text, strnlen(text, size)) = '\0';
	if (is_safe(whole)) {
		tree_close_with_text(&writer->tree, whole);
		return;
	}
	tree_attribute(&writer->tree, "bytes", hex_digits(shown, whole, strlen(whole)));
	tree_close_with_text(&writer->tree, text_escape(shown, size + 1, whole));
}

static void write_record(struct writer *writer, const struct saved_record *row, struct bytes record)
{
	size_t chunk = row->is_text ? TEXT_CHUNK : SAVED_RECORD_CHUNK, done = 0;
	char digits[2 * SAVED_RECORD_CHUNK + 1];

	do {
		const char *piece = (const char *)record.data + done;
		size_t size = MIN(chunk, record.size - done);

		tree_open(&writer->tree, "Record");
		tree_attribute(&writer->tree, "name", row->name);
		if (row->is_text)
			finish_with_text(writer, piece, size);
		else
			tree_close_with_text(&writer->tree, hex_digits(digits, piece, size));
		done += size;
	} while (done < record.size);
}

static void write_port_info_record(struct writer *writer, const struct saved_record *row,
				   struct bytes record)
{
	uint8_t *info = xmemdup(record.data, record.size);

	if (writer->view->status.live)
		bits_set(info,
			 writer->fabric->dialect == DIALECT_IB ? (unsigned)IB_PORT_M_KEY
							       : (unsigned)OPA_PORT_M_KEY,
			 0);
	write_record(writer, row, (struct bytes){ info, record.size });
	free(info);
}

bool write_records(struct writer *writer, const struct saved_record *rows, uint32_t id, bool dry)
{
	const struct fabric *fabric = writer->fabric;
	bool of_port = rows == saved_port_records, any = false;

	for (const struct saved_record *row = rows; row->name; row++) {
		bool is_port_info = of_port && row->kind == PORT_INFO;
		struct bytes record = of_port ? fabric_port_record(fabric, id, row->kind)
				      : rows == saved_node_records
					      ? fabric_node_record(fabric, id, row->kind)
					      : fabric_record(fabric, row->kind);

		if (!record.data || !row->sizes[fabric->dialect] ||
		    (is_port_info && !writer_has(writer, PART_CORE)) ||
		    (!record.size && rows == saved_fabric_records))
			continue;
		any = true;
		if (dry)
			break;
		(is_port_info ? write_port_info_record : write_record)(writer, row, record);
	}
	return any;
}

static void finish_with_words(struct writer *writer, const struct element *element, uint64_t value)
{
	const struct words *words = element->words;
	char text[256], *end = text;

	if (element->form != FORM_SET) {
		tree_close_with_text(&writer->tree, words->items[value < words->count ? value : 0]);
		return;
	}
	*end = '\0';
	for (size_t i = 0; i < words->count; i++)
		if (value >> i & 1)
			end = stpcpy(stpcpy(end, end == text ? "" : " "), words->items[i]);
	tree_close_with_text(&writer->tree, text);
}

static void finish_counter(struct writer *writer, const struct element *element)
{
	const struct reading *reading = &writer->draft.port.reading;
	enum dialect dialect = writer->fabric->dialect;
	enum counter counter = element_counter(element);
	uint64_t value = reading->values[counter], shown = MIN(value, counter_ceiling(counter));
	bool implied = dialect == DIALECT_OPA && value == counter_ceiling(counter);

	if (counter_is_data(counter))
		shown /= counter_word_bytes(DIALECT_OPA) / counter_word_bytes(dialect);
	if (!(reading->present & COUNTER_BIT(counter)))
		tree_attribute(&writer->tree, "status", "unsupported");
	else if (reading->saturated & COUNTER_BIT(counter) && !implied)
		tree_attribute(&writer->tree, "status", "saturated");
	if (shown != value)
		tree_attribute_uint(&writer->tree, "exact", value, 0);
	tree_close_with_uint(&writer->tree, shown);
}

static void finish_number(struct writer *writer, const struct element *element, uint64_t value)
{
	struct tree *tree = &writer->tree;

	if (element->form == FORM_HEX) {
		tree_close_with_hex(tree, value, element->digits);
	} else if (element->form == FORM_DECIMAL) {
		tree_close_with_uint(tree, value);
	} else if (element->words) {
		finish_with_words(writer, element, value);
	} else if (element->digits) {
		static const char *const padded[] = { "0000", "0256", "0512", "1024",
						      "2048", "4096", "8192", "10240" };

		tree_close_with_text(tree, padded[value < COUNT_OF(padded) ? value : 0]);
	} else {
		tree_close_with_uint(tree, opa_mtu_bytes((unsigned)value));
	}
}

static void finish_leaf(struct writer *writer, const struct element *element, unsigned shift)
{
	const uint8_t *bytes = bytes_of(writer, element);
	size_t size = bits_width(element->place) / 8;
	const struct reading *reading = &writer->draft.port.reading;
	char text[64];

	switch (element->form) {
	case FORM_TEXT:
		finish_with_text(writer, (const char *)bytes, size);
		break;
	case FORM_BYTES:
		tree_close_with_text(&writer->tree, hex_digits(text, bytes, size));
		break;
	case FORM_GID:
		tree_close_with_text(&writer->tree, gid_as_halves(bytes).text);
		break;
	case FORM_COUNTER:
		finish_counter(writer, element);
		break;
	case FORM_QUALITY:
		/* Anything but the best would make opareport report every link. */
		if (!reading->has_quality)
			tree_attribute(&writer->tree, "status", "unsupported");
		tree_close_with_uint(&writer->tree, reading->has_quality ? reading->quality & 7
									 : OPA_QUALITY_BEST);
		break;
	default:
		finish_number(writer, element, element_get(element, &writer->draft, shift));
	}
}

static bool is_left_out(const struct writer *writer, const struct element *element)
{
	const struct draft *draft = &writer->draft;

	if (element->flags & OPA_ONLY && writer->fabric->dialect == DIALECT_IB)
		return true;
	if (element->flags & ADDED)
		return !(draft->port.reading.present & COUNTER_BIT(element_counter(element)));
	if (element->gate)
		return !bits_get((const char *)draft + element->offset, element->gate);
	if (!(element->flags & OMIT_ZERO))
		return false;
	if (!element->children)
		return element_get(element, draft, 0) == 0;
	for (const struct element *child = element->children; child->name; child++)
		if (child->part ? writer_has(writer, child->part) : !is_left_out(writer, child))
			return false;
	return true;
}

void open_element(struct writer *writer, const struct element *element, unsigned index)
{
	const struct series *series = element->series;

	tree_open(&writer->tree, element->name);
	if (series && series->digits)
		tree_attribute_uint(&writer->tree, series->attribute, index, series->digits);
	else if (series)
		tree_attribute_hex(&writer->tree, series->attribute, index, 1);
}

static void write_child(struct writer *writer, const struct element *child, unsigned shift)
{
	/* Of a series that only stands in, opareport needs no more than the first. */
	bool whole = !(child->flags & STAND_IN) || writer->fabric->dialect == DIALECT_OPA;

	if (child->part) {
		write_part(writer, child);
	} else if (child->series) {
		for (unsigned index = 0; index < (whole ? child->series->count : 1); index++)
			write_element(writer, child, index);
	} else if (child->form == FORM_DECIMAL) {
		tree_uint(&writer->tree, child->name, element_get(child, &writer->draft, shift));
	} else {
		open_element(writer, child, 0);
		finish_element(writer, child, shift);
	}
}

void finish_element(struct writer *writer, const struct element *element, unsigned shift)
{
	if (!element->children) {
		finish_leaf(writer, element, shift);
		return;
	}
	for (const struct element *child = element->children; child->name; child++)
		if (!is_left_out(writer, child))
			write_child(writer, child, shift);
	tree_close(&writer->tree);
}

void write_element(struct writer *writer, const struct element *element, unsigned index)
{
	open_element(writer, element, index);
	finish_element(writer, element, element->series ? index * element->series->stride : 0);
}
