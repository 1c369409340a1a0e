"""Seeded Omni-Path fabrics and plans with much that is wrong, and command lines to try on them."""
import random
import re
from pathlib import Path

from snapshots import DOWN_PORT, ERRORS, TRAFFIC, cable, elements, fat_tree, io_unit, module

LINK_REPORTS = """links extlinks filinks islinks extislinks slowlinks slowconfiglinks slowconnlinks misconfiglinks
misconnlinks errors""".split()
PLAN_REPORTS = [f"verify{what}" for what in "fis sws nodes sms links extlinks filinks islinks extislinks all".split()]
POINTS = """sm nodetype:SW nodetype:FI nodetype:FI:port:2 rate:50g rate:100g rate:25g portstate:active portstate:down
portstate:notactive portstate:initarmed portphysstate:polling linkqual:5 linkqualLE:3
linkqualGE:4 linkcrc:16b linkcrcNE:14b led:on led:off nodepat:leaf0[1-3] nodepat:*:port:1 nodepat:ghost* ldr ldr:39
cabinftype:optical cabinftype:passive_copper cabinflenpat:2 cabinflenpat:2* cabinflenpat:?m cabinfvendnamepat:*Wire*
cabinfvendpnpat:LP* cabinfvendrevpat:01 cabinfvendsnpat:1* iocpat:* iocpat:*2 iocpat:*:port:1 ioctype:SRP ioctype:OTHER
labelpat:C1* lengthpat:2m cabledetpat:tray* linkdetpat:row?1 portdetpat:p* nodedetpat:rack?1 nodedetpat:*:port:1
smdetpat:* nodepatfile:nodes.txt nodepairpatfile:pairs.txt""".split()
ODD_VALUES = {"MTUSupported": [2048, 8192], "PortLTPCRCMode_Int": [0x332, 0x334], "PortState_Int": [2, 3],
              "PortStates": [0x400054], "LinkWidthEnabled_Int": [8, 7, 3], "LinkWidthSupported_Int": [8, 7],
              "LinkWidthDowngradeEnabled_Int": [0, 7, 12], "LinkWidthDowngradeSupported_Int": [7, 12],
              "LinkSpeedEnabled_Int": [1, 2], "LinkSpeedSupported_Int": [1, 2], "PortType_Int": [2, 3],
              "LinkDownReasonLog": [{"LinkDownReason_Int": 39, "NeighborLinkDownReason_Int": 0, "Timestamp": 1740000000}]}


def comparable(output):
    """Without the memory addresses that opareport prints as ids, and a start tag that it forgets."""
    return re.sub(r'(?<= id=")0x0000[5-7][0-9a-f]{11}(?=")| *<Port id="2">\n(?= *<(/Port|Problem)>)', "", output)


def odd_fabric(rng):
    tree = fat_tree(4, seed=rng.getrandbits(32), routes=False, fault_share=0.3)
    spare, dual, pair = tree.add("spare", 8, True), tree.add("dual hfi1_0", 2), [tree.add("pair hfi1_0") for _ in "ab"]
    for near, far in [(spare.port(1), spare.port(2)), (spare.port(3), dual.port(1)), (spare.port(4), dual.port(2)),
                      (pair[0].port(1), pair[1].port(1))]:
        cable(near, far)
        near.fields["CableInfo"] = far.fields["CableInfo"] = module(rng)
    for number in (5, 6):
        spare.port(number).fields |= DOWN_PORT
    dual.fields["Iou"] = io_unit(dual, 3)
    dual.fields["Iou"]["Ioc"][1]["Protocol"] = 1
    tree.hosts[1].fields["SystemImageGUID"] = hex(tree.hosts[0].guid)
    tree.hosts[2].fields["SystemImageGUID"] = tree.switches[1].fields["SystemImageGUID"] = 0
    tree.managers = [*tree.managers, spare][rng.randrange(2):]
    for port in rng.sample([port for node in tree.nodes for port in node.ports.values() if node not in tree.managers], 14):
        name = rng.choice(sorted(ODD_VALUES))
        port.fields[name + ' idx="0"' * name.endswith("Log")] = rng.choice(ODD_VALUES[name])
        port.counters |= {name: rng.randrange(12) for name in rng.sample(ERRORS, 8)}
    return tree


def sometimes(rng, share, value):
    return value if rng.random() < share else None


def planned_port(rng, node, number):
    """Names the port in one of the ways that the manual allows, now and then wrongly."""
    right = {"NodeGUID": hex(node.guid), "NodeDesc": node.name, "PortNum": number,
             "PortGUID": hex(node.guid + (0 if node.is_switch else number - 1)),
             "NodeType": "SW" if node.is_switch else "FI"}
    wrong = {"NodeGUID": "0x77", "NodeDesc": "ghost", "PortNum": rng.randrange(7), "PortGUID": "0x99",
             "NodeType": "FI" if node.is_switch else "SW"}
    given = {rng.choice(["NodeGUID", "NodeDesc", "PortGUID"])} | {name for name in right if rng.random() < 0.5}
    given |= {"PortNum"} if rng.random() < 0.8 else set()
    return {name: (wrong if rng.random() < 0.08 else right)[name] for name in right if name in given}


