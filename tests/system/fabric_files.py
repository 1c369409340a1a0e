"""A fabric in memory, and the files that other tools would write for it."""
import random
from dataclasses import dataclass, field

from tree_shape import TreeShape

GBPS = {"SDR": "2.5", "DDR": "5.0", "QDR": "10.0", "FDR10": "10.0", "FDR": "14.0625", "EDR": "25.78125", "HDR": "53.125", "NDR": "106.25"}
LST_SPEEDS = {"SDR": "2.5", "DDR": "5", "QDR": "10", "FDR10": "FDR10", "FDR": "14", "EDR": "25", "HDR": "50", "NDR": "100"}
DB_SPEEDS = {"SDR": 1, "DDR": 2, "QDR": 4, "FDR10": 0x10000, "FDR": 0x100, "EDR": 0x200, "HDR": 0x400, "NDR": 0x800}
DB_WIDTHS = {1: 1, 4: 2, 8: 4, 12: 8, 2: 16}


@dataclass(eq=False)
class Node:
    name: str
    guid: int
    is_switch: bool
    ports: int
    lid: int
    cables: dict = field(default_factory=dict)  # port: (node, port, lanes, speed)
    errors: dict = field(default_factory=dict)  # port: symbol errors

    def port_guid(self, port):
        return self.guid if self.is_switch else self.guid + port - 1

    def port_lid(self, port):
        return self.lid if self.is_switch else self.lid + port - 1

    @property
    def id(self):
        return f"{'S' if self.is_switch else 'H'}-{self.guid:016x}"


class Fabric:
    def __init__(self):
        self.nodes, self.next_lid, self.master = {}, 1, None

    def __getitem__(self, name):
        return self.nodes[name]

    def add(self, name, ports=1, is_switch=False):
        key = name if is_switch else name.split()[0]
        key = name if key in self.nodes else key
        guid = (0x0A00000000000000 if is_switch else 0x0B00000000000000) + 16 * self.next_lid
        self.nodes[key] = Node(name, guid, is_switch, ports, self.next_lid)
        self.next_lid += 1 if is_switch else ports
        return self.nodes[key]

    def connect(self, a, a_port, b, b_port, lanes=4, speed="EDR"):
        a.cables[a_port], b.cables[b_port] = (b, b_port, lanes, speed), (a, a_port, lanes, speed)

    def unplug(self, node, port):
        """Returns the far end and the rate."""
        far, far_port, *rate = node.cables.pop(port)
        del far.cables[far_port]
        return far, far_port, *rate

    def move(self, node, port, to_node, to_port):
        self.connect(to_node, to_port, *self.unplug(node, port))

    def swap(self, a, a_port, b, b_port):
        first, second = self.unplug(a, a_port), self.unplug(b, b_port)
        self.connect(a, a_port, *second)
        self.connect(b, b_port, *first)

    def retrain(self, node, port, lanes, speed):
        self.connect(node, port, *self.unplug(node, port)[:2], lanes, speed)

    def remove(self, name):
        node = self.nodes.pop(name)
        for port in list(node.cables):
            self.unplug(node, port)

    def ends(self):
        """Every cable from both of its ends."""
        for node in self.nodes.values():
            for port, cable in sorted(node.cables.items()):
                yield node, port, *cable

    def cables(self):
        return (end for end in self.ends() if (end[0].guid, end[1]) < (end[2].guid, end[3]))

    def expected_cables(self):
        """As cables_of() gives them."""
        return sorted((f"0x{a.guid:016x}", p, a.name, f"0x{b.guid:016x}", q, b.name, f"{lanes}x", speed)
                      for a, p, b, q, lanes, speed in self.cables())

    def exits(self):
        """Yields each switch and its {host or switch: port}, along shortest paths."""
        for start in (node for node in self.nodes.values() if node.is_switch):
            exits, queue = {start: 0}, [start]
            for node in queue:
                for port, (far, *_) in sorted(node.cables.items()):
                    if far not in exits:
                        exits[far] = port if node is start else exits[node]
                        queue += [far] * far.is_switch
            yield start, dict(sorted(exits.items(), key=lambda item: item[0].lid))


