/* vfinfo. InfiniBand has no virtual fabrics, so there it lists the partitions. */
#include <stdio.h>

#include "fabscope/analysis/partitions.h"
#include "nodes.h"
#include "wire_words.h"

enum { SHOWS_SETTINGS = 2, SHOWS_MEMBERS = 3, RATE_168G = 14 };

#define FIELD(name) ((unsigned)bits_get(record, VFINFO_##name))

static const struct flag_name selectors[] = { { 0, "PKEY " }, { 1, "SL " }, { 0 } };

struct limits {
	struct short_text lifetime, mtu, rate;
};

/* opareport names the rate as InfiniBand does in text, and mostly as Omni-Path does in XML. */
static struct limits limits_of(const uint8_t *record, enum dialect rates)
{
	struct limits limits = { { "unspecified" }, { "unlimited" }, { "unlimited" } };

	if (FIELD(LIFETIME_SPECIFIED))
		snprintf(limits.lifetime.text, sizeof(limits.lifetime), "%u",
			 1U << FIELD(LIFETIME_INCREMENT));
	if (FIELD(MTU_SPECIFIED))
		snprintf(limits.mtu.text, sizeof(limits.mtu), "%u", opa_mtu_bytes(FIELD(MTU)));
	if (FIELD(RATE_SPECIFIED))
		limits.rate = rate_code_word(rates, FIELD(RATE));
	return limits;
}

static void print_settings(struct out *out, const uint8_t *record)
{
	static const struct flag_name options[] = {
		{ 0, "Security " }, { 1, "QoS " }, { 2, "FlowCtrlDisable" }, { 0 }
	};
	struct limits limits = limits_of(record, DIALECT_IB);

	out_printf(out, "  Select: 0x%x%s%s  PktLifeTimeMult: %s \n", FIELD(SELECT_FLAGS),
		   FIELD(SELECT_FLAGS) ? ": " : " ",
		   flags_word(selectors, FIELD(SELECT_FLAGS)).text, limits.lifetime.text);
	out_printf(out, "MaxMtu: %5s  MaxRate: %s   Options: 0x%02x%s %s\nQOS: ", limits.mtu.text,
		   limits.rate.text, FIELD(OPTIONS), FIELD(OPTIONS) ? ":" : "",
		   flags_word(options, FIELD(OPTIONS)).text);
	if (!(FIELD(OPTIONS) & VF_OPTION_QOS))
		out_str(out, "Disabled");
	else if (FIELD(PRIORITY) && !FIELD(BANDWIDTH_PERCENT))
		out_str(out, "HighPriority");
	else
		out_printf(out, "Bandwidth: %3u%%%s", FIELD(BANDWIDTH_PERCENT),
			   FIELD(PRIORITY) ? "  Priority: high" : "");
	out_printf(out, "  PreemptionRank: %u  HoQLife: %s", FIELD(PREEMPTION_RANK),
		   time_word(FIELD(HOQ_LIFE)).text);
}

static void put_settings(struct tree *tree, const uint8_t *record)
{
	static const struct flag_name options[] = {
		{ 0, "Security " }, { 1, "QoS " }, { 2, "FlowCtrlDisable " }, { 0 }
	};
	struct limits limits =
		limits_of(record, FIELD(RATE) == RATE_168G ? DIALECT_IB : DIALECT_OPA);

	tree_text(tree, "Select", flags_word(selectors, FIELD(SELECT_FLAGS)).text);
	tree_hex(tree, "Select_Hex", FIELD(SELECT_FLAGS), 2);
	tree_text(tree, "PktLifeTimeMult", limits.lifetime.text);
	tree_text(tree, "MaxMtu", limits.mtu.text);
	tree_text(tree, "MaxRate", limits.rate.text);
	tree_text(tree, "Options", flags_word(options, FIELD(OPTIONS)).text);
	tree_hex(tree, "Options_Hex", FIELD(OPTIONS), 2);
	tree_open(tree, "QOS");
	if (FIELD(OPTIONS) & VF_OPTION_QOS) {
		tree_uint(tree, "Bandwidth_Percent", FIELD(BANDWIDTH_PERCENT));
		tree_text(tree, "Priority", true_false_word(FIELD(PRIORITY)).text);
	}
	tree_close(tree);
	tree_uint(tree, "PreemptionRank", FIELD(PREEMPTION_RANK));
	tree_text(tree, "HoQLife", time_word(FIELD(HOQ_LIFE)).text);
	tree_uint(tree, "HoQLife_Int", FIELD(HOQ_LIFE));
}

