"""Broken subnets on ibsim, with OpenSM. The unit tests have more kinds, on our own simulator."""
import unittest

from lab import Lab, Net, fat_tree
from program import Case
from terminal import Terminal
from test_live import QUICK, cables_in, cables_of


class SickSubnet(Case):
    def setUp(self):
        super().setUp()
        self.net = fat_tree(4)

    def spoil(self, lab, name, percent):
        for port in self.net[name].cables:
            lab.console(f"Error {self.net[name].at(port)} {percent}")

    def test_a_mute_switch_hides_only_what_lies_behind_it(self):
        with Lab(self.net) as lab:
            self.spoil(lab, "leaf03", 100)
            findings = lab.rows("-o", "health", status=3)
            self.assertEqual({("no-answer", "spine01", "3"), ("no-answer", "spine02", "3")},
                             {(row["kind"], row["name"], row["port"]) for row in findings if row["severity"] == "critical"})
            self.assertEqual(12, len([row for row in lab.rows("-o", "cables", status=3) if row["peer_guid"]]))

    def test_thirty_percent_loss_on_our_own_cable(self):
        with Lab(self.net) as lab:
            lab.console(f"PerformanceSet {self.net['leaf04'].at(3)} PortCounters.SymbolErrorCounter=4200")
            lab.console(f"Error {self.net['leaf01'].at(1)} 30")
            self.assertEqual(cables_of(self.net), cables_in(lab.rows("-o", "cables")))
            counts = {(row["name"], row["port"]): row["SymbolErrorCounter"] for row in lab.rows("-o", "counters")}
            self.assertEqual("4200", counts.pop(("leaf04", "3")))
            self.assertEqual(["0"] * 31, list(counts.values()))

    def test_a_chain_of_more_than_63_hops(self):
        net = Net()
        last = net.host("n1 mlx5_0"), 1
        for hops in range(1, 67):
            switch = net.switch(f"hop{hops}", 2)
            net.cable(*last, switch, 1)
            last = switch, 2
        with Lab(net, opensm=None) as lab:
            done = lab.run("-o", "cables", status=3)
            self.assertIn("more than 63 hops", done.stderr)
            self.assertIn("hop63", done.stdout)
            self.assertNotIn("hop64", done.stdout)

    def test_a_new_master_takes_over_and_reassigns_lids(self):
        with Lab(self.net, opensm=None) as lab:
            first = lab.start_manager("-p", 1)
            with Terminal(env=lab.env(host=self.net["n00003"]) | QUICK, cwd=lab.folder, size=(140, 60)) as terminal:
                terminal.wait_for("SM n00001", "swept")
                first.terminate()
                first.wait()
                lab.start_manager("-p", 9, "-r", "-l", 2, host=self.net["n00008"])
                lid = lab.lids()[self.net["n00005"].guid, 1]
                terminal.keys("2")
                terminal.wait_for("SM n00008", "8 hosts", rf"n00005 mlx5_0 .* {lid}\b")
                terminal.keys("7")
                terminal.wait_for("sm +n00008.*is master", "lid +n00005", absent=["link-down", "node-gone"])


if __name__ == "__main__":
    unittest.main()
