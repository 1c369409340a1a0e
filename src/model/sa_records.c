#include "fabscope/model/sa_records.h"

#include <stdio.h>

#include "explain.h"
#include "fabscope/base/alloc.h"

double sa_rate_gbps(unsigned code)
{
	static const double rates[] = { 0,   0,	  2.5, 10,  30,	 5,   20,  40,	60,
					80,  120, 14,  56,  112, 168, 25,  100, 200,
					300, 28,  50,  400, 600, 800, 1200 };

	return code < COUNT_OF(rates) ? rates[code] : 0;
}

void quarantine_explain(uint64_t reasons, char *buffer, size_t size)
{
	static const char *const names[] = {
		"spoofing",
		"unplanned node GUID",
		"unplanned description",
		"unplanned port GUID",
		"unplanned link",
		"too few VLs",
		"MTU too small",
		"packet formats",
		"MaxLID too low",
	};

	explain_bits(reasons, names, COUNT_OF(names), buffer, size);
}

static void explain_rate(uint64_t value, char *buffer, size_t size)
{
	double rate = sa_rate_gbps((unsigned)value);

	if (rate > 0)
		snprintf(buffer, size, "%g Gb/s", rate);
	else
		text_copy(buffer, size, "");
}

static void explain_mtu(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = {
		NULL,	      "256 bytes",  "512 bytes",  "1024 bytes",
		"2048 bytes", "4096 bytes", "8192 bytes", "10240 bytes",
	};

	explain_choice(value, names, COUNT_OF(names), buffer, size);
}