def cables_of(rows):
    def ends(row):
        return sorted([(row["guid"], int(row["port"]), row["name"]), (row["peer_guid"], int(row["peer_port"]), row["peer_name"])])
    return sorted((*ends(row)[0], *ends(row)[1], row["width"], row["speed"]) for row in rows)


def small_tree():
    """Two spines, and three leaves with n1 to n9 on ports 1 to 3, spines on 7 and 8, and 4 to 6 free."""
    fabric = Fabric()
    spines = [fabric.add(f"spine{n}", 8, True) for n in (1, 2)]
    for n in range(3):
        leaf = fabric.add(f"leaf{n + 1}", 8, True)
        for port, spine in enumerate(spines, 7):
            fabric.connect(leaf, port, spine, n + 1)
        for port in (1, 2, 3):
            fabric.connect(leaf, port, fabric.add(f"n{3 * n + port} mlx5_0"), 1)
    fabric.master = fabric["n1"]
    return fabric


def fat_tree(radix, pods=0):
    """The shape of --demo=RADIX,PODS."""
    fabric, shape = Fabric(), TreeShape(radix, pods)
    cores, spines, leaves = ([fabric.add(f"{name}{number + 1:04}", radix, True) for number in range(count)]
                             for name, count in (("core", shape.cores), ("spine", shape.spines), ("leaf", shape.leaves)))
    hosts = [fabric.add(f"n{number + 1:05} mlx5_0") for number in range(shape.hosts)]
    for ends in shape.cables(hosts, leaves, spines, cores):
        fabric.connect(*ends)
    return fabric


def random_fabric(seed):
    """Any shape and any rates, with two-port adapters, parallel cables and awkward names."""
    rng, fabric = random.Random(seed), Fabric()
    switches = [fabric.add(rng.choice(["MF0;sw{}:MQM8700/U1", "Edge #{} (rack 4)", "sw{}, row 2", "sw{} {{a}}"]).format(n), 24, True)
                for n in range(rng.randint(1, 5))]

    def free(node):
        return node, rng.choice([port for port in range(1, node.ports + 1) if port not in node.cables])

    def rate():
        return rng.choice(list(DB_WIDTHS)), rng.choice(list(GBPS))

    for n, switch in enumerate(switches[1:], 1):
        for _ in range(rng.randint(1, 2)):
            fabric.connect(*free(switch), *free(rng.choice(switches[:n])), *rate())
    for n in range(rng.randint(2, 7)):
        host = fabric.add(f"n{n} {rng.choice(['mlx5_0', 'HCA-1', 'lid 7 4xSDR'])}", rng.randint(1, 2))
        for port in range(1, host.ports + 1):
            fabric.connect(host, port, *free(rng.choice(switches)), *rate())
    return fabric


def ibnetdiscover(fabric):
    yield "#\n# Topology file: generated on Tue Mar  5 14:15:10 2024\n#"
    for node in fabric.nodes.values():
        yield f"\nvendid=0x2c9\ndevid=0x1017\nsysimgguid={node.guid:#x}"
        if node.is_switch:
            yield f'switchguid={node.guid:#x}({node.guid:x})\nSwitch\t{node.ports} "{node.id}"\t\t# "{node.name}" base port 0 lid {node.lid} lmc 0'
        else:
            yield f'caguid={node.guid:#x}\nCa\t{node.ports} "{node.id}"\t\t# "{node.name}"'
        for port, (far, far_port, lanes, speed) in sorted(node.cables.items()):
            near_guid, own = ("", "") if node.is_switch else (f"({node.port_guid(port):x}) ", f"lid {node.port_lid(port)} lmc 0 ")
            far_guid = "" if far.is_switch else f"({far.port_guid(far_port):x}) "
            yield f'[{port}]{near_guid}\t"{far.id}"[{far_port}]{far_guid}\t\t# {own}"{far.name}" lid {far.port_lid(far_port)} {lanes}x{speed}'


