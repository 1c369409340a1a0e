/* PortInfo as XML and JSON. InfiniBand gets opareport's elements for the fields that it shares. */
#include "nodes.h"
#include "wire_words.h"

/* Which of -H and -P leave a field out. */
enum lifetime { HARDWARE, SETTING, PASSING };

struct field_row {
	const char *name;
	enum lifetime lifetime;
	unsigned opa, ib; /* places; 0 in a dialect that lacks the field */
	word_maker *word;
	const char *number_name; /* of a second element, with the value behind the word */
	unsigned hex_digits;	 /* 0 for decimal */
	unsigned factor;
	const char *remark;
	void (*own)(struct printer *printer, const struct port_facts *facts,
		    const struct field_row *row);
	enum rate_part part;
};

static void put_worded(struct tree *tree, const struct field_row *row, struct word word,
		       uint64_t value)
{
	tree_text(tree, row->name, word.text);
	if (row->number_name && row->hex_digits)
		tree_hex(tree, row->number_name, value, row->hex_digits);
	else if (row->number_name)
		tree_uint(tree, row->number_name, value);
}

static void put_value(struct printer *printer, const struct field_row *row, uint64_t value)
{
	if (row->word)
		put_worded(printer->tree, row, row->word(value), value);
	else if (row->hex_digits)
		tree_hex(printer->tree, row->name, value, row->hex_digits);
	else
		tree_uint(printer->tree, row->name, value * (row->factor ?: 1));
	if (row->remark)
		put_remark(printer, row->remark);
}

static void put_state(struct printer *printer, const struct port_facts *facts,
		      const struct field_row *row)
{
	put_value(printer, row, port_fact_state(facts));
}

static void put_init_reason(struct printer *printer, const struct port_facts *facts,
			    const struct field_row *row)
{
	if (port_fact_state(facts) == STATE_INIT)
		put_value(printer, row, bits_get(facts->opa, row->opa));
}

static void put_physical(struct printer *printer, const struct port_facts *facts,
			 const struct field_row *row)
{
	put_value(printer, row, facts->port->physical);
}

static void put_offline_reason(struct printer *printer, const struct port_facts *facts,
			       const struct field_row *row)
{
	if (has_offline_reason(facts))
		put_value(printer, row, bits_get(facts->opa, row->opa));
}

/* XML gives an end port's LID twice, which a JSON object cannot. */
static void put_lid(struct printer *printer, const struct port_facts *facts,
		    const struct field_row *row)
{
	if (facts->external ? facts->opa != NULL : printer->tree->syntax == TREE_XML)
		tree_text(printer->tree, row->name, lid_word(port_fact_lid(facts), false).text);
}

static void put_lmc(struct printer *printer, const struct port_facts *facts,
		    const struct field_row *row)
{
	if (facts->opa || !facts->external)
		put_value(printer, row, port_fact_lmc(facts));
}

static void put_manager_lid(struct printer *printer, const struct port_facts *facts,
			    const struct field_row *row)
{
	uint32_t lid = (uint32_t)port_fact(facts, row->opa, row->ib);

	tree_text(printer->tree, row->name, lid_word(lid, false).text);
}

static void put_max_lid(struct printer *printer, const struct port_facts *facts,
			const struct field_row *row)
{
	if (has_max_lid(facts))
		put_manager_lid(printer, facts, row);
}

/* `opa` is VL 0's place, and `factor` the bits from one VL's to the next. */
static void put_by_lane(struct printer *printer, const struct port_facts *facts,
			const struct field_row *row)
{
	tree_open(printer->tree, row->name);
	for (unsigned vl = 0; vl < OPA_VL_COUNT; vl++) {
		uint64_t value = bits_get(facts->opa, row->opa + BITS(vl * row->factor, 0));
		char name[] = { 'V', 'L', (char)('0' + (vl < 10 ? vl : vl / 10)),
				(char)(vl < 10 ? '\0' : '0' + vl % 10), '\0' };

		if (row->word == mtu_word)
			tree_uint(printer->tree, name, opa_mtu_bytes((unsigned)value));
		else if (row->word)
			tree_text(printer->tree, name, row->word(value).text);
		else
			tree_uint(printer->tree, name, value);
	}
	tree_close(printer->tree);
}

static void put_mtu(struct printer *printer, const struct port_facts *facts,
		    const struct field_row *row)
{
	put_value(printer, row, opa_mtu_bytes((unsigned)port_fact(facts, row->opa, row->ib)));
}

/* In XML, opareport keeps only the low byte of a set of widths. */
static void put_width_bits(struct printer *printer, const struct port_facts *facts,
			   const struct field_row *row)
{
	unsigned bits = bits_get(facts->opa, row->opa) & UINT8_MAX;

	put_worded(printer->tree, row, width_bits_word(bits), bits);
}

