"""The route reports on snapshots: beside the real opareport, and as our own tables."""
import re
import subprocess
import unittest
import xml.etree.ElementTree as ElementTree

from preload import peer, simulated
from program import Case, rows, json_tree, run
from snapshots import Snapshot, cable, fat_tree

REPORTS = """linear mcast mcgroups portgroups portusage pathusage treepathusage validateroutes validatevlroutes
    validatecreditloops validatevlcreditloops validatemcroutes validatepgs route""".split()
ENDS = ["-S", "nodepat:n0000[13]*", "-D", "node:n00008 hfi1_0"]


def sick_tree():
    """Leaves have two hosts, and then two uplinks. There is one fault of each kind."""
    tree = fat_tree(4, seed=2)
    leaf = {number: tree.node(f"leaf{number:02}") for number in range(1, 5)}
    lid = {number: tree.node(f"n{number:05} hfi1_0").lid for number in range(1, 9)}
    del leaf[1].exits[lid[8]]
    leaf[2].exits[lid[3]] = 2
    leaf[3].exits[lid[5]] = 3
    leaf[1].floods = {mlid: 0b11110 for mlid, _ in tree.groups}
    return tree


def ring(size):
    fabric = Snapshot()
    switches = [fabric.add(f"ring{number}", 4, True) for number in range(size)]
    for number, switch in enumerate(switches):
        cable(switch.port(1), switches[(number + 1) % size].port(2))
        cable(switch.port(3), fabric.add(f"host{number}").port(1))
    fabric.managers = fabric.hosts[:1]
    fabric.route()
    return fabric


def without_addresses(text):
    """opareport prints dates, and memory addresses as ids."""
    return re.sub(r' (date|unixtime)="[^"]*"|(?<= id=")0x0000[5-7][0-9a-f]{11}(?=")', "", text)


class BesideOpareport(Case):
    def assert_same(self, path, *arguments):
        arguments = ["-q", "-X", str(path), *map(str, arguments)]
        with self.subTest(arguments=arguments[3:]):
            expected = subprocess.run(["opareport", *arguments], capture_output=True, text=True, check=True).stdout
            self.assertEqual(without_addresses(run(*arguments).stdout), without_addresses(expected))

    def test_every_report_at_every_detail_on_a_sick_tree(self):
        path = sick_tree().save(self.folder / "tree.xml")
        for report in REPORTS:
            # From detail 3 on, the search for credit loops prints how long it took.
            for detail in range(3 if "credit" in report else 4):
                for form in ([], ["-x"]):
                    self.assert_same(path, "-o", report, "-d", detail, *form, *ENDS * (report == "route"))

    def test_hidden_names_and_hardware_only(self):
        path = sick_tree().save(self.folder / "tree.xml")
        for report in REPORTS:
            self.assert_same(path, "-o", report, "-x", "-N", *["-H"] * (report != "mcgroups"), *ENDS * (report == "route"))

    def test_a_snapshot_without_tables(self):
        path = fat_tree(4, routes=False).save(self.folder / "bare.xml")
        for report in ("linear", "pathusage", "validateroutes", "route"):
            self.assert_same(path, "-o", report, *ENDS * (report == "route"))

    def test_an_end_that_is_not_found_skips_the_route(self):
        path = fat_tree(4).save(self.folder / "tree.xml")
        self.assert_same(path, "-o", "route", "-S", "lid:1", "-D", "lid:99")
        self.assert_same(path, "-o", "route", "-S", "node:nobody", "-D", "lid:99", "-x")
        run(path, "-o", "hops", "-S", "lid:1", "-D", "lid:99", status=1)

    def test_credit_loops_in_a_ring(self):
        self.assert_same(ring(6).save(self.folder / "ring.xml"), "-o", "validatecreditloops")

    def test_port_groups(self):
        tree = fat_tree(4)
        leaf, far = tree.node("leaf01"), tree.node("n00008 hfi1_0")
        leaf.switch_fields |= {"PortGroupTop": 2, "AdaptiveRouting": "0x8000", "PortGroupFDBCap": 8192}
        leaf.fields["SwitchData"] = tree.switch_elements(leaf)["SwitchData"] | {
            "PortGroupSize": 256,
            "PortGroupElements": {'Value PortGroupNumber="0"': "0xc", 'Value PortGroupNumber="1"': "0x6"},
            "PortGroupFDB": {f'Value LID="{far.lid}"': 0, f'Value LID="{far.lid - 1}"': 1}}
        path = tree.save(self.folder / "groups.xml")
        self.assertIn("terminates at the wrong device", run(path, "-o", "validatepgs").stdout)
        for report in ("portgroups", "validatepgs"):
            self.assert_same(path, "-o", report, "-d", 3)


class BesideLiveOpareport(Case):
    def test_on_the_simulator(self):
        env = simulated(sick_tree().save(self.folder / "tree.xml"))
        for report in (["route", "-D", "node:leaf04"], ["route", "-D", "lid:7", "-x"], ["portgroups"], ["mcast"], ["mcgroups"]):
            with self.subTest(report=report):
                arguments = ["-q", "-m", "-o", *report]
                self.assertEqual(without_addresses(run(*arguments, env=env).stdout),
                                 without_addresses(peer("opareport", *arguments, env=env)))


class OnSnapshots(Case):
    def setUp(self):
        super().setUp()
        self.path = sick_tree().save(self.folder / "tree.xml")

    def test_json_and_xml_are_well_formed(self):
        for path in (self.path, ring(5).save(self.folder / "ring.xml")):
            for report in REPORTS:
                with self.subTest(report=report):
                    arguments = [path, "-o", report, "-d", 3, *["-S", "lid:1", "-D", "lid:3"] * (report == "route")]
                    tree = json_tree(*arguments)["Report"]
                    root = ElementTree.fromstring(run(*arguments, "-x").stdout)
                    self.assertEqual([child.tag for child in root], [name for name in tree if name[0] != "@"])

    def test_a_broken_route_ends_with_its_cause(self):
        hops = rows(self.path, "-o", "hops", "-S", "n00001", "-D", "n00008")
        self.assertEqual([hop["direction"] for hop in hops], ["out"] * 2 + ["back"] * 4)
        self.assertEqual([hop["problem"] for hop in hops if hop["problem"]], ["leaf01 has no entry for LID 8"])
        run(self.path, "-o", "hops", "-S", "n00001", "-D", "n00008", "--check", status=4)
        run(self.path, "-o", "hops", "-S", "n00001", "-D", "n00007", "--check")

    def test_faults_are_folded_by_place(self):
        found = {(row["name"], row["problem"]) for row in rows(self.path, "-o", "routefaults")}
        self.assertEqual(found, {("leaf01", "no entry"), ("n00004 hfi1_0", "gets others' packets"),
                                 ("leaf03", "routes go in a loop"), ("spine01", "routes go in a loop")})

    def test_tiers_add_up(self):
        tiers = rows(fat_tree(4).save(self.path), "-o", "tierpaths")
        self.assertEqual([(row["tier"], row["way"], row["ports"], row["least"], row["most"]) for row in tiers],
                         [("1", "to hosts", "8", "7", "7"), ("1", "up", "8", "6", "6"), ("2", "down", "8", "6", "6")])

    def test_a_file_without_a_local_port_needs_a_source(self):
        self.assertIn("give -S", run(self.path, "-o", "hops", "-D", "n00008", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
