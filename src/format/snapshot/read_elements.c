/* Follows the document along the table. */
#include "reader.h"

/* Elements mostly come in the table's order, so the search starts where the last one ended. */
static const struct element *find_child(struct frame *parent, const char *name)
{
	const struct element *child = parent->next;

	do {
		if (child->name[0] == name[0] && strcmp(child->name, name) == 0) {
			bool repeats = child->series || child->part;

			parent->next = repeats || !child[1].name ? child : child + 1;
			return child;
		}
		child = child[1].name ? child + 1 : parent->element->children;
	} while (child != parent->next);
	return NULL;
}

static bool is_skipped(const struct reader *reader, const struct element *element)
{
	if (element->form == FORM_REMARK || (element->data && !(element->data & reader->wanted)))
		return true;
	return element->flags & (STAND_IN | OPA_ONLY) && reader_dialect(reader) == DIALECT_IB;
}

static enum xml_step on_open(void *context, const char *name,
			     const struct xml_attributes *attributes, struct error *err)
{
	struct reader *reader = context;
	struct frame *parent = &reader->frames[reader->depth];
	const struct element *element = reader->depth ? find_child(parent, name) : &snapshot_root;
	unsigned shift = parent->shift;
	enum xml_step step;

	if (!element || is_skipped(reader, element))
		return XML_SKIP;
	if (element->flags & REQUIRED)
		parent->seen |= UINT64_C(1) << (element - parent->element->children);
	if (element->series) {
		uint32_t index;

		if (read_attribute(name, attributes, element->series->attribute,
				   element->series->count - 1, &index, err) < 0)
			return XML_FAIL;
		shift += index * element->series->stride;
	}
	reader->leaf.exact = false;
	step = element->children ? XML_ENTER : XML_COLLECT;
	if (element->children && element->size)
		memset((char *)&reader->draft + element->offset, element->fill, element->size);
	if (element->part)
		step = open_part(reader, element, attributes, err);
	else if (!element->children && open_value(reader, element, attributes, err) < 0)
		return XML_FAIL;
	if (step == XML_ENTER || step == XML_COLLECT)
		reader->frames[++reader->depth] =
			(struct frame){ element, element->children, 0, shift };
	return step;
}

int reader_check_required(const struct frame *frame, struct error *err)
{
	const struct element *children = frame->element->children;

	for (unsigned i = 0; i < REQUIRED_AMONG && children[i].name; i++)
		if (children[i].flags & REQUIRED && !(frame->seen >> i & 1))
			return error_set(err, "<%s> lacks its <%s>", frame->element->name,
					 children[i].name);
	return 0;
}

static int on_close(void *context, char *text, struct error *err)
{
	struct reader *reader = context;
	const struct frame *frame = &reader->frames[reader->depth];
	const struct element *element = frame->element;
	int result = 0;

	if (element->children)
		result = reader_check_required(frame, err);
	else if (element->form != FORM_OWN && !reader->leaf.exact)
		result = close_value(reader, frame, text, err);
	if (result == 0 && element->part)
		result = close_part(reader, element, text, err);
	reader->depth--;
	return result;
}

struct xml_handler reader_handler(struct reader *reader)
{
	return (struct xml_handler){ on_open, on_close, reader };
}
