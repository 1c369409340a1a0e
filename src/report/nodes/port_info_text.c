/* PortInfo as text. InfiniBand gets opareport's lines for the fields that it shares. */
#include <stdio.h>

#include "nodes.h"
#include "wire_words.h"

enum { FLIT_BYTES = 8, MTUS_A_LINE = 8, LIVES_A_LINE = 5 };

struct block {
	struct printer *printer;
	unsigned indent;
	struct port_facts facts;
	bool persistent, hardware;
};

#define LINE(...) print_line(block->printer, block->indent, __VA_ARGS__)
#define OPA(name) ((unsigned)bits_get(block->facts.opa, OPA_PORT_##name))
#define IB(name) ((unsigned)bits_get(block->facts.ib, IB_PORT_##name))
#define EITHER(opa, ib) ((unsigned)port_fact(&block->facts, OPA_PORT_##opa, IB_PORT_##ib))
#define SHARED(name) EITHER(name, name)

static struct word state_with_reason(const struct block *block)
{
	unsigned state = port_fact_state(&block->facts);
	struct word word = state_word(state), reason = { "" };

	if (block->facts.opa && state == STATE_INIT && OPA(INIT_REASON))
		reason = init_reason_word(OPA(INIT_REASON));
	if (block->facts.opa && state == STATE_DOWN && !block->persistent &&
	    (OPA(DOWN_REASON) || OPA(NEIGHBOR_DOWN_REASON)))
		reason = down_reason_word(OPA(DOWN_REASON) ?: OPA(NEIGHBOR_DOWN_REASON));
	if (*reason.text)
		snprintf(word.text, sizeof(word.text), "%-6s (%-13s)", state_word(state).text,
			 reason.text);
	return word;
}

static void print_state(const struct block *block)
{
	const struct port_facts *facts = &block->facts;
	unsigned local = facts->opa || facts->ib ? SHARED(LOCAL_PORT) : facts->port->number;

	if (block->hardware)
		LINE("LocalPort: %-3u PortState: xxxxxx           PhysState: xxxxxxxx", local);
	else
		LINE("LocalPort: %-3u PortState: %-22s PhysState: %-8s", local,
		     state_with_reason(block).text, physical_word(facts->port->physical).text);
	if (!facts->opa)
		return;
	if (!block->hardware && has_offline_reason(facts))
		LINE("OfflineDisabledReason: %-14s", offline_reason_word(OPA(OFFLINE_REASON)).text);
	if (block->hardware)
		LINE("NeighborNormal: x");
	else
		LINE("IsSMConfigurationStarted: %-5s NeighborNormal: %-5s",
		     true_false_word(OPA(SM_CONFIGURATION_STARTED)).text,
		     true_false_word(OPA(NEIGHBOR_NORMAL)).text);
	LINE("PortType: %s", port_type_word(OPA(TYPE)).text);
	LINE("BundleNextPort: %-3u         BundleLane: %-3u", OPA(BUNDLE_NEXT_PORT),
	     OPA(BUNDLE_LANE));
}

static void print_address(const struct block *block)
{
	const struct port_facts *facts = &block->facts;
	uint64_t prefix = facts->opa || facts->ib
				  ? port_fact(facts, OPA_PORT_SUBNET_PREFIX, IB_PORT_GID_PREFIX)
				  : printer_fabric(block->printer)->subnet_prefix;

	if (block->hardware)
		LINE("LID:    xxxxxxxxxx              LMC: x               Subnet: xxxxxxxxxxxxxxxxxx");
	else
		LINE("LID:    %s              LMC: %u               Subnet: 0x%016" PRIx64,
		     lid_word(port_fact_lid(facts), block->persistent).text, port_fact_lmc(facts),
		     prefix);
}

static void print_management(const struct block *block)
{
	if (block->hardware) {
		LINE("SMLID:  xxxxxxxxxx   SMSL: xx   RespTimeout: xxxxxxx  SubnetTimeout: xxxxxxx");
		LINE("M_KEY:  xxxxxxxxxxxxxxxxxx  Lease: xxxxxxx          Protect: xxxxxxxx");
	} else {
		LINE("SMLID:  %s   SMSL: %2u   RespTimeout: %s  SubnetTimeout: %s",
		     lid_word(SHARED(SM_LID), block->persistent).text, SHARED(SM_SL),
		     time_word(SHARED(RESPONSE_TIME)).text, time_word(SHARED(SUBNET_TIMEOUT)).text);
		LINE("M_KEY:  0x%016" PRIx64 "  Lease: %5u s          Protect: %s",
		     port_fact(&block->facts, OPA_PORT_M_KEY, IB_PORT_M_KEY), SHARED(M_KEY_LEASE),
		     protection_word(SHARED(M_KEY_PROTECTION)).text);
	}
	LINE("MTU  Supported: (0x%x) %s bytes", SHARED(MTU_CAP), mtu_word(SHARED(MTU_CAP)).text);
}

