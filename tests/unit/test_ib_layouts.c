/* InfiniBand's layouts against libibmad's, and what is made of the values in them. */
#include <infiniband/mad.h>

#include "../support/unit.h"
#include "fabscope/base/random.h"
#include "fabscope/mad/mad.h"
#include "fabscope/model/ib.h"

static const struct {
	unsigned place;
	enum MAD_FIELDS field;
} places[] = {
	{ IB_NODE_BASE_VERSION, IB_NODE_BASE_VERS_F },
	{ IB_NODE_CLASS_VERSION, IB_NODE_CLASS_VERS_F },
	{ IB_NODE_TYPE, IB_NODE_TYPE_F },
	{ IB_NODE_PORT_COUNT, IB_NODE_NPORTS_F },
	{ IB_NODE_SYSTEM_GUID, IB_NODE_SYSTEM_GUID_F },
	{ IB_NODE_GUID, IB_NODE_GUID_F },
	{ IB_NODE_PORT_GUID, IB_NODE_PORT_GUID_F },
	{ IB_NODE_PARTITION_CAP, IB_NODE_PARTITION_CAP_F },
	{ IB_NODE_DEVICE_ID, IB_NODE_DEVID_F },
	{ IB_NODE_REVISION, IB_NODE_REVISION_F },
	{ IB_NODE_LOCAL_PORT, IB_NODE_LOCAL_PORT_F },
	{ IB_NODE_VENDOR_ID, IB_NODE_VENDORID_F },
	{ IB_PORT_M_KEY, IB_PORT_MKEY_F },
	{ IB_PORT_GID_PREFIX, IB_PORT_GID_PREFIX_F },
	{ IB_PORT_LID, IB_PORT_LID_F },
	{ IB_PORT_SM_LID, IB_PORT_SMLID_F },
	{ IB_PORT_CAPABILITIES, IB_PORT_CAPMASK_F },
	{ IB_PORT_DIAG_CODE, IB_PORT_DIAG_F },
	{ IB_PORT_M_KEY_LEASE, IB_PORT_MKEY_LEASE_F },
	{ IB_PORT_LOCAL_PORT, IB_PORT_LOCAL_PORT_F },
	{ IB_PORT_WIDTH_ENABLED, IB_PORT_LINK_WIDTH_ENABLED_F },
	{ IB_PORT_WIDTH_SUPPORTED, IB_PORT_LINK_WIDTH_SUPPORTED_F },
	{ IB_PORT_WIDTH_ACTIVE, IB_PORT_LINK_WIDTH_ACTIVE_F },
	{ IB_PORT_SPEED_SUPPORTED, IB_PORT_LINK_SPEED_SUPPORTED_F },
	{ IB_PORT_STATE, IB_PORT_STATE_F },
	{ IB_PORT_PHYSICAL_STATE, IB_PORT_PHYS_STATE_F },
	{ IB_PORT_DOWN_DEFAULT_STATE, IB_PORT_LINK_DOWN_DEF_F },
	{ IB_PORT_M_KEY_PROTECTION, IB_PORT_MKEY_PROT_BITS_F },
	{ IB_PORT_LMC, IB_PORT_LMC_F },
	{ IB_PORT_SPEED_ACTIVE, IB_PORT_LINK_SPEED_ACTIVE_F },
	{ IB_PORT_SPEED_ENABLED, IB_PORT_LINK_SPEED_ENABLED_F },
	{ IB_PORT_NEIGHBOR_MTU, IB_PORT_NEIGHBOR_MTU_F },
	{ IB_PORT_SM_SL, IB_PORT_SMSL_F },
	{ IB_PORT_VL_CAP, IB_PORT_VL_CAP_F },
	{ IB_PORT_INIT_TYPE, IB_PORT_INIT_TYPE_F },
	{ IB_PORT_VL_HIGH_LIMIT, IB_PORT_VL_HIGH_LIMIT_F },
	{ IB_PORT_ARBITRATION_HIGH_CAP, IB_PORT_VL_ARBITRATION_HIGH_CAP_F },
	{ IB_PORT_ARBITRATION_LOW_CAP, IB_PORT_VL_ARBITRATION_LOW_CAP_F },
	{ IB_PORT_INIT_TYPE_REPLY, IB_PORT_INIT_TYPE_REPLY_F },
	{ IB_PORT_MTU_CAP, IB_PORT_MTU_CAP_F },
	{ IB_PORT_VL_STALL_COUNT, IB_PORT_VL_STALL_COUNT_F },
	{ IB_PORT_HOQ_LIFE, IB_PORT_HOQ_LIFE_F },
	{ IB_PORT_OPERATIONAL_VLS, IB_PORT_OPER_VLS_F },
	{ IB_PORT_ENFORCE_INBOUND, IB_PORT_PART_EN_INB_F },
	{ IB_PORT_ENFORCE_OUTBOUND, IB_PORT_PART_EN_OUTB_F },
	{ IB_PORT_FILTER_RAW_INBOUND, IB_PORT_FILTER_RAW_INB_F },
	{ IB_PORT_FILTER_RAW_OUTBOUND, IB_PORT_FILTER_RAW_OUTB_F },
	{ IB_PORT_M_KEY_VIOLATIONS, IB_PORT_MKEY_VIOL_F },
	{ IB_PORT_P_KEY_VIOLATIONS, IB_PORT_PKEY_VIOL_F },
	{ IB_PORT_Q_KEY_VIOLATIONS, IB_PORT_QKEY_VIOL_F },
	{ IB_PORT_GUID_CAP, IB_PORT_GUID_CAP_F },
	{ IB_PORT_CLIENT_REREGISTER, IB_PORT_CLIENT_REREG_F },
	{ IB_PORT_TRAP_SUPPRESSION, IB_PORT_MCAST_PKEY_SUPR_ENAB_F },
	{ IB_PORT_SUBNET_TIMEOUT, IB_PORT_SUBN_TIMEOUT_F },
	{ IB_PORT_RESPONSE_TIME, IB_PORT_RESP_TIME_VAL_F },
	{ IB_PORT_LOCAL_PHY_ERRORS, IB_PORT_LOCAL_PHYS_ERR_F },
	{ IB_PORT_OVERRUN_ERRORS, IB_PORT_OVERRUN_ERR_F },
	{ IB_PORT_MAX_CREDIT_HINT, IB_PORT_MAX_CREDIT_HINT_F },
	{ IB_PORT_ROUND_TRIP, IB_PORT_LINK_ROUND_TRIP_F },
	{ IB_PORT_CAPABILITIES2, IB_PORT_CAPMASK2_F },
	{ IB_PORT_SPEED_EXT_ACTIVE, IB_PORT_LINK_SPEED_EXT_ACTIVE_F },
	{ IB_PORT_SPEED_EXT_SUPPORTED, IB_PORT_LINK_SPEED_EXT_SUPPORTED_F },
	{ IB_PORT_SPEED_EXT_ENABLED, IB_PORT_LINK_SPEED_EXT_ENABLED_F },
	{ IB_SWITCH_LINEAR_CAP, IB_SW_LINEAR_FDB_CAP_F },
	{ IB_SWITCH_RANDOM_CAP, IB_SW_RANDOM_FDB_CAP_F },
	{ IB_SWITCH_MULTICAST_CAP, IB_SW_MCAST_FDB_CAP_F },
	{ IB_SWITCH_LINEAR_TOP, IB_SW_LINEAR_FDB_TOP_F },
	{ IB_SWITCH_DEFAULT_PORT, IB_SW_DEF_PORT_F },
	{ IB_SWITCH_MULTICAST_PRIMARY, IB_SW_DEF_MCAST_PRIM_F },
	{ IB_SWITCH_MULTICAST_NOT_PRIMARY, IB_SW_DEF_MCAST_NOT_PRIM_F },
	{ IB_SWITCH_LIFE_TIME, IB_SW_LIFE_TIME_F },
	{ IB_SWITCH_PORT_STATE_CHANGE, IB_SW_STATE_CHANGE_F },
	{ IB_SWITCH_OPTIMIZED_SL_TO_VL, IB_SW_OPT_SLTOVL_MAPPING_F },
	{ IB_SWITCH_LIDS_PER_PORT, IB_SW_LIDS_PER_PORT_F },
	{ IB_SWITCH_ENFORCEMENT_CAP, IB_SW_PARTITION_ENFORCE_CAP_F },
	{ IB_SWITCH_ENFORCE_INBOUND_CAP, IB_SW_PARTITION_ENF_INB_F },
	{ IB_SWITCH_ENFORCE_OUTBOUND_CAP, IB_SW_PARTITION_ENF_OUTB_F },
	{ IB_SWITCH_FILTER_INBOUND_CAP, IB_SW_FILTER_RAW_INB_F },
	{ IB_SWITCH_FILTER_OUTBOUND_CAP, IB_SW_FILTER_RAW_OUTB_F },
	{ IB_SWITCH_ENHANCED_PORT0, IB_SW_ENHANCED_PORT0_F },
	{ IB_SWITCH_MULTICAST_TOP, IB_SW_MCAST_FDB_TOP_F },
	{ IB_SM_GUID, IB_SMINFO_GUID_F },
	{ IB_SM_KEY, IB_SMINFO_KEY_F },
	{ IB_SM_ACTIVITY, IB_SMINFO_ACT_F },
	{ IB_SM_PRIORITY, IB_SMINFO_PRIO_F },
	{ IB_SM_STATE, IB_SMINFO_STATE_F },
	{ IB_VENDOR_STATE_CHANGE_ENABLE, IB_MLNX_EXT_PORT_STATE_CHG_ENABLE_F },
	{ IB_VENDOR_SPEED_SUPPORTED, IB_MLNX_EXT_PORT_LINK_SPEED_SUPPORTED_F },
	{ IB_VENDOR_SPEED_ENABLED, IB_MLNX_EXT_PORT_LINK_SPEED_ENABLED_F },
	{ IB_VENDOR_SPEED_ACTIVE, IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F },
	{ IB_EXTENDED_CAPABILITIES, IB_PORT_EXT_CAPMASK_F },
	{ IB_EXTENDED_FEC_MODE, IB_PORT_EXT_FEC_MODE_ACTIVE_F },
	{ CLASS_INFO_BASE_VERSION, IB_CPI_BASEVER_F },
	{ CLASS_INFO_CLASS_VERSION, IB_CPI_CLASSVER_F },
	{ CLASS_INFO_CAPABILITIES, IB_CPI_CAPMASK_F },
	{ CLASS_INFO_CAPABILITIES2, IB_CPI_CAPMASK2_F },
	{ CLASS_INFO_RESPONSE_TIME, IB_CPI_RESP_TIME_VALUE_F },
	{ MAD_BASE_VERSION, IB_MAD_BASEVER_F },
	{ MAD_CLASS, IB_MAD_MGMTCLASS_F },
	{ MAD_CLASS_VERSION, IB_MAD_CLASSVER_F },
	{ MAD_STATUS, IB_MAD_STATUS_F },
	{ MAD_TID, IB_MAD_TRID_F },
	{ MAD_ATTRIBUTE, IB_MAD_ATTRID_F },
	{ MAD_MODIFIER, IB_MAD_ATTRMOD_F },
	{ SMP_RETURNING, IB_DRSMP_DIRECTION_F },
	{ SMP_DIRECTED_STATUS, IB_DRSMP_STATUS_F },
	{ SMP_HOP_POINTER, IB_DRSMP_HOPPTR_F },
	{ SMP_HOP_COUNT, IB_DRSMP_HOPCNT_F },
	{ SMP_IB_DR_SLID, IB_DRSMP_DRSLID_F },
	{ SMP_IB_DR_DLID, IB_DRSMP_DRDLID_F },
	{ SMP_M_KEY, IB_MAD_MKEY_F },
	{ SA_SM_KEY, IB_SA_MKEY_F },
	{ SA_RECORD_WORDS, IB_SA_ATTROFFS_F },
	{ SA_COMPONENTS, IB_SA_COMPMASK_F },
	{ RMPP_VERSION, IB_SA_RMPP_VERS_F },
	{ RMPP_TYPE, IB_SA_RMPP_TYPE_F },
	{ RMPP_STATUS, IB_SA_RMPP_STATUS_F },
	{ RMPP_SEGMENT, IB_SA_RMPP_SEGNUM_F },
	{ RMPP_PAYLOAD_LENGTH, IB_SA_RMPP_LEN_F },
	{ IB_COUNTERS_PORT, IB_PC_PORT_SELECT_F },
};

