"""The demos as users see them, and the simulated agents as infiniband-diags see them."""
import re
import unittest

from preload import peer, simulated
from program import Case, cables, rows, run
from snapshots import fat_tree

MIXED = """\
vendid=0x2c9
devid=0xc738
switchguid=0x100
Switch 8 "S-0000000000000100" # "edge" enhanced port 0 lid 40 lmc 0
[1] "H-0000000000000200"[1](201) # "alpha mlx5_0" lid 8 4xFDR10
[2] "H-0000000000000300"[1](301) # "beta mlx5_0" lid 12 2xHDR
[3] "H-0000000000000300"[2](302) # "beta mlx5_0" lid 16 1xQDR
[5] "S-0000000000000100"[6] # "edge" lid 40 4xNDR
[6] "S-0000000000000100"[5] # "edge" lid 40 4xNDR

vendid=0x2c9
devid=0x1003
caguid=0x200
Ca 1 "H-0000000000000200" # "alpha mlx5_0"
[1](201) "S-0000000000000100"[1] # lid 8 lmc 2 "edge" lid 40 4xFDR10

caguid=0x300
Ca 2 "H-0000000000000300" # "beta mlx5_0"
[1](301) "S-0000000000000100"[2] # lid 12 lmc 2 "edge" lid 40 2xHDR
[2](302) "S-0000000000000100"[3] # lid 16 lmc 2 "edge" lid 40 1xQDR
"""


def fields(text):
    """The NAME:....VALUE lines that infiniband-diags print."""
    return dict(re.findall(r"^(\w+):\.+(.*)$", text, re.M))


def hop_ends(hops):
    return [(int(hop["port"]), hop["peer_name"], int(hop["peer_port"])) for hop in hops if hop["direction"] == "out"]


class Demos(Case):
    def test_the_cluster_shows_its_troubles_within_seconds(self):
        found = {(row["kind"], row[end + "name"], row[end + "port"])
                 for row in rows("--demo", "-o", "health", "-i", 3) for end in ("", "peer_")}
        self.assertIn(("narrow", "leaf06", "12"), found)
        self.assertLessEqual({("leaf03", "28"), ("leaf05", "7")}, {(name, port) for _, name, port in found})

    def test_a_fat_tree_is_healthy_and_its_routes_are_sound(self):
        self.assertEqual([], rows("--demo=8,4", "-o", "health"))
        run("--demo=8,4", "--check", "-o", "validateroutes", "-o", "validatecreditloops", "-o", "validatemcroutes")

    def test_a_fat_tree_has_its_names_and_guids(self):
        found = cables("--demo=4,2")
        self.assertEqual(24, len(found))
        self.assertIn("0x0002c90200400030,2,core004,0x0002c90200400090,4,p02-spine02,active,4x,EDR".split(","), found)
        self.assertIn("0x0002c902004000b0,2,p02-leaf02,0x0002c90300100080,1,n00008 mlx5_0,active,4x,EDR".split(","), found)

    def test_a_file_is_served_as_it_is(self):
        path = self.write("mixed.net", MIXED.replace("vendid=0x2c9\n", ""))
        self.assertEqual(cables(path), cables(f"--demo={path}"))
        self.assertEqual([], rows(f"--demo={path}", "--against", path, "-o", "changes"))

    def test_a_snapshot_is_served_with_its_counters_and_tables(self):
        omni_path = self.folder / "opa.xml"
        fat_tree(4, seed=3).save(omni_path)
        infiniband = self.write("ib.xml", run("--demo=4,2", "-s", "-r", "-V", "-o", "snapshot").stdout)
        for path in omni_path, infiniband:
            for report in "cables", "counters", "linear", "mcast":
                with self.subTest(path=path.name, report=report):
                    self.assertEqual(run(path, "-q", "-o", report).stdout, run(f"--demo={path}", "-q", "-o", report).stdout)

    def test_what_cannot_be_simulated_is_refused(self):
        self.assertIn("even number", run("--demo=7", status=2).stderr)
        self.assertIn("absent.net", run(f"--demo={self.folder}/absent.net", status=1).stderr)
        self.assertIn("not ib, opa or RADIX", run("--demo=omnipath", status=1).stderr)


class InfinibandDiags(Case):
    def test_ibnetdiscover_finds_the_same_cables(self):
        for what in "6,2", self.write("mixed.net", MIXED):
            found = peer("ibnetdiscover", env=simulated(what))
            self.assertEqual(cables(f"--demo={what}"), cables("-", stdin=found))

    def test_ibtracert_takes_the_same_route(self):
        text = peer("ibtracert", 2, 17, env=simulated("6,2"))
        theirs = [(int(out), name, int(into)) for out, into, name in re.findall(r'^\[(\d+)\] -> .*\[(\d+)\] .*"(.*)"', text, re.M)]
        self.assertEqual(6, len(theirs))
        self.assertEqual(theirs, hop_ends(rows("--demo=6,2", "-o", "hops", "-S", "lid:2", "-D", "lid:17")))

    def test_perfquery_reads_the_counters(self):
        demo = simulated("ib")
        lid = re.search(r'"leaf02" enhanced port 0 lid (\d+)', peer("ibnetdiscover", env=demo))[1]
        basic, extended = (fields(peer("perfquery", *options, lid, 14, env=demo)) for options in ([], ["-x"]))
        self.assertEqual(("60000", "4294967295"), (basic["SymbolErrorCounter"], basic["PortXmitData"]))
        self.assertEqual("60000", extended["SymbolErrorCounter"])
        self.assertGreater(int(extended["PortXmitData"]), 2**32)

    def test_the_manager_and_its_administrator_answer(self):
        tree = simulated("4")
        self.assertRegex(peer("sminfo", env=tree), "sm lid 1 sm guid 0x2c90300100011.*MASTER")
        self.assertRegex(peer("saquery", "--src-to-dst", "2:7", env=tree), r"(?s)dlid\.+7\n.*slid\.+2\n.*rate\.+0x90")
        self.assertEqual(8, peer("saquery", "MCMR", env=tree).count("ff12:401b:ffff::ffff:ffff"))
        self.assertRegex(peer("ibroute", "-M", 12, env=tree), r"0xc000 +x +x +x")

    def test_an_m_key_goes_where_smpquery_puts_it_and_nowhere_else(self):
        key = 0x5ec2e7c0ffee1234
        protected = simulated("4", m_key=hex(key))
        self.assertIn(hex(key), peer("smpquery", "-y", hex(key), "--show_keys", "portinfo", 2, env=protected))
        self.assertIn("M_Key", run("-o", "cables", "--timeout", 5, env=protected, status=1).stderr)
        done = run("--m-key-file", self.write("key", hex(key)), "--verbose=100", "-s", "-r", "-o", "snapshot", env=protected)
        self.assertIn("n00008", done.stdout)
        self.assertNotRegex(done.stdout + done.stderr, f"(?i){key:x}|{key}")


if __name__ == "__main__":
    unittest.main()