/* Up to and with the key, on a line that stays open. */
static void open_fabric(struct printer *printer, unsigned index, const char *name, unsigned pkey)
{
	if (printer->tree) {
		tree_open(tree_repeat(printer->tree), "vFabric");
		tree_uint(printer->tree, "Index", index);
		tree_text(printer->tree, "Name", name);
		tree_hex(printer->tree, "PKey", pkey, 4);
		return;
	}
	out_printf(printer->out, "vFabric Index: %u   Name: ", index);
	out_text(printer->out, name);
	out_printf(printer->out, " \nPKey: 0x%x   ", pkey);
}

/* `record` is NULL for a bare partition. */
static void close_fabric(struct printer *printer, const struct partition *partition,
			 const uint8_t *record)
{
	size_t count =
		partition && printer->query->detail >= SHOWS_MEMBERS ? partition->members.count : 0;
	bool headed = false;

	if (!printer->tree)
		out_char(printer->out, '\n');
	for (size_t i = 0; i < count; i++) {
		port_id port = partition->members.items[i];

		if (record && !port_is_in_virtual_fabric(printer_fabric(printer), port, record))
			continue;
		if (!headed && !printer->tree)
			print_line(printer, 5, "NodeGUID          Port Type Name");
		headed = true;
		if (!selection_has_port(printer->query->focus, port))
			continue;
		if (printer->tree) {
			open_link_port(printer, port, 0);
			tree_close(printer->tree);
		} else {
			print_link_port(printer, 0, "", port, 0);
		}
	}
	close_section(printer, true);
}

static void show_record(struct printer *printer, const uint8_t *record,
			const struct partitions *partitions)
{
	bool with_settings = printer->query->detail >= SHOWS_SETTINGS;
	struct tree *tree = printer->tree;

	open_fabric(printer, FIELD(INDEX), text_word(record, VFINFO_NAME).text, FIELD(PKEY));
	if (tree) {
		tree_uint(tree, "SL", FIELD(SL));
		if (FIELD(MULTICAST_SL_SPECIFIED))
			tree_uint(tree, "MulticastSL", FIELD(MULTICAST_SL));
		if (with_settings)
			put_settings(tree, record);
	} else {
		out_printf(printer->out, "SL: %u", FIELD(SL));
		if (FIELD(MULTICAST_SL_SPECIFIED))
			out_printf(printer->out, " McastSL: %u", FIELD(MULTICAST_SL));
		if (with_settings)
			print_settings(printer->out, record);
	}
	close_fabric(printer, partitions_find(partitions, (uint16_t)FIELD(PKEY)), record);
}

static void show_partition(struct printer *printer, unsigned index,
			   const struct partition *partition)
{
	size_t limited = partition->members.count - partition->full_members;

	open_fabric(printer, index, partition_word(partition->pkey).text, partition->pkey);
	if (printer->tree) {
		tree_uint(printer->tree, "FullMembers", partition->full_members);
		tree_uint(printer->tree, "LimitedMembers", limited);
	} else {
		out_printf(printer->out, "Members: %zu full, %zu limited", partition->full_members,
			   limited);
	}
	close_fabric(printer, partition, NULL);
}

int show_virtual_fabrics(struct printer *printer, const struct report *report, struct error *err)
{
	const struct fabric *fabric = printer_fabric(printer);
	struct bytes records = fabric_record(fabric, FABRIC_VIRTUAL_FABRICS);
	bool is_opa = fabric->dialect == DIALECT_OPA;
	struct partitions partitions = partitions_of(fabric);
	size_t count = is_opa ? records.size / VFINFO_SIZE : partitions.all.count;

	(void)report, (void)err;
	show_focus_first(printer);
	if (printer->tree)
		tree_open(printer->tree, "vFabrics");
	else
		print_line(printer, 0, "vFabrics:");
	for (size_t i = 0; printer->query->detail && i < count; i++) {
		if (is_opa)
			show_record(printer, (const uint8_t *)records.data + i * VFINFO_SIZE,
				    &partitions);
		else
			show_partition(printer, (unsigned)i, &partitions.all.items[i]);
	}
	if (printer->tree)
		tree_uint(printer->tree, "Count", count);
	else
		print_line(printer, 0, "%zu VFs", count);
	end_report(printer);
	partitions_free(&partitions);
	return 0;
}