static void put_width(struct printer *printer, const struct port_facts *facts,
		      const struct field_row *row)
{
	struct worded_bits width = port_fact_width(facts, row->part);

	if (facts->opa && width.bits > UINT8_MAX)
		width = (struct worded_bits){ width_bits_word(width.bits & UINT8_MAX),
					      width.bits & UINT8_MAX };
	put_worded(printer->tree, row, width.word, width.bits);
}

static void put_speed(struct printer *printer, const struct port_facts *facts,
		      const struct field_row *row)
{
	struct worded_bits speed = port_fact_speed(facts, row->part);

	put_worded(printer->tree, row, speed.word, speed.bits);
}

static void put_address(struct printer *printer, const struct port_facts *facts,
			const struct field_row *row)
{
	tree_text(printer->tree, row->name, address_word(facts->opa, row->opa).text);
}

static void put_ib_lanes(struct printer *printer, const struct port_facts *facts,
			 const struct field_row *row)
{
	unsigned count = ib_vl_count((unsigned)bits_get(facts->ib, row->ib));

	put_worded(printer->tree, row, vl_count_word(count), count);
}

static void put_replay_depth(struct printer *printer, const struct port_facts *facts,
			     const struct field_row *row)
{
	put_value(printer, row, replay_depth(facts->opa, row->opa == OPA_PORT_REPLAY_WIRE_LOW));
}

#define WITH_INT(text, lifetime) text, lifetime, .number_name = text "_Int"
#define OPA(name) .opa = OPA_PORT_##name
#define IB(name) .ib = IB_PORT_##name
#define SHARED(name) OPA(name), IB(name)
#define HEX(digits) .hex_digits = (digits)
#define BY_LANE(first, stride) .opa = (first), .factor = (stride), .own = put_by_lane

/* A row with neither place needs no PortInfo. */
/* clang-format off */
static const struct field_row active_rate[] = {
	{ WITH_INT("LinkWidthActive", SETTING), .own = put_width },
	{ WITH_INT("LinkSpeedActive", SETTING), .own = put_speed },
};