def port_list(fabric):
    def end(node, port):
        return f"{'SW' if node.is_switch else 'CA'} {node.port_lid(port):5} {port:2} 0x{node.port_guid(port):016x}"
    for node, port, far, far_port, lanes, speed in fabric.ends():
        yield f"{end(node, port)} {lanes}x {speed} - {end(far, far_port)} ( '{node.name}' - '{far.name}' )"


def iblinkinfo(fabric):
    for node in fabric.nodes.values():
        yield f"Switch: 0x{node.guid:016x} {node.name}:" if node.is_switch else f"CA: {node.name}:"
        for port in range(1, node.ports + 1):
            start = f"      {'' if node.is_switch else f'0x{node.port_guid(port):016x}'} {node.port_lid(port):6} {port:4}[  ] ==("
            if port in node.cables:
                far, far_port, lanes, speed = node.cables[port]
                gbps = f"{GBPS[speed]} Gbps{' (FDR10)' * (speed == 'FDR10')}"
                yield f'{start} {lanes}X {gbps:>14} Active/  LinkUp)==> {far.port_lid(far_port):7} {far_port:4}[  ] "{far.name}" ( )'
            elif node.is_switch:
                yield f'{start}                Down/ Polling)==>             [  ] "" ( )'


def link_list(fabric):
    def end(node, port):
        return (f"{{ {'SW' if node.is_switch else 'CA'}{'-SM' * (node is fabric.master)} Ports:{node.ports:02X} SystemGUID:{node.guid:016x} "
                f"NodeGUID:{node.guid:016x} PortGUID:{node.port_guid(port):016x} VenID:0002C9 DevID:1017 Rev:000000A1 "
                f"{{{node.name}}} LID:{node.port_lid(port):04X} PN:{port:02X} }}")
    for node, port, far, far_port, lanes, speed in fabric.ends():
        yield f"{end(node, port)} {end(far, far_port)} PHY={lanes}x LOG=ACT SPD={LST_SPEEDS[speed]}"


def net_dump(fabric):
    def label(node, port):
        return f"1/{(port + 1) // 2}/{2 - port % 2}" if node.name.startswith("MF0;") else str(port)
    yield "# This database file was automatically generated by IBDIAG"
    for node in (node for node in fabric.nodes.values() if node.is_switch):
        yield f'\n"{node.name}", Mellanox, {node.guid:#x}, LID {node.lid}'
        yield "  #  : IB# : Sta  : PhysSta : MTU : LWA : LSA : FEC mode : Retran : Neighbor Guid : N# : NLID : Neighbor Description"
        for port in range(1, node.ports + 1):
            rest = "DOWN : POLL : N/A : N/A : N/A : N/A : N/A :  :  :  : "
            if port in node.cables:
                far, far_port, lanes, speed = node.cables[port]
                rest = (f"ACT : LINK UP : 5 : {lanes}x : {LST_SPEEDS[speed]} : NO-FEC : NO-RTR : {far.port_guid(far_port):#x} : "
                        f'{label(far, far_port)} : {far.port_lid(far_port)} : "{far.name}"')
            yield f"  {label(node, port):8} : {port} : {rest}"


