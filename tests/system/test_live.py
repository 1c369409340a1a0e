"""Reports on ibsim and OpenSM, against what infiniband-diags finds there."""
import re
import unittest

from lab import Lab, Net, fat_tree
from program import Case
from terminal import Terminal, wait_until

QUICK = {"FABSCOPE_INTERVALS_VISIBLE_MS": "100"}
RATES = ["1xSDR", "4xDDR", "4xQDR", "4xFDR10", "8xFDR", "12xEDR", "2xHDR"]


def mixed_net():
    """Every rate, a host on two switches, a router, parallel cables, and a switch cabled to itself."""
    net = Net()
    first = net.host("first mlx5_0")
    left, right = net.switch("left", 16), net.switch("right", 16)
    net.cable(first, 1, left, 1)
    for port, rate in enumerate(RATES, 1):
        net.cable(net.host(f"h{port} mlx5_0"), 1, right, port, rate)
    both = net.host("both mlx4_0", 2)
    net.cable(both, 1, left, 2)
    net.cable(both, 2, right, 10, "4xFDR10")
    net.cable(net.add("Rt", "router", 2), 2, left, 3, "4xQDR")
    net.cable(left, 15, right, 15)
    net.cable(left, 16, right, 16, "4xFDR10")
    net.cable(left, 8, left, 9)
    return net


def cables_of(net):
    return {(frozenset([(node.guid, port, node.name), (peer.guid, peer_port, peer.name)]), rate)
            for node in net.values() for port, (peer, peer_port, rate) in node.cables.items()}


def cables_in(rows):
    return {(frozenset((int(row[f"{end}guid"], 16), int(row[f"{end}port"]), row[f"{end}name"]) for end in ("", "peer_")),
             row["width"] + row["speed"]) for row in rows}


def fields(text):
    return {name: int(value) for name, value in re.findall(r"^(\w+):\.+(\d+)$", text, re.M)}


