"""The reports about nodes: beside the real opareport, as JSON, and on InfiniBand."""
import json
import random
import re
import xml.etree.ElementTree as ElementTree

from odd_snapshots import odd_snapshot
from preload import peer, simulated
from program import Case, json_tree, run
from snapshots import fat_tree

REPORTS = "comps brcomps nodes brnodes ious otherports lids vfinfo vfmember bfrctrl quarantinednodes linkinfo".split()
POINTS = ["node:edge1", "node:edge1:port:1", "node:edge2:port:0", "node:host1 hfi1_0:port:2", "nodetype:FI", "iocpat:*1",
          "systemguid:0x0011750101000010", "portstate:active"]
TEXT_FILE = """switchguid=0x20
Switch	3 "S-0000000000000020"		# "leaf" enhanced port 0 lid 2 lmc 0
[1]	"H-0000000000000010"[1](2c90300000011) 		# "n1 mlx5_0" lid 4 4xHDR
[2]	"R-0000000000000030"[1](2c90300000031) 		# "gateway" lid 9 2xFDR

caguid=0x10
Ca	2 "H-0000000000000010"		# "n1 mlx5_0"
[1](2c90300000011) 	"S-0000000000000020"[1]		# lid 4 lmc 1 "leaf" lid 2 4xHDR

rtguid=0x30
Rt	1 "R-0000000000000030"		# "gateway"
[1](2c90300000031) 	"S-0000000000000020"[2]		# lid 9 lmc 0 "leaf" lid 2 2xFDR
"""


def leaves_of_xml(element, path=""):
    yield from ((f"{path}/@{name}", value) for name, value in element.attrib.items())
    for child in element:
        yield from leaves_of_xml(child, f"{path}/{child.tag}")
    if not len(element) and "\n" not in (element.text or "") and (element.text or not element.attrib):
        yield path, element.text or ""


def leaves_of_json(value, path=""):
    if isinstance(value, dict):
        for key, member in value.items():
            yield from leaves_of_json(member, path if key == "#text" else f"{path}/{key}")
    elif isinstance(value, list):
        for item in value:
            yield from leaves_of_json(item, path)
    else:
        yield path, str(value)


class BesideOpareport(Case):
    def assert_same(self, *arguments):
        self.assertEqual(run(*arguments).stdout.splitlines(), peer("opareport", *arguments).splitlines(), arguments)

    def test_each_report_with_random_fields_and_options(self):
        for seed in (1, 2, 4, 5):
            path, rng = odd_snapshot(seed).save(self.folder / "odd.xml"), random.Random(seed)
            self.assert_same("-q", "-X", path, "-o", "snapshot")
            for report in REPORTS:
                for form in [[], ["-x"]][:1 + (report != "linkinfo")]:
                    self.assert_same("-q", "-X", path, "-o", report, "-d", 10, *form)
                    self.assert_same("-q", "-X", path, "-o", report, "-d", rng.randrange(9), *form,
                                     *rng.sample(["-P", "-H", "-N", "-Q"], rng.randrange(3)),
                                     *rng.choice([[], ["-F", rng.choice(POINTS)]]))

    def test_several_reports_come_in_opareports_order(self):
        path = fat_tree(4).save(self.folder / "tree.xml")
        self.assert_same("-q", "-X", path, *(word for report in reversed(REPORTS) for word in ("-o", report)))

    def test_quarantined_nodes_of_a_live_fabric(self):
        for form in ([], ["-x"]):
            arguments, env = ["-q", "-o", "quarantinednodes", *form], simulated("opa")
            ours, theirs = (re.sub("<Report .*", "", text)
                            for text in (run(*arguments, env=env).stdout, peer("opareport", *arguments, env=env)))
            self.assertIn("Undefined Link", ours)
            self.assertEqual(ours, theirs)