def planned_link(rng, ends, number):
    texts = {"CableLength": sometimes(rng, 0.7, f"{number % 3}m"), "CableLabel": f"C{number}" if number % 7 else None,
             "CableDetails": sometimes(rng, 0.5, "tray 4")}
    return {"Rate": sometimes(rng, 0.4, rng.choice(["100g", "100g", "50g"])),
            "MTU": sometimes(rng, 0.3, rng.choice([8192, 10240, 10240])), "Internal": sometimes(rng, 0.3, rng.randrange(2)),
            "LinkDetails": sometimes(rng, 0.5, f"row {number % 3}"), "Cable": sometimes(rng, 0.7, texts),
            "Port": [planned_port(rng, end.node, end.number) | {"PortDetails": sometimes(rng, 0.3, f"p{end.number}")}
                     for end in ends]}


def odd_plan(rng, tree):
    def some(items):
        chosen = [item for item in items if rng.random() < 0.9] + rng.sample(items, 2)
        return rng.sample(chosen, len(chosen))

    def planned_node(node):
        port = planned_port(rng, node, 1)
        return {"NodeGUID": port.get("NodeGUID"), "NodeDesc": port.get("NodeDesc", None if "NodeGUID" in port else node.name),
                "NodeDetails": sometimes(rng, 0.5, f"rack {rng.randrange(3)}")}

    ports = [port for node in tree.nodes for port in node.ports.values()]
    links = [rng.sample([port, port.peer], rng.choice([1] + [2] * 9)) for port in some(tree.links)]
    links += [rng.sample(ports, 2) for _ in range(3)] + [[tree.node("spare").ports[n] for n in (5, 6)[:rng.randint(1, 2)]]]
    managers = [planned_port(rng, node, 0 if node.is_switch else 1) | {"SMDetails": sometimes(rng, 0.7, "in the hall")}
                for node in some(tree.managers + tree.hosts[5:6])]
    return elements({"Report": {
        "LinkSummary": {"Link": [planned_link(rng, ends, number) for number, ends in enumerate(links)]},
        "Nodes": {"FIs": {"Node": list(map(planned_node, some(tree.hosts + tree.switches[:rng.randrange(2)])))},
                  "Switches": {"Node": list(map(planned_node, some(tree.switches)))}, "SMs": {"SM": managers}}}})


def write_cases(folder: Path, seed, count, reports=LINK_REPORTS + PLAN_REPORTS):
    """Writes the files, and returns command lines to run in that folder."""
    rng = random.Random(seed)
    tree = odd_fabric(rng)
    tree.nodes.sort(key=lambda node: node.guid)  # as in every snapshot that a tool wrote
    tree.save(folder / "fabric.xml")
    (folder / "plan.xml").write_text(odd_plan(rng, tree))
    (folder / "nodes.txt").write_text("leaf02\n# a remark\nn0000[1-3]*\n\nleaf02\nghost\n")
    (folder / "pairs.txt").write_text("n0000[12]*:n0000[56]*\nleaf01:spine01\n")
    limits = [f"{name} {rng.randrange(9)}" for name in rng.sample(ERRORS + TRAFFIC, 12)] + ["NumLanesDown 1"]
    (folder / "limits.conf").write_text("\n".join([*limits, "Threshold " + rng.choice(["Equal", "Greater"]), ""]))

    def point(about_plan):
        node = rng.choice(tree.nodes)
        named = [f"node:{node.name}", f"nodeguid:{node.guid:#x}", f"systemguid:{node.guid:#x}", f"lid:{node.lid}"]
        text = rng.choice([rng.choice(POINTS), rng.choice(POINTS), rng.choice(named) + rng.choice(["", ":port:1"]),
                           rng.choice([f"portguid:{node.guid:#x}", f"lid:{node.lid}:node", "nodeguid:0x77",
                                       f"gid:0xfe80000000000000:{node.guid:#x}"])])
        # Where a point with a port matches both in the fabric and in the plan, opareport may lose either.
        return text.partition(":port:")[0].replace("file:nodes.txt", ":leaf*") if about_plan else text

    def case():
        chosen = rng.sample(reports, rng.choice([1, 1, 1, 2]))
        about_plan = any(name.startswith("verify") for name in chosen)
        planned = about_plan or rng.random() < 0.5
        return ["-q", "-X", "fabric.xml", *["-T", "plan.xml"] * planned, *(word for name in chosen for word in ("-o", name)),
                "-d", str(rng.choice([0, 1, 2, 2, 3, 4, 5, 6, 7, 9])), *["-F", point(about_plan)] * (rng.random() < 0.5),
                *["-c", "limits.conf"] * rng.randrange(2), *rng.sample(["-x", "-x", "-x", "-P", "-H", "-N", "-Q", "-L"], rng.randrange(3))]

    return [case() for _ in range(count)]
