"""Small Omni-Path snapshots in which every field and table has a random value."""
import random

from snapshots import DOWN_PORT, Snapshot, cable, io_unit, module, series

# The bits in each element.
PORT_FIELDS = {
    "M_Key": 64, "SubnetPrefix": 64, "SMLID": 15, "CapabilityMask": 32, "DiagCode": 16, "Lease": 16, "InitReason_Int": 4,
    "PortType_Int": 3, "Protect_Int": 2, "LinkWidthEnabled_Int": 5, "LinkWidthSupported_Int": 5,
    "LinkWidthDowngradeEnabled_Int": 4, "LinkWidthDowngradeSupported_Int": 4, "LinkWidthDowngradeTxActive_Int": 4,
    "LinkWidthDowngradeRxActive_Int": 4, "PortLinkMode_Int": 15, "LinkSpeedEnabled_Int": 3, "LinkSpeedSupported_Int": 3,
    "SMSL": 5, "VLsActive_Int": 5, "VLsSupported_Int": 5, "VLArbHighLimit": 16, "VLPreemptingLimit": 16, "VLPreemptCap": 5,
    "VLFlowControlDisabledMask": 32, "MulticastMask": 3, "CollectiveMask": 3, "P_KeyEnforcementInbound_Int": 1,
    "P_KeyEnforcementOutbound_Int": 1, "ViolationsM_Key": 16, "ViolationsP_Key": 16, "ViolationsQ_Key": 16,
    "BufferUnits": 23, "OverallBufferSpace": 16, "ReplayDepthBuffer": 8, "ReplayDepthWire": 8, "ReplayDepthBufferH": 8,
    "ReplayDepthWireH": 8, "SubnetTimeout_Int": 5, "RespTimeout_Int": 5, "LocalPortNum": 3, "SMTrapQP": 24, "SAQP": 24,
    "PortNeighborMode": 4, "PortMode": 8, "PortErrorAction": 32, "PKey_8B": 16, "PKey_10B": 16, "PortLTPCRCMode_Int": 12,
    "LinkDownReason_Int": 6, "NeighborLinkDownReason_Int": 6, "PassThroughControlEgressPort": 8, "BundleNextPort": 8,
    "BundleLane": 8, "SubnetClientReregister_Int": 1, "PassThroughControlDRControl_Int": 1,
    "PortPacketFormatsSupported": 4, "PortPacketFormatsEnabled": 4,
}
SWITCH_FIELDS = {"LifeTimeValue_Int": 5, "PortStateChange": 1, "U2": 4, "CapabilityMask": 3,
                 "RoutingModeSupported": 8, "RoutingModeEnabled": 8, "AdaptiveRouting": 16, "MulticastMask": 3}
FABRIC_FIELDS = {"SelectFlags": 2, "SL": 2, "MTUSpecified": 1, "MTU": 3, "RateSpecified": 1, "Rate": 4,
                 "PacketLifeSpecified": 1, "PacketLifeTimeInc": 3, "OptionFlags": 3, "BandwidthPercent": 6, "Priority": 1,
                 "PreemptionRank": 7, "HOQLife": 5, "ServiceID": 64, "MGIDLow": 64}
PREEMPTION_FIELDS = {"MinInitial": 16, "MinTail": 16, "LargePktLimit": 8, "SmallPktLimit": 8, "MaxSmallPktLimit": 8,
                     "PreemptionLimit": 8}
PKEYS = [0x8001, 0x0001, 0x7FFF, 0xFFFF, 0x8002, 0x0003, 0]


def drawn(rng, widths):
    return {name: rng.getrandbits(bits) if rng.random() < 0.8 else 0 for name, bits in widths.items()}


def addresses(rng):
    return {"IPAddrIPV6": rng.randbytes(16).hex(), "IPAddrIPV4": rng.randbytes(4).hex()}


def qos_tables(rng, port):
    def small_map(name, attribute):
        return series(name, attribute, [rng.choice([0, 0, 1, 2, 15]) for _ in range(32)])

    def weights(count):
        return "".join(f'<Weight VL="{rng.randrange(9)}">{rng.choice([0, 1, 200])}</Weight>' for _ in range(count))

    def limit():
        return rng.choice([0, 0, rng.getrandbits(16)])

    tables = {"SCtoVLtMap": small_map("VLt", "SC"), "PKeyTable": {"PKey": rng.choices(PKEYS, k=rng.randint(1, 14))},
              "VLArbitrationLow": weights(16), "VLArbitrationHigh": weights(16), "VLArbitrationPreemptElements": weights(32),
              "VLArbitrationPreemptMatrix": series("MatrixEntry", "VL", [rng.getrandbits(32) for _ in range(32)])}
    if port.node.ports.get(0, port).fields["CapabilityMask3"] & 1:
        tables["SCtoVLrMap"] = small_map("VLr", "SC")
    if port.number:
        tables |= {"SCtoVLntMap": small_map("VLnt", "SC"), "BufferControlTable": {
            "TxOverallSharedLimit": limit(),
            **series("VLLimit", "VL", [{"TxDedicatedLimit": limit(), "TxSharedLimit": limit()} for _ in range(32)])}}
    if port.number and port.node.is_switch:
        return tables | {"SCtoSCMap": {f'OutputPort ports="{ports}"': small_map("SC", "SC") for ports in ("1,3-5", "2,6")}}
    return tables | {"SLtoSCMap": small_map("SC", "SL"), "SCtoSLMap": small_map("SL", "SC")}


