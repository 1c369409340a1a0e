"""Seeded Omni-Path snapshots that fabscope and opareport both read.

    tree = fat_tree(8, seed=3)           # two tiers; fat_tree(36, 6) has three, in 6 pods
    tree.node("leaf02").ports[1].counters["LinkDowned"] = 7
    tree.save(path)

As a program: snapshots.py RADIX[,PODS] [SEED] > file
"""
import random
import sys
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from tree_shape import TreeShape

PREFIX = "0xfe80000000000000"
FIRST_MLID = 0xF0000000
TRAFFIC = ["XmitData", "RcvData", "XmitPkts", "RcvPkts", "MulticastXmitPkts", "MulticastRcvPkts", "XmitWait"]
ERRORS = ["CongDiscards", "RcvFECN", "RcvBECN", "XmitTimeCong", "XmitWastedBW", "XmitWaitData", "RcvBubble", "MarkFECN",
          "RcvConstraintErrors", "RcvSwitchRelayErrors", "XmitDiscards", "XmitConstraintErrors", "RcvRemotePhysicalErrors",
          "LocalLinkIntegrityErrors", "RcvErrors", "ExcessiveBufferOverruns", "FMConfigErrors", "LinkErrorRecovery",
          "LinkDowned", "UncorrectableErrors"]
# A 4x link at 25 Gb/s. In widths and speeds, bit n stands for n + 1 lanes or for the nth speed.
SOUND_PORT = {
    "M_Key": 0, "SubnetPrefix": PREFIX, "SMLID": 1, "CapabilityMask": "0x00410020", "CapabilityMask3": "0x0008",
    "DiagCode": 0, "Lease": 0, "PortState_Int": 4, "InitReason_Int": 1, "PhysState_Int": 5, "PortType_Int": 4, "LMC": 0,
    "Protect_Int": 0, "LinkWidthEnabled_Int": 15, "LinkWidthSupported_Int": 15, "LinkWidthActive_Int": 8,
    "LinkWidthDowngradeEnabled_Int": 15, "LinkWidthDowngradeSupported_Int": 15, "LinkWidthDowngradeTxActive_Int": 8,
    "LinkWidthDowngradeRxActive_Int": 8, "PortLinkMode_Int": 0x1084, "LinkSpeedEnabled_Int": 3, "LinkSpeedSupported_Int": 3,
    "LinkSpeedActive_Int": 2, "MTUSupported": 10240, "SMSL": 0, "VLsActive_Int": 8, "VLsSupported_Int": 8,
    "VLArbHighLimit": 0, "VLArbHighCap": 16, "VLArbLowCap": 16, "VLFlowControlDisabledMask": 0,
    "P_KeyEnforcementInbound_Int": 0, "P_KeyEnforcementOutbound_Int": 0, "ViolationsM_Key": 0, "ViolationsP_Key": 0,
    "ViolationsQ_Key": 0, "OverallBufferSpace": 2048, "ReplayDepthBuffer": 128, "ReplayDepthWire": 12,
    "SubnetTimeout_Int": 18, "RespTimeout_Int": 4, "PortLTPCRCMode_Int": 0x331,
}
DOWN_PORT = {"PortState_Int": 1, "PhysState_Int": 2, "LinkWidthActive_Int": 0, "LinkSpeedActive_Int": 0,
             "LinkWidthDowngradeTxActive_Int": 0, "LinkWidthDowngradeRxActive_Int": 0}
# What the two ends of a faulty link show.
FAULTS = {
    "slow": [{"LinkSpeedActive_Int": 1}] * 2,
    "narrow": [{"LinkWidthActive_Int": 1, "LinkWidthDowngradeTxActive_Int": 1, "LinkWidthDowngradeRxActive_Int": 1}] * 2,
    "lost lane": [{"LinkWidthDowngradeRxActive_Int": 4}, {"LinkWidthDowngradeTxActive_Int": 4}],
    "held back": [{"LinkSpeedActive_Int": 1}, {"LinkSpeedActive_Int": 1, "LinkSpeedEnabled_Int": 1}],
    "older peer": [{"LinkSpeedActive_Int": 1}, dict.fromkeys(
        ["LinkSpeedActive_Int", "LinkSpeedEnabled_Int", "LinkSpeedSupported_Int"], 1)],
}


