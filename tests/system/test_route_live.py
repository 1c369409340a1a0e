"""Routes that OpenSM made, beside infiniband-diags."""
import json
import random
import re
import unittest
import xml.etree.ElementTree as ElementTree

from lab import Lab, Net, fat_tree
from program import Case, rows
from terminal import Terminal
from test_route_reports import REPORTS


def ring(size):
    net = Net()
    hosts = [net.host(f"host{number} mlx5_0") for number in range(size)]
    switches = [net.switch(f"ring{number}", 4) for number in range(size)]
    for number, switch in enumerate(switches):
        net.cable(switch, 1, switches[(number + 1) % size], 2)
        net.cable(switch, 3, hosts[number], 1)
    return net


def ways_of(hops):
    ways = {}
    for hop in hops:
        ways.setdefault((hop["direction"], hop["dlid"]), []).append((hop["port"], hop["peer_port"], hop["peer_name"]))
    return ways


class WithOpenSM(Case):
    def test_hops_equal_ibtracert_for_every_lid_live_and_from_a_snapshot(self):
        with Lab(fat_tree(4, 3), opensm=["-l", "2"]) as lab:
            lids, rng = lab.lids(), random.Random(4)
            snapshot = self.write("fabric.xml", lab.run("-r", "-o", "snapshot").stdout)
            for _ in range(4):
                ends = rng.sample(sorted(lids), 2)
                source, destination = (lids[end] for end in ends)
                arguments = ["-o", "hops", "-S", f"lid:{source}", "-D", f"lid:{destination}"]
                ways = ways_of(lab.rows(*arguments))
                self.assertEqual(len(ways), sum(4 if port else 1 for _, port in ends))
                self.assertEqual(ways_of(rows(snapshot, *arguments)), ways)
                for (direction, dlid), hops in ways.items():
                    traced = lab.peer("ibtracert", source if direction == "out" else destination, dlid)
                    self.assertEqual(hops, re.findall(r'^\[(\d+)\] -> .*\}\[(\d+)\] lid \S+ "(.*)"', traced, re.M))

    def test_a_ring_can_deadlock_under_minhop_but_not_under_updn(self):
        net = ring(6)
        with Lab(net, opensm=["-R", "minhop"]) as lab:
            links = [row for row in lab.rows("-o", "creditloops", "--check", status=4) if row["loop"] == "1"]
            self.assertEqual(sorted(link["name"] for link in links), [f"ring{number}" for number in range(6)])
            self.assertEqual([link["peer_name"] for link in links], [link["name"] for link in links[1:] + links[:1]])
            self.assertIn("is in a CYCLE of 6", lab.run("-o", "validatecreditloops").stdout)
        with Lab(net, opensm=["-R", "updn", "-a", self.write("roots", f"{net['ring0'].guid:#x}\n")]) as lab:
            self.assertEqual(lab.rows("-o", "creditloops", "--check"), [])
            self.assertIn("30 analyzed routes, 0 incomplete routes\nRoutes are deadlock free",
                          lab.run("-o", "validatecreditloops").stdout)

    def test_every_report_works_on_infiniband(self):
        with Lab(fat_tree(4)) as lab:
            texts = {}
            for report in REPORTS:
                with self.subTest(report=report):
                    arguments = ["-o", report, "-d", 3, *["-D", "n00008"] * (report == "route")]
                    texts[report] = lab.run(*arguments).stdout
                    self.assertEqual(len(ElementTree.fromstring(lab.run(*arguments, "-x").stdout)), 1)
                    self.assertIn("Report", json.loads(lab.run(*arguments, "--json").stdout))
            self.assertIn("4 Links Traversed", texts["route"])
            self.assertIn("182 Analyzed Routes\n0 Incomplete", texts["validatevlroutes"])
            self.assertIn("Xmit All Paths:      Total: 96 ", texts["pathusage"])
            self.assertIn("MLID: 0x0000c000", texts["mcgroups"])
            dumped = re.findall(r"^0x(\w{4}) 0*(\d+) :", lab.peer("dump_fts"), re.M)
            self.assertCountEqual(re.findall(r"^    0x(\w{4}) +(\d+)", texts["linear"], re.M), dumped)

    def test_the_pane_follows_a_reroute_by_itself(self):
        net = fat_tree(4)
        with Lab(net) as lab, Terminal(env=lab.env(), cwd=lab.folder) as terminal:
            terminal.keys("2", "/", "n00003", "Enter", "s", "/", "n00008", "Enter", "d")
            screen = terminal.wait_for(r"Out to LID \d+: 4 links.*Back to LID \d+: 4 links")
            port, spine = re.search(r"leaf02.*\n\W+(\d+) .*\n\W+(spine0\d)", screen).groups()
            lab.console(f"Unlink {net['leaf02'].at(port)}")
            other = "spine01" if spine == "spine02" else "spine02"
            terminal.wait_for(rf"^\W+{other} ", f"Rerouted at .* the way out was by leaf02/{port} {spine}/4", absent=["BROKEN"])
            lab.console(f"Unlink {net['leaf04'].at(2)}")
            terminal.wait_for("BROKEN", "The way back ends: n00008 mlx5_0 port 1 is down; its cable goes to leaf04")


class WithTheDemo(unittest.TestCase):
    def test_lids_users_watch_and_analyses(self):
        with Terminal("--demo=8") as terminal:
            terminal.keys("2", "/", "n00032", "Enter", "d")
            terminal.wait_for(r"From n00001 mlx5_0 port 1 \(local\)", "4 links.*4 links")
            terminal.keys("Down", "w", "5")
            terminal.wait_for(r"^>\*")
            terminal.keys("u")
            terminal.wait_for(r"Leaving leaf01 port \d: 28 host pairs", r"Leaving spine0\d port 1: 28 host pairs")
            terminal.keys("a", "Down", "Down", "Enter")
            terminal.wait_for("992 paths between hosts", r"1 +up +32 +0 +28 +28 +28")


if __name__ == "__main__":
    unittest.main()
