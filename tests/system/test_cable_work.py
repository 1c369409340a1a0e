"""Finding a bad cable and watching it, on ibsim with OpenSM."""
import re
import subprocess
import unittest

from lab import Lab, fat_tree
from program import PROGRAM, environment
from terminal import Terminal


class CableWork(unittest.TestCase):
    def setUp(self):
        self.net = fat_tree(4)
        self.lab = Lab(self.net)
        self.addCleanup(self.lab.close)

    def count(self, switch, port, counter, value):
        self.lab.console(f"PerformanceSet {self.net[switch].at(port)} PortCounters.{counter}={value}")

    def browse(self, *arguments):
        terminal = Terminal(*arguments, env=self.lab.env(), cwd=self.lab.folder, size=(100, 40))
        self.addCleanup(terminal.close)
        terminal.wait_for("8 hosts")
        return terminal

    def test_the_cable_whose_errors_grow_is_the_first_finding(self):
        self.count("leaf01", 2, "SymbolErrorCounter", 60000)
        self.count("leaf02", 1, "SymbolErrorCounter", 65535)
        self.count("leaf03", 3, "PortXmitWait", 900000000)
        with subprocess.Popen([PROGRAM, "-o", "health", "-i", "1", "--csv", "--check"], env=environment(**self.lab.env()),
                              cwd=self.lab.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as report:
            for errors in range(1, 100000):
                self.count("leaf04", 2, "PortRcvErrors", errors)
                try:
                    output, _ = report.communicate(timeout=0.1)
                    break
                except subprocess.TimeoutExpired:
                    pass
        findings = [line.split(",") for line in output.splitlines()[1:]]
        self.assertEqual([(row[1], row[4]) for row in findings], [
            ("errors-growing", "leaf04"), ("over-threshold", "leaf01"), ("saturated", "leaf02"), ("congestion", "leaf03")])
        self.assertEqual(report.returncode, 4)

    def test_a_watch_goes_through_errors_a_pull_a_reseat_and_a_clear(self):
        terminal = self.browse()
        terminal.keys("2", "/", "n00004", "Enter")
        terminal.wait_for("> n00004")
        terminal.keys("w")
        terminal.wait_for("leaf02 port 2 +<-> +n00004 mlx5_0 port 1", "CLEAN for")
        self.count("leaf02", 2, "SymbolErrorCounter", 4210)
        terminal.wait_for(r"ERRORS \+4,210")
        self.lab.console(f"Unlink {self.net['leaf02'].at(2)}")
        terminal.wait_for("DOWN for .*, was 4x EDR", "n00004 mlx5_0 port 1")
        self.lab.console(f"ReLink {self.net['leaf02'].at(2)}")
        terminal.wait_for(r"(?s)Timeline.*errors.*down.*up 4x EDR", "active 4x EDR +active 4x EDR")
        self.lab.peer("perfquery", "-R", self.lab.lids()[self.net["leaf02"].guid, 0], 2)
        screen = terminal.wait_for("cleared by someone else", r"Symbol errors +0 +\+4k clr")
        self.assertIsNone(re.search(r" -\d", screen))
        terminal.keys("b")
        terminal.wait_for("CLEAN for", "baseline set", r"Symbol errors +0 +0 ")

    def test_n_goes_to_the_watched_cable_that_is_not_clean(self):
        terminal = self.browse()
        terminal.keys("2/leaf02\rw")
        terminal.wait_for("4 CLEAN")
        terminal.keys("n")
        terminal.wait_for("Every watched cable is clean")
        self.lab.console(f"Unlink {self.net['leaf02'].at(2)}")
        terminal.wait_for("1 DOWN")
        terminal.keys("n")
        terminal.wait_for("Cable 2 of 4", "DOWN for .*, was 4x EDR", absent=["Sending .*█"])

    def test_errors_ranks_cables_and_takes_thresholds_from_a_file(self):
        self.count("leaf01", 2, "SymbolErrorCounter", 50)
        self.count("leaf03", 1, "PortRcvErrors", 2)
        (self.lab.folder / "limits").write_text("Threshold Equal\nRcvErrors 2\n")
        terminal = self.browse("-c", "limits")
        terminal.keys("4")
        terminal.wait_for(r"(?s)over limit +leaf03 .*old +leaf01")
        self.count("leaf04", 1, "SymbolErrorCounter", 3)
        terminal.wait_for(r"(?s)GROWING +leaf04 .*over limit +leaf03 ")

    def test_a_followed_opensm_log_names_a_pulled_host(self):
        terminal = self.browse("--log", "sm1/log")
        terminal.keys("7")
        terminal.wait_for("subnet up")
        self.lab.console(f"Unlink {self.net['leaf02'].at(2)}")
        terminal.wait_for("n00004 mlx5_0 .*left the subnet", "leaf02 .*a link of this switch", "link-down +leaf02 +2 +n00004")