static void print_mtus(const struct block *block)
{
	const void *info = block->facts.opa;
	struct out *out = block->printer->out;

	out_spaces(out, block->indent);
	out_str(out, "VLStallCount (per VL): ");
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++)
		out_uint(out, bits_get(info, opa_port_vl_stall(vl)), 2);
	out_char(out, '\n');
	LINE("MTU  Active by VL:");
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++) {
		out_spaces(out, vl % MTUS_A_LINE ? 1 : block->indent);
		out_bytes(out, (char[]){ (char)('0' + vl / 10), (char)('0' + vl % 10), ':' }, 3);
		out_uint(out, opa_mtu_bytes((unsigned)bits_get(info, opa_port_vl_mtu(vl))), 5);
		if (vl % MTUS_A_LINE == MTUS_A_LINE - 1)
			out_char(out, '\n');
	}
}

static void print_widths(const struct block *block)
{
	const struct port_facts *facts = &block->facts;
	struct word supported = port_fact_width(facts, RATE_SUPPORTED).word;

	if (block->hardware)
		LINE("LinkWidth: Active:    xxxx  Supported:    %7s  Enabled:    xxxxxxx",
		     supported.text);
	else
		LINE("LinkWidth: Active:    %4s  Supported:    %7s  Enabled:    %7s",
		     port_fact_width(facts, RATE_ACTIVE).word.text, supported.text,
		     port_fact_width(facts, RATE_ENABLED).word.text);
}

static void print_link_modes(const struct block *block)
{
	struct word widths = width_bits_word(OPA(DOWNGRADE_SUPPORTED));
	struct word modes = link_mode_word(OPA(LINK_MODE_SUPPORTED));
	struct word checks = crc_mode_word(OPA(CRC_MODE_SUPPORTED));

	if (block->hardware) {
		LINE("LinkWidthDnGrade: Active: Tx: xx Rx: xx Supported:    %7s  Enabled:    xxxxxxx",
		     widths.text);
		LINE("PortLinkMode: Active: xxxx Supported: %-16s Enabled: xxxx", modes.text);
		LINE("PortLTPCRCMode: Act: xxxx Sup: %-21s En: xxxx", checks.text);
		return;
	}
	LINE("LinkWidthDnGrade: ActiveTx: %2.2s Rx: %2.2s Supported:    %7s  Enabled:    %7s",
	     width_bits_word(OPA(DOWNGRADE_TX_ACTIVE)).text,
	     width_bits_word(OPA(DOWNGRADE_RX_ACTIVE)).text, widths.text,
	     width_bits_word(OPA(DOWNGRADE_ENABLED)).text);
	LINE("PortLinkMode: Active: %-8s Supported: %-16s Enabled: %-8s",
	     link_mode_word(OPA(LINK_MODE_ACTIVE)).text, modes.text,
	     link_mode_word(OPA(LINK_MODE_ENABLED)).text);
	LINE("PortLTPCRCMode: Act: %-6s Sup: %-21s En: %-21s",
	     crc_mode_word(OPA(CRC_MODE_ACTIVE)).text, checks.text,
	     crc_mode_word(OPA(CRC_MODE_ENABLED)).text);
}

static void print_speeds(const struct block *block)
{
	const struct port_facts *facts = &block->facts;
	struct word supported = port_fact_speed(facts, RATE_SUPPORTED).word;

	if (block->hardware)
		LINE("LinkSpeed: Active: xxxxxxx  Supported: %10s  Enabled: xxxxxxxxxx",
		     supported.text);
	else
		LINE("LinkSpeed: Active: %7s  Supported: %10s  Enabled: %10s",
		     port_fact_speed(facts, RATE_ACTIVE).word.text, supported.text,
		     port_fact_speed(facts, RATE_ENABLED).word.text);
}

static void print_queue_lives(const struct block *block)
{
	struct out *out = block->printer->out;

	print_line(block->printer, block->indent + 4, "HOQLife (Per VL):");
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++) {
		out_spaces(out, vl % LIVES_A_LINE ? 0 : block->indent + 4);
		out_str(out, "VL");
		out_uint(out, vl, 2);
		out_str(out, ": ");
		out_hex(out, bits_get(block->facts.opa, opa_port_vl_hoq_life(vl)), 1);
		out_str(out, vl % LIVES_A_LINE == LIVES_A_LINE - 1 ? " \n" : " ");
	}
	out_str(out, "\n\n");
}