def elements(fields):
    """A dict as XML. A key may carry attributes; a dict nests, a list repeats, and None is left out."""
    lines = []
    for key, content in fields.items():
        for value in content if isinstance(content, list) else [content]:
            if value is not None:
                text = "\n" + elements(value) if isinstance(value, dict) else value
                lines.append(f"<{key}>{text}</{key.partition(' ')[0]}>\n")
    return "".join(lines)


def series(name, attribute, values):
    return {f'{name} {attribute}="{index}"': value for index, value in enumerate(values)}


SOUND_PORT |= {"MTUs": elements(series("MTUActive", "VL", [8192] * 8 + [0] * 7 + [2048] + [0] * 16)),
               "VLStalls": elements(series("VLStall", "VL", [0] * 32)),
               "HoQLifes": elements(series("HoQLife_Int", "VL", [9] * 32)),
               **series("NeighborMTU", "VL", ["0x66"] * 4 + [0] * 3 + ["0x04"] + [0] * 8)}


@dataclass(eq=False)
class Port:
    node: "Node"
    number: int
    peer: "Port | None" = None
    fields: dict = field(default_factory=dict)  # over SOUND_PORT
    counters: dict = field(default_factory=dict)  # over zero

    def elements(self, with_counters):
        node, is_end = self.node, not (self.node.is_switch and self.number)
        lid = node.lid + (self.number - 1 if not node.is_switch else 0)
        own = {"PortNum": self.number, "GUID": hex(node.guid + max(self.number - 1, 0) if is_end else 0),
               "EndPortLID": lid, "LID": lid if is_end else 0}
        if self.peer:
            own |= {"NeighborNodeGUID": hex(self.peer.node.guid), "NeighborPortNum": self.peer.number}
        counters = dict.fromkeys(TRAFFIC + ERRORS, 0) | {"LinkQualityIndicator": 5} | self.counters
        return own | SOUND_PORT | self.fields | {"PortStatus": counters if with_counters else None}


@dataclass(eq=False)
class Node:
    name: str
    guid: int
    lid: int
    port_count: int
    is_switch: bool
    ports: dict = field(default_factory=dict)  # by number
    fields: dict = field(default_factory=dict)  # over the usual ones
    switch_fields: dict = field(default_factory=dict)
    exits: dict = field(default_factory=dict)  # by LID
    floods: dict = field(default_factory=dict)  # a mask of ports by MLID

    def port(self, number):
        return self.ports.setdefault(number, Port(self, number))

    def links(self):
        return [port for port in self.ports.values() if port.peer]


