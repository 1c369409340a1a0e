/* SwitchInfo, within a node. */
#include "nodes.h"
#include "wire_words.h"

/* What opareport calls U1 and U2 are whole bytes of flags. */
enum { OPA_SWITCH_U1 = BYTES(67, 1), IB_SWITCH_U1 = BYTES(11, 1), IB_SWITCH_U2 = BYTES(16, 1) };

struct switch_facts {
	const void *info;
	bool is_opa, hidden; /* by -P */
	uint32_t lid;
};

#define FIELD(name) ((unsigned)bits_get(facts->info, OPA_SWITCH_##name))
#define EITHER(opa, ib)                                                                            \
	((unsigned)bits_get(facts->info, facts->is_opa ? (unsigned)OPA_SWITCH_##opa                \
						       : (unsigned)IB_SWITCH_##ib))
#define SHARED(name) EITHER(name, name)

static const char *port_0_word(const struct switch_facts *facts)
{
	return EITHER(ENHANCED_PORT_0, ENHANCED_PORT0) ? "E0 " : "";
}

static void print_tables(struct printer *printer, unsigned indent, const struct switch_facts *facts)
{
	if (facts->hidden) {
		print_line(
			printer, indent,
			"LID: xxxxxxxxxx LinearFDBCap: %5u LinearFDBTop: xxxxxxxxxx MCFDBCap: %5u",
			SHARED(LINEAR_CAP), SHARED(MULTICAST_CAP));
		print_line(printer, indent,
			   "PartEnfCap: %5u U1: 0x%02x PortStateChange: x  SwitchLifeTime x",
			   EITHER(PARTITION_CAP, ENFORCEMENT_CAP), SHARED(U1));
	} else {
		print_line(printer, indent,
			   "LID: %s LinearFDBCap: %5u LinearFDBTop: 0x%08x MCFDBCap: %5u",
			   lid_word(facts->lid, false).text, SHARED(LINEAR_CAP), SHARED(LINEAR_TOP),
			   SHARED(MULTICAST_CAP));
		print_line(printer, indent,
			   "PartEnfCap: %5u U1: 0x%02x PortStateChange: %u  SwitchLifeTime %2u",
			   EITHER(PARTITION_CAP, ENFORCEMENT_CAP), SHARED(U1),
			   SHARED(PORT_STATE_CHANGE), EITHER(LIFETIME, LIFE_TIME));
	}
	print_line(printer, indent, "U2: 0x%02x: %s", EITHER(FLAGS, U2), port_0_word(facts));
}

static void print_routing(struct printer *printer, unsigned indent,
			  const struct switch_facts *facts)
{
	static const struct flag_name capabilities[] = { { 2, "ARC " }, { 0, "AR " }, { 0 } };
	unsigned algorithm = FIELD(ADAPTIVE_ALGORITHM);

	if (facts->hidden)
		print_line(printer, indent, "AR: xxxxxx: x");
	else
		print_line(printer, indent, "AR: 0x%04x: %s%s%s %sF%u T%u", FIELD(ADAPTIVE),
			   FIELD(ADAPTIVE_ON) ? "On " : "", FIELD(ADAPTIVE_PAUSED) ? "Pause " : "",
			   !algorithm	    ? "Random"
			   : algorithm == 2 ? "RGreedy"
					    : "Greedy",
			   FIELD(ADAPTIVE_LOST_ONLY) ? "LostOnly " : "", FIELD(ADAPTIVE_FREQUENCY),
			   FIELD(ADAPTIVE_THRESHOLD));
	print_line(printer, indent, "CapabilityMask: 0x%04x: %s", FIELD(CAPABILITIES),
		   flags_word(capabilities, FIELD(CAPABILITIES)).text);
	if (facts->hidden)
		print_line(printer, indent, "Routing Mode: Supported: 0x%x Enabled x",
			   FIELD(ROUTING_SUPPORTED));
	else
		print_line(printer, indent, "Routing Mode: Supported: 0x%x Enabled 0x%x",
			   FIELD(ROUTING_SUPPORTED), FIELD(ROUTING_ENABLED));
	print_line(printer, indent, "IPAddrIPV6:  %s IPAddrIPV4: %s",
		   address_word(facts->info, OPA_SWITCH_IPV6).text,
		   address_word(facts->info, OPA_SWITCH_IPV4).text);
}

static void put_adaptive_routing(struct tree *tree, const struct switch_facts *facts)
{
	tree_hex(tree, "AdaptiveRouting", FIELD(ADAPTIVE) & UINT8_MAX, 2);
	tree_uint(tree, "LostRoutesOnly", FIELD(ADAPTIVE_LOST_ONLY));
	tree_uint(tree, "Pause", FIELD(ADAPTIVE_PAUSED));
	tree_uint(tree, "Enable", FIELD(ADAPTIVE_ON));
	tree_uint(tree, "Algorithm", FIELD(ADAPTIVE_ALGORITHM));
	tree_uint(tree, "Frequency", FIELD(ADAPTIVE_FREQUENCY));
	tree_uint(tree, "Threshold", FIELD(ADAPTIVE_THRESHOLD));
}

static void put_switch_info(struct tree *tree, const struct switch_facts *facts)
{
	tree_uint(tree, "LinearFDBCap", SHARED(LINEAR_CAP));
	tree_uint(tree, "MulticastFDBCap", SHARED(MULTICAST_CAP));
	if (!facts->hidden)
		tree_uint(tree, "LinearFDBTop", SHARED(LINEAR_TOP));
	if (facts->is_opa) {
		tree_text(tree, "IPAddrIPV6", address_word(facts->info, OPA_SWITCH_IPV6).text);
		tree_text(tree, "IPAddrIPV4", address_word(facts->info, OPA_SWITCH_IPV4).text);
	}
	tree_hex(tree, "U1", SHARED(U1), 2);
	if (!facts->hidden) {
		tree_uint(tree, "PortStateChange", SHARED(PORT_STATE_CHANGE));
		tree_uint(tree, "SwitchLifeTime", EITHER(LIFETIME, LIFE_TIME));
	}
	tree_uint(tree, "PartitionEnforcementCap", EITHER(PARTITION_CAP, ENFORCEMENT_CAP));
	if (facts->is_opa)
		tree_hex(tree, "RoutingModeSupported", FIELD(ROUTING_SUPPORTED), 2);
	if (facts->is_opa && !facts->hidden)
		tree_hex(tree, "RoutingModeEnabled", FIELD(ROUTING_ENABLED), 2);
	tree_hex(tree, "U2", EITHER(FLAGS, U2), 2);
	tree_text(tree, "Capability", port_0_word(facts));
	if (!facts->is_opa)
		return;
	if (!facts->hidden)
		put_adaptive_routing(tree, facts);
	if (!FIELD(CAPABILITIES))
		return;
	tree_hex(tree, "StlCapabilityMask", FIELD(CAPABILITIES), 4);
	tree_text(tree, "StlCapability", FIELD(HAS_ADAPTIVE) ? "AR " : "");
}

void show_switch_info(struct printer *printer, unsigned indent, node_id id)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct node *node = fabric_node(fabric, id);
	struct switch_facts facts = { fabric_node_record(fabric, id, NODE_SWITCH_INFO).data,
				      fabric->dialect == DIALECT_OPA, printer->options->persistent,
				      0 };

	if (node->type != NODE_SWITCH)
		return;
	facts.lid = fabric_port(fabric, node->first_port)->lid;
	if (printer->tree) {
		if (!facts.hidden)
			tree_text(printer->tree, "LID", lid_word(facts.lid, false).text);
		if (facts.info)
			put_switch_info(printer->tree, &facts);
	} else if (facts.info) {
		print_tables(printer, indent, &facts);
		if (facts.is_opa)
			print_routing(printer, indent, &facts);
	} else {
		print_line(printer, indent, "LID: %s", lid_word(facts.lid, facts.hidden).text);
	}
}
