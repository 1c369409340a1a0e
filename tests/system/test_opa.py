"""fabscope on a live Omni-Path fabric: the demo, and the simulator behind libibumad."""
import json
import random
import re
from contextlib import contextmanager

from preload import peer, simulated
from program import Case, rows, run
from snapshots import cable, fat_tree, module
from terminal import Terminal, wait_until

REPORTS = ("links", "lids", "slowconnlinks", "errors", "linear", "mcast", "mcgroups", "ious", "vfinfo")


class ServedSnapshots(Case):
    maxDiff = None

    def test_mads_tell_what_opareport_reads_from_the_file(self):
        for seed in (1, 2, 3):
            path = fat_tree(8, seed=seed, fault_share=0.2).save(self.folder / "fabric.xml")
            for report in REPORTS:
                with self.subTest(seed=seed, report=report):
                    self.assertEqual(run(f"--demo={path}", "-o", report).stdout, peer("opareport", "-q", "-X", path, "-o", report))

    def test_opareport_and_fabscope_see_the_same_live_fabric(self):
        tree = fat_tree(8, seed=4)
        del tree.hosts[-1].fields["Iou"]  # opareport prints 0 for any RDMA read depth that it gets by MAD
        env = simulated(tree.save(self.folder / "fabric.xml"))
        for options in (["-o", "bfrctrl"], ["-o", "comps", "-d", 10, "-s", "-V"]):
            # LocalPort is where a query came in, which differs between a directed route and a LID.
            ours, theirs = (re.sub(r"LocalPort: +\d+ +", "", text) for text in (
                run(*options, env=env).stdout, peer("opareport", "-q", "-m", "-M", *options, env=env)))
            self.assertEqual(ours, theirs)

    def test_cables_and_counters_are_the_files(self):
        path = fat_tree(8, seed=5).save(self.folder / "fabric.xml")
        for report in ("cables", "modules", "counters"):
            self.assertEqual(rows(f"--demo={path}", "-o", report), rows(path, "-o", report))


class LocalPort(Case):
    def setUp(self):
        super().setUp()
        self.counts = self.folder / "counts.json"

    def stats(self):
        return json.loads(self.counts.read_text())

    def test_any_device_name_will_do_and_nothing_is_written(self):
        path = fat_tree(16).save(self.folder / "fabric.xml")
        env = simulated(path, devices="opap134s0", service_us=100, stats=self.counts)
        self.assertIn("<PortStatus>", run("-o", "snapshot", "-s", "-r", "-V", env=env).stdout)
        stats = self.stats()
        self.assertEqual((stats["sets"], stats["unanswered"]), (0, 0))
        self.assertLessEqual(stats["peak_smps"], 8)
        self.assertLessEqual(stats["peak_others"], 64)
        self.assertLessEqual(stats["peak_at_agent"], 2)

    def test_a_port_without_the_full_key_says_so_and_bothers_nobody(self):
        done = run("-o", "links", status=1, env=simulated("opa", limited=1, stats=self.counts))
        self.assertIn("0xffff", done.stderr.lower())
        self.assertEqual(self.stats()["unanswered"], 0)

    def test_an_sa_table_longer_than_a_mad_arrives_whole(self):
        tree = fat_tree(12)
        tree.join(tree.hosts)
        text = run("-o", "mcgroups", env=simulated(tree.save(self.folder / "fabric.xml"))).stdout
        self.assertEqual(text.count("PortGid:"), 4 + len(tree.hosts))

    def test_lids_wider_than_16_bits(self):
        tree = fat_tree(4, routes=False)
        for node in tree.nodes[2:]:
            node.lid += 0x10000
        tree.route()
        tree.node("n00005 hfi1_0").ports[1].counters["LinkDowned"] = 77
        path = tree.save(self.folder / "fabric.xml")
        for report in ("lids", "errors", "linear"):
            self.assertEqual(run("-o", report, env=simulated(path)).stdout, run(path, "-o", report).stdout)

    def test_an_adapter_with_two_ports_answers_on_each(self):
        tree = fat_tree(4, routes=False)
        tree.node("leaf04").port_count = tree.node("leaf03").port_count = 5
        host = tree.add("twin hfi2_0", 2)
        for number, leaf in ((1, "leaf03"), (2, "leaf04")):
            cable(host.port(number), tree.node(leaf).port(5))
            host.port(number).fields["CableInfo"] = module(random.Random(number))
            host.port(number).counters["LinkDowned"] = 10 * number
        path = tree.save(self.folder / "fabric.xml")
        for report in ("cables", "counters", "modules"):
            self.assertEqual(rows("-o", report, env=simulated(path)), rows(path, "-o", report))

    def test_clearing_counters_takes_one_set_a_node(self):
        tree = fat_tree(4)
        run("-o", "none", "-a", env=simulated(tree.save(self.folder / "fabric.xml"), stats=self.counts))
        self.assertEqual(self.stats()["sets"], len(tree.nodes))

    @contextmanager
    def asked_about_the_beacon(self):
        with Terminal(env=simulated("opa", stats=self.counts)) as terminal:
            terminal.keys("3", "/", "n001 ")
            terminal.wait_for(r"leaf01 +1 .*n001", absent=["n002"])
            terminal.keys("Enter", "w", "6", "L")
            terminal.wait_for("light the LED of leaf01 port 1")
            yield terminal

    def test_the_beacon_needs_a_yes(self):
        with self.asked_about_the_beacon() as terminal:
            terminal.keys("n", "q")
            self.assertEqual(terminal.status(), 0)
        self.assertEqual(self.stats()["sets"], 0)

    def test_the_beacon_goes_off_on_exit(self):
        for leave in ("q", "C-c"):
            with self.asked_about_the_beacon() as terminal:
                terminal.keys("y")
                terminal.wait_for("LED on")
                terminal.keys(leave)
                terminal.status()
            self.assertEqual((self.stats()["sets"], self.stats()["beacons"]), (2, 0))

    def test_the_beacon_goes_off_on_a_hang_up(self):
        with self.asked_about_the_beacon() as terminal:
            terminal.keys("y")
            terminal.wait_for("LED on")
        wait_until(lambda: self.counts.exists() and self.counts.read_text(), lambda: "the end of the program")
        self.assertEqual((self.stats()["sets"], self.stats()["beacons"]), (2, 0))