class Healthy(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.net = mixed_net()
        cls.lab = cls.enterClassContext(Lab(cls.net, opensm=["-l", "2"]))
        cls.lids = cls.lab.lids()

    def lid(self, guid, port):
        return self.lids.get((guid, 0)) or self.lids[guid, port]

    def set_counters(self, name, port, **values):
        for counter, value in values.items():
            attribute = "PortCountersExtended" if counter.endswith("Data") else "PortCounters"
            self.lab.console(f"PerformanceSet {self.net[name].at(port)} {attribute}.{counter}={value}")

    def counters(self, *arguments):
        return {(row["name"].split()[0], int(row["port"])): row for row in self.lab.rows("-o", "counters", *arguments)}

    def test_cables_are_the_same_from_a_host_a_second_port_and_a_switch(self):
        for name in ("first", "both", "right"):
            rows = self.lab.rows("-o", "cables", host=self.net[name])
            self.assertEqual(cables_in(rows), cables_of(self.net), name)
            self.assertEqual(len(rows), len(cables_of(self.net)))
            self.assertEqual({row["state"] for row in rows}, {"active"})

    def test_cables_are_those_of_ibnetdiscover(self):
        saved = self.lab.folder / "saved.net"
        saved.write_text(self.lab.peer("ibnetdiscover"))
        self.assertEqual(self.lab.rows("-o", "cables"), self.lab.rows(saved, "-o", "cables"))

    def test_counters_are_those_of_perfquery(self):
        self.set_counters("right", 3, SymbolErrorCounter=4200, PortXmitWait=77, PortRcvData=2**40)
        self.set_counters("both", 2, PortRcvErrors=9, LinkDownedCounter=3)
        rows = self.counters()
        self.assertEqual(len(rows), 2 * len(cables_of(self.net)))
        self.assertEqual(rows["right", 3]["SymbolErrorCounter"], "4200")
        for (name, port), row in rows.items():
            theirs = fields(self.lab.peer("perfquery", self.lid(self.net[name].guid, port), port))
            # Asking moves the traffic counters.
            errors = {key: str(value) for key, value in theirs.items() if key in row and not re.search("Data|Pkts|QP1", key)}
            self.assertGreaterEqual(len(errors), 13)
            self.assertEqual({key: row[key] for key in errors}, errors, (name, port))
        wide = fields(self.lab.peer("perfquery", "-x", self.lid(self.net["right"].guid, 3), 3))["PortRcvData"]
        self.assertTrue(2**40 <= int(rows["right", 3]["PortRcvData"]) <= wide)

    def test_only_clearing_sends_a_set(self):
        self.set_counters("left", 2, SymbolErrorCounter=5)
        self.set_counters("right", 1, SymbolErrorCounter=6)
        self.lab.run("-o", "snapshot", "-s", "-r", "-V", "-A", service_us=0, status=None)
        self.assertEqual(self.lab.counts()["sets"], 0)
        self.lab.run("-o", "none", "-a", "-F", "both", service_us=0)
        self.assertEqual(self.lab.counts()["sets"], 8)  # two attributes at both ends of two cables
        rows = self.counters()
        self.assertEqual((rows["left", 2]["SymbolErrorCounter"], rows["right", 1]["SymbolErrorCounter"]), ("0", "6"))

    def test_a_snapshot_holds_the_tables_that_ibroute_shows(self):
        saved = self.lab.folder / "saved.xml"
        saved.write_text(self.lab.run("-o", "snapshot", "-r", status=None).stdout)
        base = self.lids[self.net["h3"].guid, 1]
        theirs = dict(re.findall(r"^0x(\w+) (\d+)", self.lab.peer("ibroute", self.lid(self.net["left"].guid, 0)), re.M))
        for source in ([], [saved]):
            hops = [row for row in self.lab.rows(*source, "-o", "hops", "-S", "first", "-D", "h3")
                    if row["direction"] == "out" and row["name"] == "left"]
            self.assertEqual({int(row["dlid"], 0): int(row["port"]) for row in hops},
                             {lid: int(theirs[f"{lid:04x}"]) for lid in range(base, base + 4)})

    def test_the_choices_are_explained(self):
        lines = self.lab.run("-o", "counters", "--verbose=20").stderr
        for choice in ("using ibsim0/1: active", "is InfiniBand", "64-bit data counters", "at most 8 SMPs"):
            self.assertIn(choice, lines)


class Changing(Case):
    def setUp(self):
        super().setUp()
        self.net = fat_tree(6)

    def test_windows_are_kept(self):
        with Lab(self.net) as lab:
            for arguments, window in ([], 8), (["--window", 3], 3):
                lab.run("-o", "counters", *arguments, service_us=500)
                counts = lab.counts()
                self.assertLessEqual(counts["peak_smps"], window)
                self.assertLessEqual(counts["peak_others"], 64)
                self.assertEqual(counts["peak_at_agent"], 2)

    def test_no_subnet_manager(self):
        with Lab(self.net, opensm=None) as lab:
            rows = lab.rows("-o", "cables")
            self.assertEqual(cables_in(rows), cables_of(self.net))
            self.assertEqual({row["state"] for row in rows}, {"init"})
            self.assertIn("no subnet manager", lab.run("-o", "counters", status=3, service_us=0).stderr)
            self.assertEqual(lab.counts()["others"], 0)

    def test_a_mute_host_is_named_and_the_rest_is_shown(self):
        with Lab(self.net) as lab:
            lab.console(f"Error {self.net['n00009'].at(1)} 100")
            done = lab.run("-o", "cables", "--csv", status=3)
            self.assertIn("unknown beyond leaf03 port 3", done.stderr)
            self.assertIn("M_Key", done.stderr)
            self.assertEqual(done.stdout.count("mlx5_0"), 17)

    def test_loss_changes_nothing(self):
        with Lab(self.net) as lab:
            for name in ("n00005", "n00011", "spine02", "leaf04"):
                for port in self.net[name].cables:
                    lab.console(f"Error {self.net[name].at(port)} 15")
            self.assertEqual(cables_in(lab.rows("-o", "cables")), cables_of(self.net))

    def test_a_duplicate_guid_is_shown_in_both_places(self):
        with Lab(self.net, opensm=None) as lab:
            for original, copy in ("n00004", "n00013"), ("leaf03", "leaf06"):
                lab.console(f"Guid {self.net[copy].label} {self.net[original].guid:#x}")
                self.net[copy].guid = self.net[original].guid
            self.assertEqual(cables_in(lab.rows("-o", "cables")), cables_of(self.net))

    def test_a_standby_manager_is_listed(self):
        with Lab(self.net, opensm=["-p", "5"]) as lab:
            lab.start_manager("-p", "1", host=self.net["n00007"], ready="STANDBY")
            wait_until(lambda: re.search(r"(?s)Master.*n00001.*Standby.*n00007|Standby.*n00007.*Master.*n00001",
                                         lab.run("-o", "brnodes").stdout.split("Connected SMs")[-1]), lambda: "two managers")

    def test_groups_that_do_not_fit_one_mad_are_never_given_as_whole(self):
        for extra, status in (2, 0), (3, 3):
            groups = "".join(f"mgid=ff12:401b::{number + 1}\n" for number in range(extra))
            partitions = self.write("partitions", f"Default=0x7fff, ipoib :\n{groups}ALL=full;\n")
            with Lab(self.net, opensm=["-P", partitions]) as lab:
                done = lab.run("-o", "mcgroups", status=status)
                self.assertEqual(done.stdout.count("MGID: 0xff12401b"), 3)
                self.assertEqual("cut short" in done.stderr, bool(status))
                self.assertIn("--sa-key-file", done.stderr)

    def test_the_browser_sees_cables_move_off_screen_and_its_own_port_go_down(self):
        with Lab(self.net) as lab, Terminal(env=lab.env(host=self.net["n00002"]) | QUICK, cwd=lab.folder, size=(120, 40)) as terminal:
            terminal.wait_for("18 hosts", "swept")
            terminal.keys("7")
            lab.console(f"Unlink {self.net['leaf01'].at(4)}")  # on the way to every other leaf
            lab.console(f"Unlink {self.net['leaf05'].at(2)}")
            terminal.wait_for("17 hosts", "link-down +leaf05 +2 +n00014", "link-down .*spine01")
            lab.console(f"Link {self.net['leaf01'].at(4)} {self.net['n00014'].at(1)}")
            terminal.wait_for("18 hosts", "node-back +n00014")
            lab.console(f"Unlink {self.net['n00002'].at(1)}")
            terminal.wait_for("our own port ibsim0/1 is down", "18 hosts")
            lab.console(f"ReLink {self.net['n00002'].at(1)}")
            terminal.wait_for("link-up .*n00002", "18 hosts", absent=["own port", "node-gone +leaf"])
            terminal.keys("q")
            self.assertEqual(terminal.status(), 0)