static void explain_join_state(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = {
		"full member",
		"non-member",
		"send-only",
		"send-only full member",
	};

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static void explain_options(uint64_t value, char *buffer, size_t size)
{
	static const char *const names[] = { "security", "QoS", "flow control off" };

	explain_bits(value, names, COUNT_OF(names), buffer, size);
}

static const struct layout_field mcmember_fields[] = {
	{ "MGID", MCMEMBER_MGID, LAYOUT_BYTES, NULL },
	{ "PortGIDPrefix", MCMEMBER_PORT_PREFIX, LAYOUT_HEX, NULL },
	{ "PortGUID", MCMEMBER_PORT_GUID, LAYOUT_HEX, NULL },
	{ "Q_Key", MCMEMBER_QKEY, LAYOUT_HEX, NULL },
	{ "MLID", MCMEMBER_MLID, LAYOUT_HEX, NULL },
	{ "MTU", MCMEMBER_MTU, LAYOUT_DECIMAL, explain_mtu },
	{ "TClass", MCMEMBER_TRAFFIC_CLASS, LAYOUT_DECIMAL, NULL },
	{ "P_Key", MCMEMBER_PKEY, LAYOUT_HEX, NULL },
	{ "Rate", MCMEMBER_RATE, LAYOUT_DECIMAL, explain_rate },
	{ "PacketLifeTime", MCMEMBER_LIFETIME, LAYOUT_DECIMAL, explain_timeout },
	{ "SL", MCMEMBER_SL, LAYOUT_DECIMAL, NULL },
	{ "FlowLabel", MCMEMBER_FLOW_LABEL, LAYOUT_HEX, NULL },
	{ "HopLimit", MCMEMBER_HOP_LIMIT, LAYOUT_DECIMAL, NULL },
	{ "Scope", MCMEMBER_SCOPE, LAYOUT_DECIMAL, NULL },
	{ "JoinState", MCMEMBER_JOIN_STATE, LAYOUT_HEX, explain_join_state },
	{ "ProxyJoin", MCMEMBER_PROXY, LAYOUT_DECIMAL, NULL },
};

const struct layout mcmember_layout = { "MCMemberRecord", MCMEMBER_SIZE, mcmember_fields,
					COUNT_OF(mcmember_fields) };

static const struct layout_field path_record_fields[] = {
	{ "ServiceID", PATH_SERVICE_ID, LAYOUT_HEX, NULL },
	{ "DGIDPrefix", PATH_DGID_PREFIX, LAYOUT_HEX, NULL },
	{ "DGUID", PATH_DGID_GUID, LAYOUT_HEX, NULL },
	{ "SGIDPrefix", PATH_SGID_PREFIX, LAYOUT_HEX, NULL },
	{ "SGUID", PATH_SGID_GUID, LAYOUT_HEX, NULL },
	{ "DLID", PATH_DLID, LAYOUT_DECIMAL, NULL },
	{ "SLID", PATH_SLID, LAYOUT_DECIMAL, NULL },
	{ "FlowLabel", PATH_FLOW_LABEL, LAYOUT_HEX, NULL },
	{ "HopLimit", PATH_HOP_LIMIT, LAYOUT_DECIMAL, NULL },
	{ "TClass", PATH_TRAFFIC_CLASS, LAYOUT_DECIMAL, NULL },
	{ "Reversible", PATH_REVERSIBLE, LAYOUT_DECIMAL, NULL },
	{ "P_Key", PATH_PKEY, LAYOUT_HEX, NULL },
	{ "SL", PATH_SL, LAYOUT_DECIMAL, NULL },
	{ "MTU", PATH_MTU, LAYOUT_DECIMAL, explain_mtu },
	{ "Rate", PATH_RATE, LAYOUT_DECIMAL, explain_rate },
	{ "PacketLifeTime", PATH_LIFETIME, LAYOUT_DECIMAL, explain_timeout },
	{ "Preference", PATH_PREFERENCE, LAYOUT_DECIMAL, NULL },
};

const struct layout path_record_layout = { "PathRecord", PATH_RECORD_SIZE, path_record_fields,
					   COUNT_OF(path_record_fields) };

static const struct layout_field vfinfo_fields[] = {
	{ "Name", VFINFO_NAME, LAYOUT_TEXT, NULL },
	{ "Index", VFINFO_INDEX, LAYOUT_DECIMAL, NULL },
	{ "P_Key", VFINFO_PKEY, LAYOUT_HEX, NULL },
	{ "BaseSL", VFINFO_SL, LAYOUT_DECIMAL, NULL },
	{ "ResponseSL", VFINFO_RESPONSE_SL, LAYOUT_DECIMAL, NULL },
	{ "MulticastSL", VFINFO_MULTICAST_SL, LAYOUT_DECIMAL, NULL },
	{ "MTU", VFINFO_MTU, LAYOUT_DECIMAL, explain_mtu },
	{ "Rate", VFINFO_RATE, LAYOUT_DECIMAL, explain_rate },
	{ "PacketLifeTimeInc", VFINFO_LIFETIME_INCREMENT, LAYOUT_DECIMAL, NULL },
	{ "Options", VFINFO_OPTIONS, LAYOUT_HEX, explain_options },
	{ "BandwidthPercent", VFINFO_BANDWIDTH_PERCENT, LAYOUT_DECIMAL, NULL },
	{ "Priority", VFINFO_PRIORITY, LAYOUT_DECIMAL, NULL },
	{ "PreemptionRank", VFINFO_PREEMPTION_RANK, LAYOUT_DECIMAL, NULL },
	{ "HOQLife", VFINFO_HOQ_LIFE, LAYOUT_DECIMAL, explain_timeout },
};

const struct layout vfinfo_layout = { "VFInfoRecord", VFINFO_SIZE, vfinfo_fields,
				      COUNT_OF(vfinfo_fields) };

static const struct layout_field quarantine_fields[] = {
	{ "NodeDesc", QUARANTINE_DESCRIPTION, LAYOUT_TEXT, NULL },
	{ "QuarantineReasons", QUARANTINE_REASONS, LAYOUT_HEX, quarantine_explain },
	{ "TrustedNeighborNodeGUID", QUARANTINE_NEIGHBOR_GUID, LAYOUT_HEX, NULL },
	{ "TrustedNodeGUID", QUARANTINE_SWITCH_GUID, LAYOUT_HEX, NULL },
	{ "TrustedLID", QUARANTINE_SWITCH_LID, LAYOUT_DECIMAL, NULL },
	{ "TrustedPortNum", QUARANTINE_SWITCH_PORT, LAYOUT_DECIMAL, NULL },
	{ "ExpectedNodeDesc", QUARANTINE_EXPECTED_DESCRIPTION, LAYOUT_TEXT, NULL },
	{ "ExpectedNodeGUID", QUARANTINE_EXPECTED_GUID, LAYOUT_HEX, NULL },
	{ "ExpectedPortGUID", QUARANTINE_EXPECTED_PORT_GUID, LAYOUT_HEX, NULL },
};

const struct layout quarantine_layout = { "QuarantinedNodeRecord", QUARANTINE_SIZE,
					  quarantine_fields, COUNT_OF(quarantine_fields) };