static const struct field_row rows[] = {
	{ "LocalPort", HARDWARE, SHARED(LOCAL_PORT) },
	{ WITH_INT("PortState", SETTING), .word = state_word, .own = put_state },
	{ WITH_INT("InitReason", SETTING), OPA(INIT_REASON), .word = init_reason_word, .own = put_init_reason },
	{ WITH_INT("PortType", HARDWARE), OPA(TYPE), .word = port_type_word, HEX(1) },
	{ WITH_INT("PhysState", SETTING), .word = physical_word, .own = put_physical },
	{ "IsSMConfigurationStarted", SETTING, OPA(SM_CONFIGURATION_STARTED), .word = true_false_word },
	{ "NeighborNormal", SETTING, OPA(NEIGHBOR_NORMAL), .word = true_false_word },
	{ WITH_INT("OfflineDisabledReason", SETTING), OPA(OFFLINE_REASON), .word = offline_reason_word,
	  .own = put_offline_reason },
	{ "LID", PASSING, .own = put_lid },
	{ "LMC", SETTING, .own = put_lmc },
	{ "SubnetPrefix", SETTING, OPA(SUBNET_PREFIX), IB(GID_PREFIX), HEX(16) },
	{ "SMLID", PASSING, SHARED(SM_LID), .own = put_manager_lid },
	{ "SMSL", SETTING, SHARED(SM_SL) },
	{ WITH_INT("RespTimeout", SETTING), SHARED(RESPONSE_TIME), .word = time_word },
	{ WITH_INT("SubnetTimeout", SETTING), SHARED(SUBNET_TIMEOUT), .word = time_word },
	{ "M_KEY", SETTING, SHARED(M_KEY), HEX(16) },
	{ "Lease", SETTING, SHARED(M_KEY_LEASE), .remark = "seconds" },
	{ WITH_INT("Protect", SETTING), SHARED(M_KEY_PROTECTION), .word = protection_word },
	{ "MTUSupported", HARDWARE, SHARED(MTU_CAP), .own = put_mtu },
	{ "ActiveMTU", SETTING, BY_LANE(BITS_IN(128, 1, 7, 4), 4), .word = mtu_word },
	{ "MTUActive", SETTING, IB(NEIGHBOR_MTU), .own = put_mtu },
	{ "VLStall", SETTING, BY_LANE(BITS_IN(144, 1, 7, 5), 8) },
	{ "VLStallCount", SETTING, IB(VL_STALL_COUNT) },
	{ WITH_INT("LinkWidthActive", SETTING), .own = put_width, .part = RATE_ACTIVE },
	{ WITH_INT("LinkWidthSupported", HARDWARE), .own = put_width, .part = RATE_SUPPORTED },
	{ WITH_INT("LinkWidthEnabled", SETTING), .own = put_width, .part = RATE_ENABLED },
	{ WITH_INT("LinkWidthDnGradeTxActive", SETTING), OPA(DOWNGRADE_TX_ACTIVE), .own = put_width_bits },
	{ WITH_INT("LinkWidthDnGradeRxActive", SETTING), OPA(DOWNGRADE_RX_ACTIVE), .own = put_width_bits },
	{ WITH_INT("LinkWidthDnGradeSupported", HARDWARE), OPA(DOWNGRADE_SUPPORTED), .own = put_width_bits },
	{ WITH_INT("LinkWidthDnGradeEnabled", SETTING), OPA(DOWNGRADE_ENABLED), .own = put_width_bits },
	{ WITH_INT("LinkSpeedActive", SETTING), .own = put_speed, .part = RATE_ACTIVE },
	{ WITH_INT("LinkSpeedSupported", HARDWARE), .own = put_speed, .part = RATE_SUPPORTED },
	{ WITH_INT("LinkSpeedEnabled", SETTING), .own = put_speed, .part = RATE_ENABLED },
	{ "PortLinkModeActive", SETTING, OPA(LINK_MODE_ACTIVE), .word = link_mode_word },
	{ "PortLinkModeSupported", HARDWARE, OPA(LINK_MODE_SUPPORTED), .word = link_mode_word },
	{ "PortLinkModeEnabled", SETTING, OPA(LINK_MODE_ENABLED), .word = link_mode_word },
	{ WITH_INT("PortLTPCRCModeActive", SETTING), OPA(CRC_MODE_ACTIVE), .word = crc_mode_word },
	{ WITH_INT("PortLTPCRCModeSupported", HARDWARE), OPA(CRC_MODE_SUPPORTED), .word = crc_mode_word },
	{ WITH_INT("PortLTPCRCModeEnabled", SETTING), OPA(CRC_MODE_ENABLED), .word = crc_mode_word },
	{ "SM_TrapQP", HARDWARE, OPA(SM_TRAP_QP) },
	{ "SA_QP", HARDWARE, OPA(SA_QP) },
	{ "IPV6", HARDWARE, OPA(IPV6), .own = put_address },
	{ "IPV4", HARDWARE, OPA(IPV4), .own = put_address },
	{ WITH_INT("VLsActive", SETTING), OPA(OPERATIONAL_VLS), .word = vl_count_word },
	{ WITH_INT("VLsSupported", HARDWARE), OPA(VL_CAP), .word = vl_count_word },
	{ WITH_INT("VLsActive", SETTING), IB(OPERATIONAL_VLS), .own = put_ib_lanes },
	{ WITH_INT("VLsSupported", HARDWARE), IB(VL_CAP), .own = put_ib_lanes },
	{ "HOQLife", SETTING, BY_LANE(BITS_IN(144, 1, 4, 0), 8), .word = queue_life_word },
	{ "HOQLife_Int", SETTING, BY_LANE(BITS_IN(144, 1, 4, 0), 8) },
	{ WITH_INT("HOQLife", SETTING), IB(HOQ_LIFE), .word = queue_life_word },
	{ "VLArbHighCap", HARDWARE, OPA(VL_ARBITRATION_HIGH_CAP), IB(ARBITRATION_HIGH_CAP) },
	{ "VLArbLowCap", HARDWARE, OPA(VL_ARBITRATION_LOW_CAP), IB(ARBITRATION_LOW_CAP) },
	{ "VLArbHighLimit", SETTING, SHARED(VL_HIGH_LIMIT) },
	{ "VLArbPreemptLimit", SETTING, OPA(VL_PREEMPTING_LIMIT) },
	{ "VLFlowControlDisabledMask", HARDWARE, OPA(FLOW_CONTROL_DISABLED), HEX(8) },
	{ "NeighborModeMgmntAllowed", HARDWARE, OPA(MANAGEMENT_ALLOWED), .word = yes_no_word },
	{ "NeighborModeFWAuthenBypass", HARDWARE, OPA(NEIGHBOR_AUTH_BYPASSED), .word = yes_no_word },
	{ "NeighborModeNeighborNodeType", HARDWARE, OPA(NEIGHBOR_TYPE), .word = neighbor_type_word },
	{ "CapabilityMask", HARDWARE, SHARED(CAPABILITIES), HEX(8) },
	{ "Capability", HARDWARE, OPA(CAPABILITIES), .word = capabilities_word },
	{ "Capability", HARDWARE, IB(CAPABILITIES), .word = ib_capabilities_word },
	{ "CapabilityMask2", HARDWARE, IB(CAPABILITIES2), HEX(4) },
	{ "CapabilityMask3", HARDWARE, OPA(CAPABILITIES_3), HEX(4) },
	{ "Capability3", HARDWARE, OPA(CAPABILITIES_3), .word = capabilities3_word },
	{ "ViolationsM_Key", PASSING, SHARED(M_KEY_VIOLATIONS) },
	{ "ViolationsP_Key", PASSING, OPA(PKEY_VIOLATIONS), IB(P_KEY_VIOLATIONS) },
	{ "ViolationsQ_Key", PASSING, OPA(QKEY_VIOLATIONS), IB(Q_KEY_VIOLATIONS) },
	{ "ErrorLimitOverrun", SETTING, IB(OVERRUN_ERRORS) },
	{ "ErrorLimitLocalPhys", SETTING, IB(LOCAL_PHY_ERRORS) },
	{ "DiagCode", SETTING, SHARED(DIAG_CODE), HEX(4) },
	{ "OverallBufferSpace", HARDWARE, OPA(OVERALL_BUFFER_SPACE), HEX(4) },
	{ "LinkDownReason", PASSING, OPA(DOWN_REASON), HEX(2) },
	{ "NeighborLinkDownReason", PASSING, OPA(NEIGHBOR_DOWN_REASON), HEX(2) },
	{ "ActiveOptimize", SETTING, OPA(MODE_ACTIVE_OPTIMIZE), .word = on_off_word },
	{ "PassThrough", SETTING, OPA(MODE_PASS_THROUGH), .word = on_off_word },
	{ "VLMarker", SETTING, OPA(MODE_VL_MARKER), .word = on_off_word },
	{ "FlitCtrlInterleaveDistanceMax", HARDWARE, OPA(FLIT_DISTANCE_SUPPORTED) },
	{ "MaxNestLevelRxSupported", SETTING, OPA(NEST_LEVEL_RX_SUPPORTED) },
	{ "FlitControlInterleaveDistance", SETTING, OPA(FLIT_DISTANCE_ENABLED) },
	{ "SmallPktLimitMax", HARDWARE, OPA(MAX_SMALL_PACKET_LIMIT) },
	{ "SmallPktLimit", SETTING, OPA(SMALL_PACKET_LIMIT) },
	{ "PreemptionLimit", SETTING, OPA(PREEMPTION_LIMIT) },
	{ "MinInitial", SETTING, OPA(PREEMPT_MIN_INITIAL) },
	{ "MinTail", SETTING, OPA(PREEMPT_MIN_TAIL), .factor = 8 },
	{ "LargePktLimit", SETTING, OPA(LARGE_PACKET_LIMIT), .factor = 8 },
	{ "MaxLID", SETTING, OPA(MAX_LID), .own = put_max_lid },
	{ "PortErrorAction", SETTING, OPA(ERROR_ACTION), HEX(8) },
	{ "VL15Init", HARDWARE, OPA(VL15_INIT), HEX(4) },
	{ "CreditAck", HARDWARE, OPA(CREDIT_ACK), HEX(2) },
	{ "BufferAlloc", HARDWARE, OPA(BUFFER_ALLOC), HEX(2) },
	{ "ReplayDepthBuffer", HARDWARE, OPA(REPLAY_BUFFER_LOW), HEX(4), .own = put_replay_depth },
	{ "ReplayDepthWire", PASSING, OPA(REPLAY_WIRE_LOW), HEX(4), .own = put_replay_depth },
	{ "VL15CreditRate", SETTING, OPA(VL15_CREDIT_RATE), HEX(2) },
	{ WITH_INT("P_KeyEnforcementInbound", SETTING), OPA(PKEY_ENFORCE_IN), IB(ENFORCE_INBOUND),
	  .word = on_off_word },
	{ WITH_INT("P_KeyEnforcementOutbound", SETTING), OPA(PKEY_ENFORCE_OUT), IB(ENFORCE_OUTBOUND),
	  .word = on_off_word },
};
/* clang-format on */

static void put_rows(struct printer *printer, port_id port, const struct field_row *row,
		     size_t count)
{
	const struct report_options *options = printer->options;
	enum lifetime last = options->hardware ? HARDWARE : options->persistent ? SETTING : PASSING;
	struct port_facts facts = port_facts_of(printer_fabric(printer), port);

	for (; count--; row++) {
		bool there = (row->opa && facts.opa) || (row->ib && facts.ib);

		if (row->lifetime > last || (!there && (row->opa || row->ib)))
			continue;
		if (row->own)
			row->own(printer, &facts, row);
		else
			put_value(printer, row, port_fact(&facts, row->opa, row->ib));
	}
}

void put_port_info(struct printer *printer, port_id port)
{
	put_rows(printer, port, rows, COUNT_OF(rows));
}

void put_active_rate(struct printer *printer, port_id port)
{
	put_rows(printer, port, active_rate, COUNT_OF(active_rate));
}
