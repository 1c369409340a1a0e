/* What each counter is called, and what it means. */
#include <strings.h>

#include "fabscope/model/counters.h"

/* clang-format off */
const struct counter_info counter_infos[COUNTER_COUNT] = {
	[COUNTER_SYMBOL_ERRORS] = { { "SymbolErrorCounter", NULL }, "Symbol errors",
		CLASS_DAMAGE, "Bit errors seen on a lane" },
	[COUNTER_LINK_RECOVERIES] = { { "LinkErrorRecoveryCounter", "LinkErrorRecovery" }, "Link recoveries",
		CLASS_DAMAGE, "Times the link retrained without going down" },
	[COUNTER_LINK_DOWNS] = { { "LinkDownedCounter", "LinkDowned" }, "Link downs",
		CLASS_DAMAGE, "Times the link went down" },
	[COUNTER_RCV_ERRORS] = { { "PortRcvErrors", "RcvErrors" }, "Receive errors",
		CLASS_DAMAGE, "Packets that arrived damaged" },
	[COUNTER_LOCAL_INTEGRITY] = { { "LocalLinkIntegrityErrors", "LocalLinkIntegrityErrors" }, "Integrity errors",
		CLASS_DAMAGE, "Bursts of physical errors; on Omni-Path, retransmissions" },
	[COUNTER_BUFFER_OVERRUNS] = { { "ExcessiveBufferOverrunErrors", "ExcessiveBufferOverruns" }, "Buffer overruns",
		CLASS_DAMAGE, "Times the far end sent more than it had credit for" },
	[COUNTER_UNCORRECTABLE] = { { NULL, "UncorrectableErrors" }, "Uncorrectable errors",
		CLASS_DAMAGE, "Errors inside the device that it could not correct" },
	[COUNTER_FM_CONFIG_ERRORS] = { { NULL, "FMConfigErrors" }, "FM config errors",
		CLASS_DAMAGE, "Traffic that breaks the link's configuration" },
	[COUNTER_FEC_UNCORRECTABLE] = { { "FECUncorrectableBlocks", NULL }, "FEC failures",
		CLASS_DAMAGE, "Blocks too damaged for forward error correction" },
	[COUNTER_FEC_CORRECTABLE] = { { "FECCorrectableBlocks", NULL }, "FEC repairs",
		CLASS_CORRECTED, "Blocks that forward error correction repaired" },
	[COUNTER_FEC_CORRECTED_SYMBOLS] = { { "FECCorrectedSymbols", NULL }, "FEC symbols",
		CLASS_CORRECTED, "Symbols that forward error correction repaired" },
	[COUNTER_RCV_REMOTE_PHYSICAL] = { { "PortRcvRemotePhysicalErrors", "RcvRemotePhysicalErrors" }, "Remote errors",
		CLASS_DROP, "Packets marked bad on an earlier cable" },
	[COUNTER_RCV_SWITCH_RELAY] = { { "PortRcvSwitchRelayErrors", "RcvSwitchRelayErrors" }, "Relay errors",
		CLASS_DROP, "Packets that the switch had no route for" },
	[COUNTER_XMIT_CONSTRAINT] = { { "PortXmitConstraintErrors", "XmitConstraintErrors" }, "Send refusals",
		CLASS_DROP, "Packets not sent because of a partition or filter" },
	[COUNTER_RCV_CONSTRAINT] = { { "PortRcvConstraintErrors", "RcvConstraintErrors" }, "Receive refusals",
		CLASS_DROP, "Packets refused because of a partition or filter" },
	[COUNTER_VL15_DROPPED] = { { "VL15Dropped", NULL }, "VL15 drops",
		CLASS_DROP, "Subnet management packets dropped for lack of room" },
	[COUNTER_QP1_DROPPED] = { { "QP1Dropped", NULL }, "QP1 drops",
		CLASS_DROP, "Other management packets dropped for lack of room" },
	[COUNTER_XMIT_DISCARDS] = { { "PortXmitDiscards", "XmitDiscards" }, "Discards",
		CLASS_CONGESTION, "Packets dropped because the port was down or blocked for too long" },
	[COUNTER_XMIT_WAIT] = { { "PortXmitWait", "XmitWait" }, "Send waits",
		CLASS_CONGESTION, "Ticks with data to send and no credit to send it" },
	[COUNTER_CONGESTION_DISCARDS] = { { NULL, "CongDiscards" }, "Congestion discards",
		CLASS_CONGESTION, "Packets dropped because of congestion" },
	[COUNTER_RCV_FECN] = { { NULL, "RcvFECN" }, "FECNs received",
		CLASS_CONGESTION, "Packets that arrived marked as having met congestion" },
	[COUNTER_RCV_BECN] = { { NULL, "RcvBECN" }, "BECNs received",
		CLASS_CONGESTION, "Requests to slow down" },
	[COUNTER_MARK_FECN] = { { NULL, "MarkFECN" }, "FECNs marked",
		CLASS_CONGESTION, "Packets marked as having met congestion here" },
	[COUNTER_XMIT_TIME_CONGESTED] = { { NULL, "XmitTimeCong" }, "Time congested",
		CLASS_CONGESTION, "Ticks spent congested" },
	[COUNTER_XMIT_WASTED_BANDWIDTH] = { { NULL, "XmitWastedBW" }, "Wasted bandwidth",
		CLASS_CONGESTION, "Ticks idle inside a packet while others waited" },
	[COUNTER_XMIT_WAIT_DATA] = { { NULL, "XmitWaitData" }, "Waits for data",
		CLASS_CONGESTION, "Ticks idle inside a packet" },
	[COUNTER_RCV_BUBBLE] = { { NULL, "RcvBubble" }, "Bubbles received",
		CLASS_CONGESTION, "Idle ticks inside arriving packets" },
	[COUNTER_XMIT_DATA] = { { "PortXmitData", "XmitData" }, "Data sent",
		CLASS_TRAFFIC, "Words sent: 4 bytes each on InfiniBand, 8 on Omni-Path" },
	[COUNTER_RCV_DATA] = { { "PortRcvData", "RcvData" }, "Data received",
		CLASS_TRAFFIC, "Words received: 4 bytes each on InfiniBand, 8 on Omni-Path" },
	[COUNTER_XMIT_PACKETS] = { { "PortXmitPkts", "XmitPkts" }, "Packets sent",
		CLASS_TRAFFIC, "Packets sent" },
	[COUNTER_RCV_PACKETS] = { { "PortRcvPkts", "RcvPkts" }, "Packets received",
		CLASS_TRAFFIC, "Packets received" },
	[COUNTER_UNICAST_XMIT_PACKETS] = { { "PortUnicastXmitPkts", NULL }, "Unicast sent",
		CLASS_TRAFFIC, "Unicast packets sent" },
	[COUNTER_UNICAST_RCV_PACKETS] = { { "PortUnicastRcvPkts", NULL }, "Unicast received",
		CLASS_TRAFFIC, "Unicast packets received" },
	[COUNTER_MULTICAST_XMIT_PACKETS] = { { "PortMulticastXmitPkts", "MulticastXmitPkts" }, "Multicast sent",
		CLASS_TRAFFIC, "Multicast packets sent" },
	[COUNTER_MULTICAST_RCV_PACKETS] = { { "PortMulticastRcvPkts", "MulticastRcvPkts" }, "Multicast received",
		CLASS_TRAFFIC, "Multicast packets received" },
};
/* clang-format on */

enum counter counter_from_name(const char *name)
{
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		for (enum dialect dialect = DIALECT_IB; dialect <= DIALECT_OPA; dialect++) {
			const char *known = counter_infos[counter].names[dialect];

			if (known && strcasecmp(name, known) == 0)
				return counter;
		}
	return COUNTER_COUNT;
}

static uint64_t class_masks[CLASS_TRAFFIC + 1];

__attribute__((constructor)) static void gather_classes(void)
{
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		class_masks[counter_infos[counter].class] |= COUNTER_BIT(counter);
}

uint64_t counter_class_mask(enum counter_class class)
{
	return class_masks[class];
}