def db_csv(fabric):
    nodes = fabric.nodes.values()
    yield "# This database file was automatically generated by IBDIAG\n\nSTART_NODES\nNodeDesc,NumPorts,NodeType,SystemImageGUID,NodeGUID"
    yield from (f'"{n.name}",{n.ports},{1 + n.is_switch},0x{n.guid:016x},0x{n.guid:016x}' for n in nodes)
    yield "END_NODES\n\nSTART_PORTS\nNodeGuid,PortGuid,PortNum,MKey,LID,LinkWidthActv,LinkSpeedActv,PortPhyState,PortState"
    yield from (f"0x{n.guid:016x},0x{n.guid:016x},0,0x5ec2e7,{n.lid},2,1,5,4" for n in nodes if n.is_switch)
    for n, port, _, _, lanes, speed in fabric.ends():
        yield f"0x{n.guid:016x},0x{n.port_guid(port):016x},{port},0x5ec2e7,{n.port_lid(port)},{DB_WIDTHS[lanes]},{DB_SPEEDS[speed]},5,4"
    yield "END_PORTS\n\nSTART_LINKS\nNodeGuid1,PortNum1,NodeGuid2,PortNum2"
    yield from (f"0x{a.guid:016x},{p},0x{b.guid:016x},{q}" for a, p, b, q, *_ in fabric.cables())
    yield "END_LINKS\n\nSTART_SM_INFO\nNodeGUID,PortNumber,Sm_Key,SmState,Priority"
    yield from (f"0x{n.guid:016x},1,0x5ec2e7,3,12" for n in nodes if n is fabric.master)
    yield "END_SM_INFO\n\nSTART_PM_INFO\nNodeGUID,PortNumber,SymbolErrorCounter,PortXmitData,SymbolErrorCounterExt"
    for n, port, *_ in fabric.ends():
        yield f"0x{n.guid:016x},{port},{min(n.errors.get(port, 0), 65535)},{random.randrange(10**6)},{n.errors.get(port, 0)}"
    yield "END_PM_INFO"


def dump_fts(fabric):
    for switch, exits in fabric.exits():
        yield f"Unicast lids [0x0-{fabric.next_lid - 1:#x}] of switch Lid {switch.lid} guid 0x{switch.guid:016x} ({switch.name}):"
        yield "  Lid  Out   Destination\n       Port     Info "
        for node, port in exits.items():
            yield f"0x{node.lid:04x} {port:03} : ({'Switch' if node.is_switch else 'Channel Adapter'} portguid 0x{node.guid:016x}: '{node.name}')"
        yield f"{len(exits)} valid lids dumped "


def opensm_lfts(fabric):
    for switch, exits in fabric.exits():
        yield f"Unicast lids [0-{fabric.next_lid - 1}] of switch Lid {switch.lid} guid 0x{switch.guid:016x} ('{switch.name}'):"
        for node, port in exits.items():
            yield f"0x{node.lid:04x} {port:03} # {'Switch' if node.is_switch else 'Channel Adapter'} portguid 0x{node.guid:016x}: '{node.name}'"
        yield f"{fabric.next_lid - 1} lids dumped"


def fdbs(fabric):
    for switch, exits in fabric.exits():
        yield f"dump_ucast_routes: Switch 0x{switch.guid:016x}\nLID    : Port : Hops : Optimal"
        yield from (f"0x{node.lid:04X} : {port:03}  : 01   : yes" for node, port in exits.items())


def sheet(fabric):
    yield "Label,From,From port,To,To port,Length (m),Cable type"
    for n, (a, p, b, q, *_) in enumerate(fabric.cables()):
        yield f'C{n:04},"{a.name}",{p},"{b.name}",{q},{n % 3 + 1},copper'


def topology_xml(fabric):
    yield '<?xml version="1.0" encoding="utf-8" ?>\n<Report>\n<LinkSummary>'
    for n, (a, p, b, q, *_) in enumerate(fabric.cables()):
        yield f"<Link><Cable><CableLabel>C{n:04}</CableLabel></Cable>"
        for node, port in (a, p), (b, q):
            yield f"<Port><NodeGUID>0x{node.guid:016x}</NodeGUID><PortNum>{port}</PortNum><NodeDesc>{node.name}</NodeDesc></Port>"
        yield "</Link>"
    yield "</LinkSummary>\n</Report>"


def link_summary(fabric):
    for n, (a, p, b, q, *_) in enumerate(fabric.cables()):
        yield f"100g;4096;;0;1m;C{n:04};copper;{p};{'SW' if a.is_switch else 'FI'};{a.name};{q};{'SW' if b.is_switch else 'FI'};{b.name}"


TOPOLOGIES = [ibnetdiscover, port_list, iblinkinfo, link_list, db_csv, net_dump]
TABLES = [dump_fts, opensm_lfts, fdbs]
PLANS = [sheet, topology_xml, link_summary]


def text(writer, fabric):
    return "".join(f"{line}\n" for line in writer(fabric))
