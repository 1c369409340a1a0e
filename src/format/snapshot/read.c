#include <stdlib.h>

#include "fabscope/format/snapshot.h"
#include "reader.h"

static struct reader *reader_new(struct dataset *dataset, unsigned wanted)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));

	reader->dataset = dataset;
	reader->wanted = wanted;
	reader->first_added = NO_NODE;
	return reader;
}

static void reader_free(struct reader *reader)
{
	for (enum table_kind kind = 0; kind < TABLE_KIND_COUNT; kind++)
		free(reader->tables[kind].data);
	for (size_t i = 0; i < reader->recent_count; i++)
		blob_release(reader->recent[i]);
	free_pending(&reader->port_records);
	free_pending(&reader->node_records);
	free_pending(&reader->fabric_records);
	free(reader->pkeys.data);
	free(reader->controllers.items);
	free(reader->services.items);
	free(reader->managers.items);
	free(reader->members.data);
	free(reader->virtual_fabrics.data);
	free(reader);
}

bool snapshot_recognize(struct bytes head)
{
	return xml_find_document(head, snapshot_root.name) >= 0;
}

int snapshot_read(struct input *input, unsigned wanted, struct dataset *dataset, struct error *err)
{
	struct reader *reader = reader_new(dataset, wanted);
	struct xml_handler handler = reader_handler(reader);
	int result = xml_parse(input, snapshot_root.name, &handler, err);

	reader_free(reader);
	if (result == 0)
		fabric_reindex(dataset->fabric);
	return result;
}
