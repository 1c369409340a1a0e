/* <Record>, and the storing of records. */
#include <stdlib.h>

#include "reader.h"

enum xml_step open_record(struct reader *reader, const struct saved_record *rows,
			  struct pending_records *pending, const struct xml_attributes *attributes,
			  struct error *err)
{
	struct bytes digits = xml_attribute(attributes, "bytes");
	size_t row = 0;

	while (rows[row].name && !attribute_is(attributes, "name", rows[row].name))
		row++;
	if (!rows[row].sizes[reader_dialect(reader)] ||
	    (rows[row].data && !(rows[row].data & reader->wanted)))
		return XML_SKIP;
	pending->seen |= 1U << row;
	reader->leaf.piece = &pending->pieces[row];
	reader->leaf.index = rows[row].is_text;
	if (reader->leaf.piece->size > SAVED_RECORD_SIZE_LIMIT)
		return error_set(err, "the record %s is larger than %d bytes", rows[row].name,
				 SAVED_RECORD_SIZE_LIMIT);
	if (!digits.data)
		return XML_COLLECT;
	return read_hex_bytes("Record", digits, reader->leaf.piece, err) < 0 ? XML_FAIL : XML_SKIP;
}

int close_record(struct reader *reader, char *text, struct error *err)
{
	bool is_text = reader->leaf.index;

	if (is_text) {
		out_str(reader->leaf.piece, text);
		return 0;
	}
	text = text_trim(text);
	return read_hex_bytes("Record", (struct bytes){ text, strlen(text) }, reader->leaf.piece,
			      err);
}

int store_shared(struct reader *reader, struct paged_blobs *array, size_t id, struct bytes bytes,
		 struct error *err)
{
	const void *data = bytes.size ? bytes.data : "";

	if (++reader->stored_count > reader->recent_count && reader->recent_count < RECENT_RECORDS)
		reader->recent_count = MAX(2 * reader->recent_count, 1);

	struct blob **recent = &reader->recent[index_hash(data, bytes.size) % reader->recent_count];
	struct blob **slot = paged_blobs_edit(array, id);

	if (!*recent || (*recent)->size != bytes.size ||
	    memcmp((*recent)->data, data, bytes.size) != 0) {
		if (reader_spend(reader, bytes.size + 4 * sizeof(void *), err) < 0)
			return -1;
		blob_release(*recent);
		*recent = NULL;
		memcpy(blob_edit(recent, bytes.size, 0), data, bytes.size);
	}
	blob_release(*slot);
	*slot = blob_retain(*recent);
	return 0;
}

int store_records(struct reader *reader, const struct saved_record *rows,
		  struct pending_records *pending, size_t id, struct error *err)
{
	struct fabric *fabric = reader->dataset->fabric;

	for (size_t row = 0; pending->seen; row++, pending->seen >>= 1) {
		struct out *piece = &pending->pieces[row];
		unsigned size = rows[row].sizes[fabric->dialect], kind = rows[row].kind;

		if (!(pending->seen & 1))
			continue;
		if (rows[row].is_array ? piece->size % size : piece->size != size)
			return error_set(err, "the record %s has %zu bytes, not %s%u",
					 rows[row].name, piece->size,
					 rows[row].is_array ? "a multiple of " : "", size);
		if (rows == saved_fabric_records)
			id = kind;
		if (store_shared(reader,
				 rows == saved_port_records   ? &fabric->port_records[kind]
				 : rows == saved_node_records ? &fabric->node_records[kind]
							      : &fabric->records,
				 id, (struct bytes){ piece->data, piece->size }, err) < 0)
			return -1;
		piece->size = 0;
	}
	return 0;
}

void free_pending(struct pending_records *pending)
{
	for (size_t row = 0; row < SAVED_RECORD_LIMIT; row++)
		free(pending->pieces[row].data);
}