class Snapshot:
    def __init__(self):
        self.nodes, self.managers, self.groups = [], [], []
        self.virtual_fabrics = [{"Index": 0, "PKey": 0x8001, "Name": "Default"}]
        self.faults = {}  # the name in FAULTS, by a port of the link
        self.flags = {"stats": 1, "routes": 0}

    def add(self, name, port_count=1, is_switch=False):
        guid = (0x0011750102000000 if is_switch else 0x0011750101000000) + 0x10 * (len(self.nodes) + 1)
        last = self.nodes[-1] if self.nodes else None
        lid = last.lid + (1 if last.is_switch else last.port_count) if last else 1
        self.nodes.append(Node(name, guid, lid, port_count, is_switch))
        if is_switch:
            self.nodes[-1].port(0).fields["PortType_Int"] = 2
        return self.nodes[-1]

    def node(self, name):
        return next(node for node in self.nodes if node.name == name)

    @property
    def hosts(self):
        return [node for node in self.nodes if not node.is_switch]

    @property
    def switches(self):
        return [node for node in self.nodes if node.is_switch]

    @property
    def links(self):
        """One end of each."""
        return [port for node in self.nodes for port in node.links()
                if (node.guid, port.number) < (port.peer.node.guid, port.peer.number)]

    def route(self):
        """Fills every switch's table with shortest paths, and takes equal exits in turn."""
        self.flags["routes"] = 1
        for home in self.switches:
            behind = {home.lid: 0} | {port.peer.node.lid + port.peer.number - 1: port.number
                                      for port in home.links() if not port.peer.node.is_switch}
            home.exits |= behind
            ring, seen = [home], {home}
            while ring:
                ways = {}
                for far in (port.peer for switch in ring for port in switch.links()):
                    if far.node.is_switch and far.node not in seen:
                        ways.setdefault(far.node, []).append(far.number)
                for switch, numbers in ways.items():
                    switch.exits |= {lid: numbers[lid % len(numbers)] for lid in behind}
                ring = list(ways)
                seen.update(ring)

    def join(self, members):
        """Adds a multicast group whose tree follows the routes to its first member."""
        mlid = FIRST_MLID + len(self.groups)
        self.groups.append((mlid, members))
        for member in members[1:]:
            port = member.ports[1]
            while port:
                for end in (port, port.peer):
                    end.node.floods[mlid] = end.node.floods.get(mlid, 0) | 1 << end.number
                port = port.peer.node.ports.get(port.peer.node.exits.get(members[0].lid))

    def switch_elements(self, node):
        top, mlid_end = self.nodes[-1].lid + self.nodes[-1].port_count, FIRST_MLID + max(len(self.groups), 1)
        info = {"LID": node.lid, "LinearFDBCap": 49152, "MulticastFDBCap": 8192, "LinearFDBTop": top,
                "MulticastFDBTop": mlid_end - 1, "LifeTimeValue_Int": 18, "PortStateChange": 0, "PartitionEnforcementCap": 32,
                "U2": 8, "CapabilityMask": 5, "RoutingModeSupported": 1, "RoutingModeEnabled": 1, "PortGroupCap": 255,
                "PortGroupTop": 0}
        data = {"LinearFDBSize": top + 1, "MulticastFDBSize": mlid_end, "PortGroupFDBSize": top + 1, "PortGroupSize": 1,
                "LinearFDB": "".join(f'<Value LID="{lid:#x}">{number}</Value>\n' for lid, number in sorted(node.exits.items())),
                "MulticastFDB": {f'Value pos="0" LID="{mlid:#x}"': hex(mask) for mlid, mask in node.floods.items()},
                "PortGroupElements": "", "PortGroupFDB": ""}
        return {"SwitchInfo": info | node.switch_fields, "SwitchData": data if self.flags["routes"] else None}

    def node_elements(self, node):
        return {"NodeDesc": escape(node.name), "NodeGUID": f"{node.guid:#018x}", "NodeType_Int": 2 if node.is_switch else 1,
                "BaseVersion": 128, "ClassVersion": 128, "NumPorts": node.port_count, "SystemImageGUID": hex(node.guid),
                "PartitionCap": 32, "DeviceID": "0x2718" if node.is_switch else "0x24f0", "Revision": 2, "VendorID": 0x1175,
                "PortInfo": [node.ports[number].elements(self.flags["stats"]) for number in sorted(node.ports)],
                **(self.switch_elements(node) if node.is_switch else {}), **node.fields}

    def group_elements(self):
        for mlid, members in self.groups:
            mgid = f"0xff12401b80010000:{mlid - FIRST_MLID + 1:#018x}"
            gids = [f"{PREFIX}:{member.guid:#018x}" for member in members]
            yield f'MulticastGroup id="{mgid}"', {
                "MGID": mgid, "MLID": mlid, "P_Key": 0x8001, "Mtu": 4096, "Rate_Int": 16, "PktLifeTime_Int": 16, "Q_Key": 2843,
                "SL": 0, "HopLimit": 0, "FlowLabel": 0, "TClass": 0,
                **{f'PortGID id="{gid}"': {"GID": gid, "Membership_Int": 1} for gid in gids}}

    def pieces(self):
        def end(port):
            return {"NodeGUID": hex(port.node.guid), "PortNum": port.number}

        flags = "".join(f' {name}="{value}"' for name, value in self.flags.items())
        yield f'<?xml version="1.0" encoding="utf-8" ?>\n<Snapshot unixtime="1750000000"{flags}>\n<Nodes>\n'
        yield from (elements({"Node": self.node_elements(node)}) for node in self.nodes)
        yield "</Nodes>\n" + elements({
            "SMs": {"SM": [{"LID": node.lid, "PortGUID": hex(node.guid), "State_Int": 2 if rank else 3,
                            "Priority": 0 if rank else 8, "SM_Key": 0, "ActCount": 1000 >> rank}
                           for rank, node in enumerate(self.managers)]},
            "Links": {"Link": [{"From": end(port), "To": end(port.peer)} for port in self.links]},
            "McMembers": dict(self.group_elements()),
            "VirtualFabrics": {"VF": self.virtual_fabrics} if self.virtual_fabrics else None}) + "</Snapshot>\n"

    def text(self):
        return "".join(self.pieces())

    def save(self, path):
        with open(path, "w", encoding="utf-8") as file:
            file.writelines(self.pieces())
        return path