def scramble_port(rng, port, with_tables):
    state, physical = rng.choice([(4, 5)] * 5 + [(3, 5), (2, 5)] if port.peer or not port.number else [(1, 2), (1, 3), (1, 9)])
    port.fields |= drawn(rng, PORT_FIELDS) | addresses(rng) | (DOWN_PORT if state == 1 else {}) | {
        "PortState_Int": state, "PhysState_Int": physical, "PortStates": rng.getrandbits(7) << 16 | physical << 4 | state,
        "CapabilityMask3": rng.getrandbits(16) & ~0x300, "MTUSupported": rng.choice([2048, 8192, 10240]),
        "VLStalls": series("VLStall", "VL", [rng.getrandbits(3) for _ in range(32)]),
        "HoQLifes": series("HoQLife_Int", "VL", [rng.getrandbits(5) for _ in range(32)]),
        "FlitControl": {"Interleave": rng.getrandbits(14), "Preemption": drawn(rng, PREEMPTION_FIELDS)},
        "CableInfo": module(rng) if port.peer else None,
        **series("NeighborMTU", "VL", [rng.getrandbits(8) & 0x77 for _ in range(16)]),
        **series("LinkDownReasonLog", "idx", [
            {"LinkDownReason_Int": rng.choice([0, rng.randrange(70)]), "NeighborLinkDownReason_Int": rng.choice([0, 35]),
             "Timestamp": 1700000000 + rng.getrandbits(20)} for _ in range(rng.choice([0, 0, 1, 3, 8]))])}
    if with_tables and state != 1:
        port.fields |= qos_tables(rng, port)
    port.counters |= {"XmitData": rng.getrandbits(40), "RcvErrors": rng.getrandbits(2)}


def odd_snapshot(seed):
    """Two switches, and hosts with two ports, several LIDs, I/O units or a neighbour in one chassis."""
    rng, fabric = random.Random(seed), Snapshot()
    with_tables = seed % 4 != 0
    fabric.flags |= {"stats": int(seed % 5 != 0), "qosdata": int(with_tables), "bfrctrl": int(with_tables), "downports": 1}
    hosts = [fabric.add(f"host{number} hfi1_0", 2) for number in range(1, 6)]
    switches = [fabric.add(f"edge{number}", 6, True) for number in (1, 2)]
    for node, lid in zip(fabric.nodes, [*rng.sample(range(16, 400, 16), len(fabric.nodes) - 1), 400]):
        node.lid = lid
    cable(switches[0].port(6), switches[1].port(5))
    for number, host in enumerate(hosts):
        cable(host.port(1), switches[number % 2].port(number // 2 + 1))
    cable(hosts[0].port(2), switches[1].port(4))
    hosts[1].port(2), switches[0].port(5)
    for node in fabric.nodes:
        node.switch_fields |= drawn(rng, SWITCH_FIELDS) | addresses(rng)
        for port in node.ports.values():
            scramble_port(rng, port, with_tables)
    hosts[2].port(1).fields["LMC"] = rng.randint(1, 3)
    hosts[3].fields["SystemImageGUID"] = hex(rng.choice(fabric.nodes).guid)
    hosts[4].fields["SystemImageGUID"] = rng.choice([0, 1])
    for host in rng.sample(hosts, 2):
        host.fields["Iou"] = io_unit(host, rng.randint(1, 3))
    fabric.managers = [node for node in rng.sample(fabric.nodes, 4)
                       if node.ports[min(node.ports)].fields["PortState_Int"] > 2] or switches[:1]
    switches[0].ports[0].fields |= {"PortState_Int": 4, "PortStates": 0x54}
    fabric.virtual_fabrics = [{"Index": index, "PKey": rng.choice(PKEYS[:-1]), "Name": "Storage fabric"[:rng.randint(1, 14)],
                               "MulticastSL": rng.choice([None, rng.randrange(6)])} | drawn(rng, FABRIC_FIELDS)
                              for index in range(rng.randint(1, 5))]
    fabric.route()
    return fabric