static const struct {
	enum counter counter;
	enum MAD_FIELDS fields[IB_COUNTER_ATTRIBUTE_COUNT];
} counters[] = {
	{ COUNTER_SYMBOL_ERRORS, { IB_PC_ERR_SYM_F, IB_PC_EXT_ERR_SYM_F } },
	{ COUNTER_LINK_RECOVERIES, { IB_PC_LINK_RECOVERS_F, IB_PC_EXT_LINK_RECOVERS_F } },
	{ COUNTER_LINK_DOWNS, { IB_PC_LINK_DOWNED_F, IB_PC_EXT_LINK_DOWNED_F } },
	{ COUNTER_RCV_ERRORS, { IB_PC_ERR_RCV_F, IB_PC_EXT_ERR_RCV_F } },
	{ COUNTER_RCV_REMOTE_PHYSICAL, { IB_PC_ERR_PHYSRCV_F, IB_PC_EXT_ERR_PHYSRCV_F } },
	{ COUNTER_RCV_SWITCH_RELAY, { IB_PC_ERR_SWITCH_REL_F, IB_PC_EXT_ERR_SWITCH_REL_F } },
	{ COUNTER_XMIT_DISCARDS, { IB_PC_XMT_DISCARDS_F, IB_PC_EXT_XMT_DISCARDS_F } },
	{ COUNTER_XMIT_CONSTRAINT, { IB_PC_ERR_XMTCONSTR_F, IB_PC_EXT_ERR_XMTCONSTR_F } },
	{ COUNTER_RCV_CONSTRAINT, { IB_PC_ERR_RCVCONSTR_F, IB_PC_EXT_ERR_RCVCONSTR_F } },
	{ COUNTER_LOCAL_INTEGRITY, { IB_PC_ERR_LOCALINTEG_F, IB_PC_EXT_ERR_LOCALINTEG_F } },
	{ COUNTER_BUFFER_OVERRUNS, { IB_PC_ERR_EXCESS_OVR_F, IB_PC_EXT_ERR_EXCESS_OVR_F } },
	{ COUNTER_QP1_DROPPED, { [IB_COUNTERS_EXTENDED] = IB_PC_EXT_QP1_DROP_F } },
	{ COUNTER_VL15_DROPPED, { IB_PC_VL15_DROPPED_F, IB_PC_EXT_VL15_DROPPED_F } },
	{ COUNTER_XMIT_DATA, { IB_PC_XMT_BYTES_F, IB_PC_EXT_XMT_BYTES_F } },
	{ COUNTER_RCV_DATA, { IB_PC_RCV_BYTES_F, IB_PC_EXT_RCV_BYTES_F } },
	{ COUNTER_XMIT_PACKETS, { IB_PC_XMT_PKTS_F, IB_PC_EXT_XMT_PKTS_F } },
	{ COUNTER_RCV_PACKETS, { IB_PC_RCV_PKTS_F, IB_PC_EXT_RCV_PKTS_F } },
	{ COUNTER_XMIT_WAIT, { IB_PC_XMT_WAIT_F, IB_PC_EXT_XMT_WAIT_F } },
	{ COUNTER_UNICAST_XMIT_PACKETS, { [IB_COUNTERS_EXTENDED] = IB_PC_EXT_XMT_UPKTS_F } },
	{ COUNTER_UNICAST_RCV_PACKETS, { [IB_COUNTERS_EXTENDED] = IB_PC_EXT_RCV_UPKTS_F } },
	{ COUNTER_MULTICAST_XMIT_PACKETS, { [IB_COUNTERS_EXTENDED] = IB_PC_EXT_XMT_MPKTS_F } },
	{ COUNTER_MULTICAST_RCV_PACKETS, { [IB_COUNTERS_EXTENDED] = IB_PC_EXT_RCV_MPKTS_F } },
	{ COUNTER_FEC_CORRECTABLE,
	  { 0, 0, IB_PESC_FEC_CORR_BLOCK_CTR_LANE0_F, IB_PESC_PORT_FEC_CORR_BLOCK_CTR_F } },
	{ COUNTER_FEC_UNCORRECTABLE,
	  { 0, 0, IB_PESC_FEC_UNCORR_BLOCK_CTR_LANE0_F, IB_PESC_PORT_FEC_UNCORR_BLOCK_CTR_F } },
	{ COUNTER_FEC_CORRECTED_SYMBOLS,
	  { [IB_COUNTERS_RS] = IB_PESC_PORT_FEC_CORR_SYMBOL_CTR_F } },
};

