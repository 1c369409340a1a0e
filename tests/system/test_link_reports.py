"""The reports about links and plans, and -F: beside the real opareport, and on InfiniBand."""
import json
import re
import subprocess
import unittest
import xml.etree.ElementTree as ElementTree

from lab import Lab, fat_tree as lab_tree
from odd_fabrics import LINK_REPORTS, PLAN_REPORTS, comparable, write_cases
from program import Case, rows, run
from snapshots import fat_tree

SHEET = """Label,From,From port,To,To port
C1,leaf01,1,n00001,1
C2,leaf01,3,n00002,1
C3,leaf01,2,ghost,1
C4,leaf09,1,phantom,1
"""
NET = """Switch 8 "S-0000000000000100" # "leaf01" enhanced port 0 lid 9 lmc 0
""" + "".join(f'[{n}] "H-000000000000020{n}"[1](20{n}) # "n0000{n} mlx5_0" lid {n} {rate}\n'
              for n, rate in enumerate(["4xEDR", "4xEDR", "1xEDR", "4xEDR", "4xFDR", "4xEDR"], 1))
NET += "".join(f'Ca 1 "H-000000000000020{n}" # "n0000{n} mlx5_0"\n' for n in range(1, 7))


def names_in(text):
    return re.findall(r"^.{4} 0x\w{16} +\d+ FI +(\S+)", text, re.M)


class BesideOpareport(Case):
    def assert_same(self, case, unless_refused=False):
        expected = subprocess.run(["opareport", *case], cwd=self.folder, capture_output=True, text=True)
        if expected.returncode and unless_refused:
            return False
        with self.subTest(" ".join(case)):
            got = run(*case, cwd=self.folder, status=expected.returncode)
            self.assertEqual(comparable(got.stdout), comparable(expected.stdout))
        return True

    def test_odd_fabrics_and_plans(self):
        for seed in (1, 2, 3):
            compared = [self.assert_same(case, unless_refused=True) for case in write_cases(self.folder, seed, 50)]
            self.assertGreater(sum(compared), 40)

    def test_groups_of_reports_and_options(self):
        write_cases(self.folder, 4, 0)
        for words in ["-o all -d 5", "-o all -x", "-o topology", "-o topology -d 3 -T plan.xml", "-o none -x", "-o verifyall",
                      "-o errors -o links -o slowlinks -o links", "--out=links --det 1 --xml --noname", "-o links -F lid:999",
                      "-o errors -L -F nodetype:FI -c limits.conf", "-o links -o mcgroups -F lid:1", "-o verifyall -T plan.xml -F nodepat:ghost*"]:
            self.assert_same(["-q", "-X", "fabric.xml", *words.split()])

    def test_the_mtu_of_a_link_is_the_smaller_of_its_ends(self):
        tree = fat_tree(4)
        tree.hosts[3].ports[1].fields["MTUSupported"] = 2048
        self.assert_same(["-q", "-X", str(tree.save(self.folder / "fabric.xml")), "-o", "links", "-F", "mtucap:2048"])

    def test_opareport_takes_our_topology_as_a_plan(self):
        path = fat_tree(4).save(self.folder / "fabric.xml")
        plan = self.write("plan.xml", run(path, "-o", "topology").stdout)
        verdict = subprocess.check_output(["opareport", "-q", "-X", path, "-T", plan, "-o", "verifyall"], text=True)
        self.assertEqual(re.findall(r"Total of (\d+) Incorrect", verdict), ["0"] * 4)


class Forms(Case):
    def test_json_holds_the_tree_of_the_xml(self):
        def leaves(value):
            if isinstance(value, dict):
                return [leaf for key, item in value.items() if key[0] != "@" for leaf in leaves(item)]
            return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list) else [str(value)]

        def unique(pairs):
            self.assertEqual(len(dict(pairs)), len(pairs), [key for key, _ in pairs])
            return dict(pairs)

        write_cases(self.folder, 5, 0)
        for reports in [[name] for name in LINK_REPORTS + PLAN_REPORTS + ["topology"]] + [LINK_REPORTS]:
            case = ["fabric.xml", "-T", "plan.xml", "-F", "nodepat:*", "-d", 5, *(f"-o{name}" for name in reports)]
            with self.subTest(reports):
                root = ElementTree.fromstring(run(*case, "-x", cwd=self.folder).stdout)
                tree = json.loads(run(*case, "--json", cwd=self.folder).stdout, object_pairs_hook=unique)
                texts = [element.text or "" for element in root.iter() if not len(element) and "\n" not in (element.text or "")]
                self.assertEqual(sorted(leaves(tree)), sorted(texts))

    def test_what_cannot_be_done_is_refused_with_the_reason(self):
        path = self.write("fabric.net", NET)
        for words, status, reason in [("-b 12:00", 2, "fabric manager"), ("-e 12:00", 2, "fabric manager"),
                                      ("-o dgmember", 2, "fabric manager"), ("-o topology -o links", 2, "cannot be combined"),
                                      ("-o verifylinks", 2, "give -T"), ("-o errors", 1, "no port counters"),
                                      ("-F n00001 -F n00002", 2, "once"), ("-F n00010", 1, "nearest names are 'n00001'"),
                                      ("-F lid:1:prot:2", 2, "\n  lid:1:prot:2\n       ^\n")]:
            with self.subTest(words):
                done = run(path, *words.split(), status=status)
                self.assertIn(reason, done.stderr)
                self.assertEqual(done.stdout, "")