class Demo(Case):
    def row(self, report, name, port):
        # Any status: on a slow machine the flapping link drops in mid-sweep.
        return next(row for row in rows("--demo=opa", "-o", report, status=None) if (row["name"], row["port"]) == (name, str(port)))

    def test_rates_are_true_and_cn5000_is_named(self):
        self.assertEqual(self.row("cables", "leaf07", 9)["width"], "3x")
        self.assertEqual(self.row("cables", "gpuleaf01", 1)["speed"], "100Gb")

    def test_health_names_what_only_omni_path_tells(self):
        self.assertIn("quarantined", self.row("health", "leaf08", 24)["detail"])
        self.assertEqual(self.row("health", "leaf07", 9)["kind"], "narrow")

    def test_a_failing_cable_shows_its_dim_lane(self):
        module = self.row("modules", "leaf03", 28)
        self.assertEqual((module["module_kind"], module["rx_dbm"]), ("active optical", "-13.98"))
        self.assertGreater(float(module["celsius"]), 30)

    def test_a_ports_details(self):
        with Terminal("--demo=opa", size=(120, 70)) as terminal:
            terminal.keys("3", "/", "n129 ")
            terminal.wait_for("leaf07 +9 .* 3x 25Gb", absent=["n128"])
            terminal.keys("Enter", "Enter")
            terminal.wait_for("Lanes in use +4 out, 3 in, of 4 trained +3 out, 4 in", "Part +DAC-", "P_Keys +0x8001 0x7fff 0xffff",
                              "SC to VL +0-7:0-7 8-31:15", "Low weights by VL +0:255", "Buffers by VL +0:160 15:272 shared:1744")

    def test_a_watched_cable_shows_its_light(self):
        with Terminal("--demo=opa", size=(120, 40)) as terminal:
            terminal.keys("4")
            terminal.wait_for("> GROWING .*leaf03")
            terminal.keys("w", "6")
            terminal.wait_for(r"Light received .* -14\.0 dBm", "quality [23]")

    def test_the_managers_records(self):
        self.assertEqual(self.row("downs", "n042 hfi1_0", 1)["reason"], "reboot")
        for report in ("quarantinednodes", "vfinfo"):
            self.assertEqual(run("--demo=opa", "-o", report, status=None).stdout,
                             peer("opareport", "-q", "-o", report, env=simulated("opa")))
        self.assertIn("leaf01", run("--demo=opa", "-o", "portgroups", status=None).stdout)