static void assert_same_bits(unsigned place, enum MAD_FIELDS field)
{
	uint64_t words[MAD_IB_SIZE / 8], seed = field;

	for (int round = 0; round < 32; round++) {
		for (size_t i = 0; i < COUNT_OF(words); i++)
			words[i] = random_next(&seed);
		if (bits_get(words, place) != (bits_width(place) == 64
						       ? mad_get_field64(words, 0, field)
						       : mad_get_field(words, 0, field)))
			fail_msg("%s is not %u bits at %u", mad_field_name(field),
				 bits_width(place), bits_first(place));
	}
}

static void fields_are_where_libibmad_has_them(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT_OF(places); i++)
		assert_same_bits(places[i].place, places[i].field);
}

static void counters_are_where_libibmad_has_them(void **state)
{
	(void)state;
	for (unsigned attribute = 0; attribute < IB_COUNTER_ATTRIBUTE_COUNT; attribute++) {
		/* libibmad reads the narrow QP1Dropped from the next field; its own struct agrees
		 * with us. */
		uint64_t checked =
			attribute == IB_COUNTERS_BASIC ? COUNTER_BIT(COUNTER_QP1_DROPPED) : 0;

		for (size_t i = 0; i < COUNT_OF(counters); i++) {
			if (!counters[i].fields[attribute])
				continue;
			assert_same_bits(ib_counter_places[attribute][counters[i].counter].place,
					 counters[i].fields[attribute]);
			checked |= COUNTER_BIT(counters[i].counter);
		}
		assert_int_equal(checked, ib_counters_offered(attribute, UINT32_MAX));
	}
}