class Trees(Case):
    def test_json_holds_what_xml_holds(self):
        infiniband = self.write("ib.xml", run("--demo=4", "-s", "-V", "-o", "snapshot").stdout)
        for path in (odd_snapshot(1).save(self.folder / "odd.xml"), infiniband):
            for report in REPORTS:
                arguments = [path, "-o", report, "-d", 3 if report == "vfmember" else 10]
                from_xml = leaves_of_xml(ElementTree.fromstring(run(*arguments, "-x").stdout))
                from_json = leaves_of_json(json_tree(*arguments)["Report"])
                self.assertEqual(*({leaf for leaf in leaves if leaf[0] != "/@options"} for leaves in (from_json, from_xml)))

    def test_hostile_names_stay_text(self):
        tree = fat_tree(4)
        tree.hosts[0].name = "MARK"
        name = b'\x1b[2J</Node>"\xff'
        path = self.write("f.xml", tree.text().replace("<NodeDesc>MARK", f'<NodeDesc bytes="{name.hex()}">'))
        for report in ("comps", "brnodes", "lids", "linkinfo"):
            self.assertIn('\\x1b[2J</Node>"\\xff', run(path, "-o", report, "-d", 4).stdout)
            names = ElementTree.fromstring(run(path, "-o", report, "-x").stdout).iter("NodeDesc")
            self.assertIn('\\x1b[2J</Node>"\\xff', [element.text for element in names])
            self.assertIn('\x1b[2J</Node>"\\xff', dict.fromkeys(
                value for _, value in leaves_of_json(json.loads(run(path, "-o", report, "--json").stdout))))


class InfiniBand(Case):
    def test_a_text_file_gives_what_it_knows(self):
        path = self.write("f.net", TEXT_FILE)
        brief = run(path, "-o", "brnodes")
        self.assertIn("0x0000000000000010 FI n1 mlx5_0\n      1 0x0004 0x0002c90300000011    4     HDR\n", brief.stdout)
        self.assertIn("1 Connected Routers in Fabric:\n", brief.stdout)
        self.assertIn("does not say which subnet managers there are", brief.stderr)
        self.assertIn("0x0004-0x0005 0x0000000000000010   1 FI n1 mlx5_0\n", run(path, "-o", "lids").stdout)
        self.assertEqual(re.findall(r"0x0+(\w+) +(\d) ", run(path, "-o", "otherports").stdout), [("10", "2"), ("20", "3")])
        full = run(path, "-o", "nodes", "-d", 5).stdout
        self.assertIn("BaseVer: - SmaVer: -", full)
        self.assertNotIn("M_KEY", full)
        self.assertIn("-V -o snapshot", run(path, "-o", "vfinfo", status=1).stderr)

    def test_tables_and_counters_are_fetched_only_if_asked_for(self):
        arguments = ["--demo=4", "-o", "nodes", "-d", 5, "-F", "lid:1"]
        plain, full = run(*arguments).stdout, run(*arguments, "-s", "-V").stdout
        self.assertIn("MTU  Active: 4096 bytes", plain)
        for part in ("PortStatus:", "SLtoVL:", "P_Key Table:0xFFFF"):
            self.assertNotIn(part, plain)
            self.assertIn(part, full)

    def test_partitions_stand_for_virtual_fabrics(self):
        saved = run("--demo=4", "-V", "-o", "snapshot").stdout
        tables = iter(["7fff00108010", "7fff00108010", "ffff00100000"])  # of the first three hosts
        path = self.write("f.xml", re.sub(r'(<NodeType_Int>1<.*?"P_KeyTable">)\w{12}', lambda host: host[1] + next(tables), saved,
                                          count=3, flags=re.S))
        self.assertRegex(run(path, "-o", "vfinfo").stdout, r"0x10   Members: 2 full, 1 limited\n(.*\n)+.*0x7fff .*, 2 limited")
        self.assertIn("    Default           0x7fff  Limited\n    Partition 0x0010  0x0010  Limited\n", run(path, "-o", "vfmember").stdout)

    def test_what_infiniband_lacks_is_said(self):
        self.assertIn("InfiniBand has no buffer control tables", run("--demo=4", "-o", "bfrctrl").stdout)
        self.assertIn("InfiniBand has no quarantine", run("--demo=4", "-o", "quarantinednodes").stderr)
