/* quarantinednodes: the nodes that an Omni-Path manager keeps out, and why. */
#include "fabscope/base/verbose.h"
#include "fabscope/model/sa_records.h"
#include "nodes.h"
#include "wire_words.h"

static const struct {
	enum quarantine_reason bit;
	const char *word;
} reasons[] = {
	{ QUARANTINE_SPOOFING, "NodeGUID/NodeType Spoofing" },
	{ QUARANTINE_WRONG_DESCRIPTION, "NodeDesc Mismatch" },
	{ QUARANTINE_WRONG_GUID, "NodeGUID Mismatch" },
	{ QUARANTINE_WRONG_PORT_GUID, "PortGUID Mismatch" },
	{ QUARANTINE_UNPLANNED_LINK, "Undefined Link" },
	{ QUARANTINE_SMALL_MTU, "Small MTU Size" },
	{ QUARANTINE_VL_COUNT, "Incorrect VL Count" },
	{ QUARANTINE_PACKET_FORMATS, "Unsupported Packet Formats" },
	{ QUARANTINE_MAX_LID, "MaxLID Too Low" },
};

enum {
	MISMATCHES =
		QUARANTINE_WRONG_DESCRIPTION | QUARANTINE_WRONG_GUID | QUARANTINE_WRONG_PORT_GUID
};

#define FIELD(name) bits_get(record, QUARANTINE_##name)
#define CLAIM(name) bits_get(record + bits_byte(QUARANTINE_NODE_INFO), OPA_NODE_##name)

static struct word name_at(const struct printer *printer, const uint8_t *record, unsigned place)
{
	return printer->options->no_names ? (struct word){ HIDDEN_NAME } : text_word(record, place);
}

static void print_claims(struct printer *printer, const uint8_t *record)
{
	print_line(printer, 4, "%s",
		   FIELD(REASONS) & QUARANTINE_SPOOFING
			   ? "<SPOOFED NODE REPORTED INFORMATION (May be falsified)>"
			   : "Received node Information:");
	print_detail(printer, 8, "Node Description",
		     name_at(printer, record, QUARANTINE_DESCRIPTION).text);
	print_line(printer, 8, "Type: %s Ports: %u PortNum: %u PartitionCap: %u",
		   type_word(CLAIM(TYPE)), (unsigned)CLAIM(PORT_COUNT), (unsigned)CLAIM(LOCAL_PORT),
		   (unsigned)CLAIM(PARTITION_CAP));
	print_line(printer, 8, "NodeGUID: 0x%016" PRIx64 " PortGUID: 0x%016" PRIx64, CLAIM(GUID),
		   CLAIM(PORT_GUID));
	print_line(printer, 8, "SystemImageGuid: 0x%016" PRIx64 " BaseVersion: %u SmaVersion: %u",
		   CLAIM(SYSTEM_GUID), (unsigned)CLAIM(BASE_VERSION),
		   (unsigned)CLAIM(CLASS_VERSION));
	print_line(printer, 8, "VendorID: 0x%x DeviceId: 0x%x Revision: 0x%x",
		   (unsigned)CLAIM(VENDOR_ID), (unsigned)CLAIM(DEVICE_ID),
		   (unsigned)CLAIM(REVISION));
}

static void print_record(struct printer *printer, const uint8_t *record)
{
	const char *separator = "";

	print_line(printer, 0, "Connected to Port %u of (LID: 0x%x, NodeGUID: 0x%016" PRIx64 ")",
		   (unsigned)FIELD(SWITCH_PORT), (unsigned)FIELD(SWITCH_LID), FIELD(SWITCH_GUID));
	print_line(printer, 4, "Offending Node Actual NodeGUID: 0x%016" PRIx64,
		   FIELD(NEIGHBOR_GUID));
	out_str(printer->out, "    Violation(s): ");
	for (size_t i = 0; i < COUNT_OF(reasons); i++) {
		if (FIELD(REASONS) & reasons[i].bit) {
			out_printf(printer->out, "%s%s", separator, reasons[i].word);
			separator = ", ";
		}
	}
	out_char(printer->out, '\n');
	if (FIELD(REASONS) & QUARANTINE_WRONG_DESCRIPTION)
		print_detail(printer, 4, "Expected Node Description",
			     name_at(printer, record, QUARANTINE_EXPECTED_DESCRIPTION).text);
	if (FIELD(REASONS) & QUARANTINE_WRONG_GUID)
		print_line(printer, 4, "Expected NodeGUID: 0x%016" PRIx64, FIELD(EXPECTED_GUID));
	if (FIELD(REASONS) & QUARANTINE_WRONG_PORT_GUID)
		print_line(printer, 4, "Expected PortGUID: 0x%016" PRIx64,
			   FIELD(EXPECTED_PORT_GUID));
	print_claims(printer, record);
	print_separator(printer);
}