static void clearing_selects_just_the_counters_named(void **state)
{
	uint64_t both = COUNTER_BIT(COUNTER_LINK_DOWNS) | COUNTER_BIT(COUNTER_XMIT_WAIT);
	uint32_t basic[IB_COUNTERS_SIZE / 4] = { 0 }, extended[IB_COUNTERS_SIZE / 4] = { 0 };

	(void)state;
	ib_select_counters(basic, IB_COUNTERS_BASIC, both);
	assert_int_equal(mad_get_field(basic, 0, IB_PC_COUNTER_SELECT_F), 0x4);
	assert_int_equal(mad_get_field(basic, 0, IB_PC_COUNTER_SELECT2_F), 0x1);
	ib_select_counters(extended, IB_COUNTERS_EXTENDED, both);
	assert_int_equal(mad_get_field(extended, 0, IB_PC_EXT_COUNTER_SELECT_F), 0);
	assert_int_equal(mad_get_field(extended, 0, IB_PC_EXT_COUNTER_SELECT2_F), 0x1004);
}

static void a_wide_counter_replaces_a_saturated_one(void **state)
{
	uint32_t basic[IB_COUNTERS_SIZE / 4] = { 0 }, extended[IB_COUNTERS_SIZE / 4] = { 0 };
	struct reading reading = { 0 };

	(void)state;
	mad_set_field(basic, 0, IB_PC_XMT_BYTES_F, UINT32_MAX);
	mad_set_field(basic, 0, IB_PC_ERR_LOCALINTEG_F, 15);
	mad_set_field64(extended, 0, IB_PC_EXT_XMT_BYTES_F, UINT64_C(1) << 40);
	ib_decode_counters(&reading, IB_COUNTERS_BASIC, ib_counters_offered(IB_COUNTERS_BASIC, 0),
			   basic);
	assert_int_equal(reading.saturated,
			 COUNTER_BIT(COUNTER_XMIT_DATA) | COUNTER_BIT(COUNTER_LOCAL_INTEGRITY));
	assert_false(reading.present & COUNTER_BIT(COUNTER_XMIT_WAIT));
	ib_decode_counters(&reading, IB_COUNTERS_EXTENDED,
			   ib_counters_offered(IB_COUNTERS_EXTENDED, IB_COUNTS_EXTENDED), extended);
	assert_int_equal(reading.saturated, COUNTER_BIT(COUNTER_LOCAL_INTEGRITY));
	assert_int_equal(reading.values[COUNTER_XMIT_DATA], UINT64_C(1) << 40);
}

