/* The manager's log of why an Omni-Path port's link went down. */
#include <time.h>

#include "nodes.h"
#include "wire_words.h"

static const uint8_t *entry_at(const uint8_t *log, unsigned index)
{
	return log + (size_t)index * OPA_DOWN_ENTRY_SIZE;
}

static void print_entry(struct printer *printer, unsigned indent, const uint8_t *entry)
{
	uint64_t own = bits_get(entry, OPA_DOWN_REASON);
	uint64_t neighbor = bits_get(entry, OPA_DOWN_NEIGHBOR_REASON);
	time_t when = (time_t)bits_get(entry, OPA_DOWN_TIME);
	struct tm local = { 0 };
	char date[64];

	out_spaces(printer->out, indent);
	if (own)
		out_printf(printer->out, "LinkDownReasonLog: %s ", down_reason_word(own).text);
	if (neighbor)
		out_printf(printer->out, "NeighborLinkDownReasonLog: %s",
			   down_reason_word(neighbor).text);
	out_char(printer->out, '\n');
	localtime_r(&when, &local);
	strftime(date, sizeof(date), "%a %b %e %H:%M:%S %Y", &local);
	print_line(printer, indent + 4, "Timestamp: %s", date);
}

static void put_entry(struct tree *tree, unsigned index, const uint8_t *entry)
{
	tree_open(tree_repeat(tree), "LinkDownReasonLog");
	tree_attribute_uint(tree, "idx", index, 0);
	tree_uint(tree, "LinkDownReason", bits_get(entry, OPA_DOWN_REASON));
	tree_uint(tree, "NeighborLinkDownReason", bits_get(entry, OPA_DOWN_NEIGHBOR_REASON));
	tree_uint(tree, "Timestamp", bits_get(entry, OPA_DOWN_TIME));
	tree_close(tree);
}

/* The log is a ring: from the newest entry backwards, up to one that is unused. */
void show_down_log(struct printer *printer, unsigned indent, port_id port)
{
	const uint8_t *log = fabric_port_record(printer_fabric(printer), port, PORT_DOWN_LOG).data;
	unsigned newest = 0;

	if (!log)
		return;
	for (unsigned i = 1; i < OPA_DOWN_LOG_ENTRIES; i++)
		if (bits_get(entry_at(log, i), OPA_DOWN_TIME) >
		    bits_get(entry_at(log, newest), OPA_DOWN_TIME))
			newest = i;
	for (unsigned step = 0; step < OPA_DOWN_LOG_ENTRIES; step++) {
		unsigned index = (newest + OPA_DOWN_LOG_ENTRIES - step) % OPA_DOWN_LOG_ENTRIES;

		if (!bits_get(entry_at(log, index), OPA_DOWN_TIME))
			break;
		if (printer->tree)
			put_entry(printer->tree, index, entry_at(log, index));
		else
			print_entry(printer, indent, entry_at(log, index));
	}
}