static void put_reasons(struct printer *printer, const uint8_t *record)
{
	struct tree *tree = printer->tree;

	tree_open(tree, "QuarantineReasons");
	for (size_t i = 0; i < COUNT_OF(reasons); i++)
		if (FIELD(REASONS) & reasons[i].bit)
			tree_text(tree_repeat(tree), "Reason", reasons[i].word);
	tree_close(tree);
	if (!(FIELD(REASONS) & MISMATCHES))
		return;
	tree_open(tree, "ExpectedInfo");
	if (FIELD(REASONS) & QUARANTINE_WRONG_DESCRIPTION)
		tree_text(tree, "ExpectedNodeDesc",
			  name_at(printer, record, QUARANTINE_EXPECTED_DESCRIPTION).text);
	if (FIELD(REASONS) & QUARANTINE_WRONG_GUID)
		tree_hex(tree, "ExpectedNodeGUID", FIELD(EXPECTED_GUID), 16);
	if (FIELD(REASONS) & QUARANTINE_WRONG_PORT_GUID)
		tree_hex(tree, "ExpectedPortGUID", FIELD(EXPECTED_PORT_GUID), 16);
	tree_close(tree);
}

static void put_record(struct printer *printer, const uint8_t *record)
{
	struct tree *tree = printer->tree;

	tree_open(tree_repeat(tree), "QNode");
	tree_hex(tree, "TrustedNodeGUID", FIELD(SWITCH_GUID), 16);
	tree_uint(tree, "TrustedPortNum", FIELD(SWITCH_PORT));
	tree_text(tree, "TrustedLID", lid_word((uint32_t)FIELD(SWITCH_LID), false).text);
	tree_hex(tree, "NodeGUID", CLAIM(GUID), 16);
	tree_hex(tree, "PortGUID", CLAIM(PORT_GUID), 16);
	put_node_type(printer, CLAIM(TYPE));
	if (!printer->options->no_names)
		tree_text(tree, "NodeDesc", text_word(record, QUARANTINE_DESCRIPTION).text);
	tree_uint(tree, "BaseVer", CLAIM(BASE_VERSION));
	tree_uint(tree, "SmaVer", CLAIM(CLASS_VERSION));
	tree_uint(tree, "NumPorts", CLAIM(PORT_COUNT));
	tree_hex(tree, "SystemImageGUID", CLAIM(SYSTEM_GUID), 16);
	tree_uint(tree, "PartitionCap", CLAIM(PARTITION_CAP));
	tree_hex(tree, "DeviceID", CLAIM(DEVICE_ID), 1);
	tree_hex(tree, "Revision", CLAIM(REVISION), 1);
	tree_hex(tree, "VendorID", CLAIM(VENDOR_ID), 1);
	if (FIELD(REASONS))
		put_reasons(printer, record);
	tree_close(tree);
}

/* opareport prints nothing then, so the reason goes to standard error. */
static void explain_none(struct printer *printer)
{
	const struct fabric *fabric = printer_fabric(printer);

	if (printer->options->quiet)
		return;
	if (fabric->dialect == DIALECT_IB)
		VERBOSE(SUBSYSTEM_REPORT, LEVEL_WARN, "InfiniBand has no quarantine");
	else if (fabric->has & DATA_QUARANTINE)
		VERBOSE(SUBSYSTEM_REPORT, LEVEL_WARN, "no node is quarantined");
	else
		note_lack(printer, DATA_QUARANTINE, "quarantined nodes");
}

int show_quarantine(struct printer *printer, const struct report *report, struct error *err)
{
	struct bytes all = fabric_record(printer_fabric(printer), FABRIC_QUARANTINED);

	(void)report, (void)err;
	show_focus_first(printer);
	if (!all.size) {
		explain_none(printer);
		return 0;
	}
	shift_tree(printer, 1);
	if (printer->tree)
		tree_open(printer->tree, "QuarantinedNodes");
	else
		print_line(printer, 0, "QuarantinedNodes:");
	for (size_t at = 0; at + QUARANTINE_SIZE <= all.size; at += QUARANTINE_SIZE)
		(printer->tree ? put_record : print_record)(printer,
							    (const uint8_t *)all.data + at);
	close_section(printer, false);
	shift_tree(printer, -1);
	printer->found_fault = true;
	return 0;
}