class Points(Case):
    def setUp(self):
        super().setUp()
        self.tree = fat_tree(4)
        self.path = self.tree.save(self.folder / "fabric.xml")

    def cables(self, point):
        return {frozenset([(row["guid"], row["port"]), (row["peer_guid"], row["peer_port"])])
                for row in rows(self.path, "-o", "cables", "-F", point)}

    def test_a_route_on_a_file_is_the_way_out(self):
        hops = rows(self.path, "-o", "hops", "-S", "n00001", "-D", "n00008")
        out = {frozenset([(hop["guid"], hop["port"]), (hop["peer_guid"], hop["peer_port"])]) for hop in hops if hop["direction"] == "out"}
        self.assertEqual(len(out), 4)
        for point in ["route:n00001:n00008", "route:lid:1:node:node:n00008 hfi1_0:port:1", "route:sm:8"]:
            self.assertEqual(self.cables(point), out)

    def test_routes_between_groups_are_those_of_every_pair(self):
        pairs = [self.cables(f"route:n0000{a}:n0000{b}") for a in (1, 2, 3) for b in (6, 7, 8)]
        self.assertEqual(self.cables("route:n[00001-00003]:n[00006-00008]"), set().union(*pairs))

    def test_a_list_of_hosts_as_people_save_it(self):
        for text in ["n00001\nn00002\n", "\ufeffN00001\r\n\r\nn00002", "# job 7\nn00001 slots=8\nn00002:8\n", "n[00001-00002]\n",
                     "n00001,n00002\n", '"n00001"\n"n00002"\n', "n00001 n00002\n",
                     "n00001 hfi1_0\nn00002\nn00003 hfi1_7\n"]:
            with self.subTest(text):
                self.assertEqual(self.cables(f"nodepatfile:{self.write('hosts', text)}"), self.cables("n00001,n00002"))

    def test_the_list_of_points_has_only_what_parses(self):
        for line in run("--list", "points").stdout.splitlines():
            kind = re.match(r"\w+:?", line)[0]
            self.assertNotIn("nearest names", run(self.path, "-o", "links", "-F", kind, status=None).stderr)


class InfiniBand(Case):
    def test_without_port_details_a_link_is_slow_beside_its_neighbours(self):
        done = run(self.write("fabric.net", NET), "-o", "slowlinks", "--check", status=4)
        self.assertEqual(names_in(done.stdout), ["n00003", "n00005"])

    def test_all_skips_what_a_file_lacks(self):
        self.assertIn("Report skipped", run(self.write("fabric.net", NET), "-o", "all").stdout)

    def test_an_older_adapter_is_mismatched_and_not_misconfigured(self):
        found = {name: set(names_in(run("--demo", "-o", name).stdout)) for name in ("slowlinks", "misconfiglinks", "misconnlinks")}
        self.assertIn("oss01", found["misconnlinks"])
        self.assertNotIn("oss01", found["slowlinks"] | found["misconfiglinks"])

    def test_limit_leaves_out_the_neighbours_errors(self):
        case = ["--demo", "-o", "errors", "-F", "n034"]  # its switch port counts symbol errors
        self.assertEqual([names_in(run(*case, *limit).stdout) for limit in ([], ["-L"])], [["n034"], []])

    def test_a_cabling_sheet_is_verified(self):
        case = [self.write("fabric.net", NET), "-T", self.write("plan.csv", SHEET), "-o", "verifylinks", "--json"]
        result = json.loads(run(*case).stdout)["Report"]["VerifyLinks"]
        self.assertEqual([result[key] for key in ("Missing", "Unexpected", "Misconnected", "Duplicate", "Different")], [1, 5, 1, 1, 0])
        self.assertEqual(json.loads(run(*case, "-F", "phantom").stdout)["Report"]["VerifyLinks"]["TotalLinksIncorrect"], 1)

    def test_a_pulled_cable_is_missing_from_a_live_fabric(self):
        net = lab_tree(4)
        with Lab(net) as lab:
            plan = self.write("plan.xml", lab.run("-o", "topology").stdout)
            lab.run("-T", plan, "-o", "verifyall", "-o", "verifycas", "-o", "verifyrtrs", "--check")
            self.assertEqual(len(lab.rows("-o", "cables", "-F", "route:n00001:n00008")), 4)
            lab.console(f"Unlink {net['leaf02'].at(3)}")
            verdict = lab.run("-T", plan, "-o", "verifylinks", "--check", status=4).stdout
        self.assertIn("1 Missing, 0 Unexpected, 0 Misconnected, 0 Duplicate, 0 Different", verdict)


if __name__ == "__main__":
    unittest.main()