static void print_lanes(const struct block *block)
{
	word_maker *count_word = block->facts.opa ? vl_count_word : ib_vl_count_word;
	struct word supported = count_word(SHARED(VL_CAP));
	unsigned high = EITHER(VL_ARBITRATION_HIGH_CAP, ARBITRATION_HIGH_CAP);
	unsigned low = EITHER(VL_ARBITRATION_LOW_CAP, ARBITRATION_LOW_CAP);
	bool is_opa = block->facts.opa;

	if (block->hardware) {
		LINE("VLs:       Active:    xxxx  Supported: %10s  HOQLife: xxxxxxxxx",
		     supported.text);
		LINE("VL Arb Cap:  High: %7u        Low: %10u  HiLimit: xxxx%s", high, low,
		     is_opa ? " PreemptLimit xxxx" : "");
	} else if (is_opa) {
		LINE("VLs:       Active: %7s  Supported: %10s  ",
		     count_word(OPA(OPERATIONAL_VLS)).text, supported.text);
		print_queue_lives(block);
		LINE("VL Arb Cap:  High: %7u        Low: %10u  HiLimit: %4u PreemptLimit %4u", high,
		     low, OPA(VL_HIGH_LIMIT), OPA(VL_PREEMPTING_LIMIT));
	} else {
		LINE("VLs:       Active: %7s  Supported: %10s  HOQLife: %s",
		     count_word(IB(OPERATIONAL_VLS)).text, supported.text,
		     queue_life_word(IB(HOQ_LIFE)).text);
		LINE("VL Arb Cap:  High: %7u        Low: %10u  HiLimit: %4u", high, low,
		     IB(VL_HIGH_LIMIT));
	}
}

static void print_capabilities(const struct block *block)
{
	LINE("VLFlowControlDisabledMask: 0x%08x", OPA(FLOW_CONTROL_DISABLED));
	LINE("NeighborMode  MgmtAllowed: %3s  FwAuthenBypass: %3s  NeighborNodeType: %s",
	     yes_no_word(OPA(MANAGEMENT_ALLOWED)).text,
	     on_off_word(OPA(NEIGHBOR_AUTH_BYPASSED)).text,
	     neighbor_type_word(OPA(NEIGHBOR_TYPE)).text);
	LINE("Capability 0x%08x: %s", OPA(CAPABILITIES), capabilities_word(OPA(CAPABILITIES)).text);
	LINE("Capability3 0x%04x: %s", OPA(CAPABILITIES_3),
	     capabilities3_word(OPA(CAPABILITIES_3)).text);
}

static void print_violations(const struct block *block)
{
	if (block->persistent)
		LINE("Violations: M_Key: xxxxx P_Key: xxxxx Q_Key: xxxxx");
	else
		LINE("Violations: M_Key: %5u P_Key: %5u Q_Key: %5u", SHARED(M_KEY_VIOLATIONS),
		     EITHER(PKEY_VIOLATIONS, P_KEY_VIOLATIONS),
		     EITHER(QKEY_VIOLATIONS, Q_KEY_VIOLATIONS));
}

static void print_flit_hardware(const struct block *block)
{
	LINE("PortMode ActiveOptimize xxxxx PassThrough: xxxxx VLMarker: xxxxx");
	print_line(block->printer, block->indent - 4,
		   "FlitCtrlInterleave Distance Max: %2u Enabled: xxxxx",
		   OPA(FLIT_DISTANCE_SUPPORTED));
	LINE("MaxNestLevelTxEnabled: xxxx MaxNestLevelRxSupported: %u",
	     OPA(NEST_LEVEL_RX_SUPPORTED));
	LINE("SmallPktLimit: xxxx MaxSmallPktLimit: 0x%02x PreemptionLimit: xxxx",
	     OPA(MAX_SMALL_PACKET_LIMIT));
	LINE("BufferUnits: VL15Init 0x%04x; VL15CreditRate xxxxxx; CreditAck 0x%x; BufferAlloc 0x%x",
	     OPA(VL15_INIT), OPA(CREDIT_ACK), OPA(BUFFER_ALLOC));
}