def cable(a, b):
    a.peer, b.peer = b, a


def module(rng):
    """A QSFP28's identity page, as <CableInfo> holds it."""
    optical, page = rng.random() < 0.4, bytearray(128)
    for address, content in {128: b"\x11", 130: b"\x23", 146: bytes([rng.choice([5, 20] if optical else [1, 2, 3])]),
                             147: b"\x00" if optical else b"\xa0", 148: b"Larch Photonics " if optical else b"Rowan Wire      ",
                             168: b"LP-Q28          B2" if optical else b"RW-Q28          01",
                             196: b"%-16d" % rng.randrange(10**9), 212: b"230914  "}.items():
        page[address - 128:address - 128 + len(content)] = content
    return elements({f'Value Seg="{at // 8:#x}"': "0x" + page[at:at + 8].hex() for at in range(0, 128, 8)})


def io_unit(node, controller_count):
    return {"ChangeID": 4, "MaxControllers": controller_count + 1, "DiagDeviceId": 0, "OptionRom": 1, "Ioc": [
        {"IocSlot": slot, "IocGUID": hex(node.guid + slot), "VendorId": 0x1175, "DeviceId": 0x30, "DeviceVersion": 2,
         "SubSystemVendorID": 0x1175, "SubSystemID": 0x30, "IOClass": 0xFF00, "IOSubClass": 0x609E, "Protocol": 0x108,
         "ProtocolVer": 1, "SendMsgDepth": 64, "SendMsgSize": 8192, "RDMAReadDepth": 8, "RDMASize": 65536,
         "CapabilityMask": 0x2B, "ServicesCount": 2, "IDString": f"Disk tray {slot}",
         "Services": {"Service": [{"Name": f"SRP.T10:{node.guid + slot + n:016X}", "Id": hex(node.guid + n)} for n in (0, 8)]}}
        for slot in range(1, controller_count + 1)]}


def wire_fat_tree(radix, pods):
    tree, shape = Snapshot(), TreeShape(radix, pods)
    hosts = [tree.add(f"n{number + 1:05} hfi1_0") for number in range(shape.hosts)]
    tiers = [[tree.add(f"{name}{number + 1:02}", radix, True) for number in range(count)]
             for name, count in (("leaf", shape.leaves), ("spine", shape.spines), ("core", shape.cores))]
    for a, a_port, b, b_port in shape.cables(hosts, *tiers):
        cable(a.port(a_port), b.port(b_port))
    return tree


def fat_tree(radix, pods=0, *, seed=1, routes=True, counters=True, fault_share=0.1):
    """Two managers, an I/O unit, a chassis of two switches, and with routes a multicast group."""
    tree, rng = wire_fat_tree(radix, pods), random.Random(seed)
    tree.flags["stats"] = int(counters)
    tree.managers = tree.hosts[:2]
    tree.hosts[-1].fields["Iou"] = io_unit(tree.hosts[-1], 2)
    tree.switches[-1].fields["SystemImageGUID"] = hex(tree.switches[0].guid)
    for link in tree.links:
        ends, page = (link, link.peer), module(rng)
        if rng.random() < fault_share:
            tree.faults[link] = rng.choice(sorted(FAULTS))
        for end, fault in zip(ends, FAULTS.get(tree.faults.get(link), [{}, {}])):
            end.fields |= fault | {"CableInfo": page}
            end.counters |= {name: rng.getrandbits(36) for name in TRAFFIC}
            if rng.random() < fault_share / 2:
                end.counters |= {rng.choice(ERRORS): rng.randint(1, 200), "LinkQualityIndicator": rng.randint(2, 5)}
    if routes:
        tree.route()
        tree.join(rng.sample(tree.hosts, min(4, len(tree.hosts))))
    return tree


if __name__ == "__main__":
    sys.stdout.writelines(fat_tree(*map(int, sys.argv[1].split(",")), seed=int((sys.argv[2:] or [1])[0])).pieces())