static void rates_are_named_from_the_fields_that_are_announced(void **state)
{
	static const struct {
		unsigned state, width, speed, extended, extended2, capabilities, capabilities2,
			vendor;
		const char *text;
	} cases[] = {
		{ 4, 1, 1, 0, 0, 0, 0, 0, "1x SDR" },
		{ 2, 4, 2, 0, 0, 0, 0, 0, "8x DDR" },
		{ 4, 8, 4, 0, 0, 0, 0, 0, "12x QDR" },
		{ 4, 2, 4, 0, 0, 0, 0, 1, "4x FDR10" },
		{ 4, 2, 4, 1, 0, 0x4000, 0, 1, "4x FDR" },
		{ 5, 2, 4, 2, 0, 0x4000, 0, 0, "4x EDR" },
		{ 4, 16, 4, 4, 0, 0x4000, 0, 0, "2x HDR" },
		{ 4, 2, 4, 8, 0, 0x4000, 0, 0, "4x NDR" },
		{ 4, 1, 4, 8, 1, 0xc000, 0x800, 0, "1x XDR" },
		{ 4, 2, 4, 0, 2, 0xc000, 0x800, 0, "4x 0x200" },
		{ 4, 2, 4, 2, 0, 0, 0, 0, "4x QDR" },
		{ 4, 2, 4, 8, 1, 0xc000, 0, 0, "4x NDR" },
		{ 1, 2, 4, 2, 0, 0x4000, 0, 0, "" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		uint32_t info[IB_PORT_INFO_SIZE / 4] = { 0 }, owner[IB_PORT_INFO_SIZE / 4] = { 0 };
		uint32_t vendor[IB_VENDOR_INFO_SIZE / 4] = { 0 };
		struct port port = { 0 };

		mad_set_field(info, 0, IB_PORT_STATE_F, cases[i].state);
		mad_set_field(info, 0, IB_PORT_LINK_WIDTH_ACTIVE_F, cases[i].width);
		mad_set_field(info, 0, IB_PORT_LINK_SPEED_ACTIVE_F, cases[i].speed);
		mad_set_field(info, 0, IB_PORT_LINK_SPEED_EXT_ACTIVE_F, cases[i].extended);
		((uint8_t *)info)[56] =
			(uint8_t)(cases[i].extended2 << 5); /* newer than libibmad 44 */
		mad_set_field(owner, 0, IB_PORT_CAPMASK_F, cases[i].capabilities);
		mad_set_field(owner, 0, IB_PORT_CAPMASK2_F, cases[i].capabilities2);
		mad_set_field(vendor, 0, IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F, cases[i].vendor);
		ib_decode_port(&port, (struct ib_port_source){ info, owner, vendor });
		assert_string_equal(rate_text(port.rate).text, cases[i].text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fields_are_where_libibmad_has_them),
		cmocka_unit_test(counters_are_where_libibmad_has_them),
		cmocka_unit_test(clearing_selects_just_the_counters_named),
		cmocka_unit_test(a_wide_counter_replaces_a_saturated_one),
		cmocka_unit_test(rates_are_named_from_the_fields_that_are_announced),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