static void print_flit_settings(const struct block *block)
{
	LINE("PortMode ActiveOptimize: %3s PassThrough: %3s VLMarker: %3s",
	     on_off_word(OPA(MODE_ACTIVE_OPTIMIZE)).text, on_off_word(OPA(MODE_PASS_THROUGH)).text,
	     on_off_word(OPA(MODE_VL_MARKER)).text);
	LINE("FlitCtrlInterleave Distance Max: %2u Enabled: %2u", OPA(FLIT_DISTANCE_SUPPORTED),
	     OPA(FLIT_DISTANCE_ENABLED));
	LINE("MaxNestLevelTxEnabled: %u MaxNestLevelRxSupported: %u", OPA(NEST_LEVEL_TX_ENABLED),
	     OPA(NEST_LEVEL_RX_SUPPORTED));
	LINE("SmallPktLimit: 0x%02x MaxSmallPktLimit: 0x%02x PreemptionLimit: 0x%02x",
	     OPA(SMALL_PACKET_LIMIT), OPA(MAX_SMALL_PACKET_LIMIT), OPA(PREEMPTION_LIMIT));
	LINE("FlitCtrlPreemption MinInital: %u MinTail: %u LargePktLim: 0x%02x",
	     OPA(PREEMPT_MIN_INITIAL) * FLIT_BYTES, OPA(PREEMPT_MIN_TAIL) * FLIT_BYTES,
	     OPA(LARGE_PACKET_LIMIT));
	if (has_max_lid(&block->facts))
		LINE("MaxLID: %u", OPA(MAX_LID));
	LINE("BufferUnits: VL15Init 0x%04x; VL15CreditRate 0x%02x; CreditAck 0x%x; BufferAlloc 0x%x",
	     OPA(VL15_INIT), OPA(VL15_CREDIT_RATE), OPA(CREDIT_ACK), OPA(BUFFER_ALLOC));
	LINE("PortErrorActions: 0x%x: %s", OPA(ERROR_ACTION),
	     error_actions_word(OPA(ERROR_ACTION)).text);
}

static void print_flits(const struct block *block)
{
	const void *info = block->facts.opa;

	(block->hardware ? print_flit_hardware : print_flit_settings)(block);
	if (block->persistent)
		LINE("ReplayDepth Buffer 0x%02x; Wire xxxx", replay_depth(info, false));
	else
		LINE("ReplayDepth Buffer 0x%02x; Wire 0x%02x", replay_depth(info, false),
		     replay_depth(info, true));
}

static void print_last_lines(const struct block *block)
{
	if (block->hardware)
		LINE("DiagCode: xxxxxx");
	else
		LINE("DiagCode: 0x%04x", SHARED(DIAG_CODE));
	if (block->facts.opa)
		LINE("OverallBufferSpace: 0x%04x", OPA(OVERALL_BUFFER_SPACE));
	if (block->hardware)
		LINE("P_Key Enforcement: In: xxx Out: xxx");
	else
		LINE("P_Key Enforcement: In: %3s Out: %3s",
		     on_off_word(EITHER(PKEY_ENFORCE_IN, ENFORCE_INBOUND)).text,
		     on_off_word(EITHER(PKEY_ENFORCE_OUT, ENFORCE_OUTBOUND)).text);
}

static void print_opa(const struct block *block)
{
	print_address(block);
	print_management(block);
	if (!block->hardware)
		print_mtus(block);
	print_widths(block);
	print_link_modes(block);
	print_speeds(block);
	LINE("SM_TrapQP: 0x%x  SA_QP: 0x%x IPAddr Prim/Sec: %s / %s", OPA(SM_TRAP_QP), OPA(SA_QP),
	     address_word(block->facts.opa, OPA_PORT_IPV6).text,
	     address_word(block->facts.opa, OPA_PORT_IPV4).text);
	print_lanes(block);
	print_capabilities(block);
	print_violations(block);
	print_flits(block);
	print_last_lines(block);
}

static void print_ib(const struct block *block)
{
	print_management(block);
	if (!block->hardware)
		LINE("MTU  Active: %s bytes  VLStallCount: %u", mtu_word(IB(NEIGHBOR_MTU)).text,
		     IB(VL_STALL_COUNT));
	print_widths(block);
	print_speeds(block);
	print_lanes(block);
	LINE("Capability 0x%08x: %s", IB(CAPABILITIES),
	     ib_capabilities_word(IB(CAPABILITIES)).text);
	print_violations(block);
	if (!block->hardware)
		LINE("ErrorLimits: Overrun: %2u LocalPhys: %2u", IB(OVERRUN_ERRORS),
		     IB(LOCAL_PHY_ERRORS));
	print_last_lines(block);
}

void print_port_info(struct printer *printer, unsigned indent, port_id port)
{
	struct block block = { printer, indent, port_facts_of(printer_fabric(printer), port),
			       printer->options->persistent, printer->options->hardware };

	print_state(&block);
	if (block.facts.opa) {
		print_opa(&block);
		return;
	}
	if (!block.facts.external)
		print_address(&block);
	if (block.facts.ib) {
		print_ib(&block);
		return;
	}
	print_widths(&block);
	print_speeds(&block);
}
