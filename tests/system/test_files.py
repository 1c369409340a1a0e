"""The files of other tools: every format gives the same fabric, and a broken one says what is wrong."""
import gzip
import json
import re

from fabric_files import (TABLES, TOPOLOGIES, cables_of, db_csv, dump_fts, iblinkinfo, ibnetdiscover, link_list, port_list,
                          random_fabric, sheet, small_tree, text)
from program import Case, rows, run

FORMS = """[admin@head01 ~]$ ibnetdiscover -g
ibwarn: [77] mad_rpc: _do_madrpc failed; dport (DR path slid 0; dlid 0; 0,1,9)
Chassis 1 (guid 0xa00000000000f00)

sysimgguid=0x0a00000000000f00		# Chassis 1
switchguid=0x0a00000000000f00(0a00000000000f00)	# ISR9288 Line 1 Chip 1
Switch  65 "S-0a00000000000101"      # "MF0;core:CS8500/L01/U1" enhanced port 0 lid 10 lmc 0
[1](1/1/1) "H-0b00000000000010"[1](0b00000000000011)      # "rack#4 "a" HCA-1" lid 20 2xNDR s=4 w=16 v=4
[2][ext 7] "R-0c00000000000001"[2](c00000000000003)      # "gateway" lid 13 1xXDR
[3] "S-0a00000000000101"[4]      # "MF0;core:CS8500/L01/U1" lid 10 4x???
[4] "S-0a00000000000101"[3]      # "MF0;core:CS8500/L01/U1" lid 10 4x???

Non-Chassis Nodes
Rt  8 "R-0c00000000000001"      # "gateway"
[2](c00000000000003) "S-0a00000000000101"[2][ext 7] # lid 13 lmc 0 "MF0;core:CS8500/L01/U1" lid 10 1xXDR

Ca  1 "H-0b00000000000010"      # "rack#4 "a" HCA-1" (scp)
[1](0b00000000000011) "S-0a00000000000101"[1] # lid 20 lmc 2 "MF0;core:CS8500/L01/U1" lid 10 2xNDR
[admin@head01 ~]$
"""


def pick(found, *keys):
    return [tuple(row[key] for key in keys) for row in found]


class Topologies(Case):
    def test_every_format_gives_the_same_cables_and_no_changes(self):
        for seed in range(12):
            fabric = random_fabric(seed)
            paths = [self.write(writer.__name__, text(writer, fabric)) for writer in TOPOLOGIES]
            for path, other in zip(paths, paths[1:] + paths[:1]):
                with self.subTest(seed=seed, format=path.name):
                    self.assertEqual(cables_of(rows(path, "-o", "cables")), fabric.expected_cables())
                    self.assertEqual(rows(path, "--against", other, "-o", "changes"), [])
            self.assertEqual(cables_of(rows(*paths, "-o", "cables")), fabric.expected_cables(), seed)

    def test_files_as_people_save_them(self):
        fabric = small_tree()
        habits = {"gzip": lambda data: gzip.compress(data.encode()),
                  "Windows": lambda data: "\ufeff" + data.replace("\n", "\r\n"),
                  "session": lambda data: f"\x1b[1mroot@head\x1b[0m:~# sudo dump\n{data}root@head:~# ",
                  "web page": lambda data: re.sub(r"(?m)^", "  ", data.replace("\t", " ")).replace(" ", "\xa0"),
                  "no last line end": str.rstrip}
        for writer in TOPOLOGIES:
            for habit, change in habits.items():
                with self.subTest(format=writer.__name__, habit=habit):
                    path = self.write("fabric", change(text(writer, fabric)))
                    self.assertEqual(cables_of(rows(path, "-o", "cables")), fabric.expected_cables())

    def test_the_rarer_forms_of_ibnetdiscover(self):
        self.assertEqual(pick(rows("-", "-o", "cables", stdin=FORMS), "guid", "port", "peer_name", "width", "speed", "cage"),
                         [("0x0a00000000000101", "1", 'rack#4 "a" HCA-1', "2x", "NDR", "1/1/1"),
                          ("0x0a00000000000101", "2", "gateway", "1x", "XDR", "ext 7"),
                          ("0x0a00000000000101", "3", "MF0;core:CS8500/L01/U1", "4x", "", "")])

    def test_names_without_quotes_and_ibsims_short_form(self):
        old = ('Switch 24 "S-0a00000000000100" # ISR9024 Voltaire port 0 lid 6\n[2] "H-0b00000000000010"[1]\n\n'
               'Hca 2 "H-0b00000000000010" # MT23108 InfiniHost\n[1] "S-0a00000000000100"[2] # lid 4 lmc 0\n')
        short = 'Switch 8 "top"\n[1] "one"[2] w=12\n\nHca 2 "one"\n[2] "top"[1] w=12\n'
        self.assertEqual(pick(rows("-", "-o", "cables", stdin=old), "name", "peer_name"), [("ISR9024 Voltaire", "MT23108 InfiniHost")])
        self.assertEqual(pick(rows("-", "-o", "cables", stdin=short), "name", "peer_name", "peer_port", "width"), [("top", "one", "2", "12x")])

    def test_a_switch_that_trimming_left_without_cables_is_named_and_left_out(self):
        done = run("-", "-o", "brnodes", stdin=text(port_list, small_tree()) + "SW 90 8 0x0a00000000000f00 4x ???   'far away'\n")
        self.assertIn("5 Connected Switches", done.stdout)
        self.assertIn('no cable leads to, such as "far away"', done.stderr)

    def test_verbosity_says_which_format_and_why(self):
        for writer, name in zip(TOPOLOGIES, ["topology", "port list", "iblinkinfo", ".lst", "database"]):
            said = run("-", "-o", "cables", "--verbose=format=20", stdin=text(writer, small_tree())).stderr
            self.assertRegex(said, f"read as .*{name}.*because .* line \\d")

    def test_a_report_says_what_the_file_lacks(self):
        path = self.write("a.net", text(ibnetdiscover, small_tree()))
        self.assertRegex(run(path, "-o", "linear", status=1).stderr, "dump_fts")
        self.assertRegex(run(path, "-o", "counters", status=1).stderr, "ibdiagnet")


class Database(Case):
    def setUp(self):
        super().setUp()
        self.fabric = small_tree()
        self.fabric["leaf1"].errors[2] = 250000
        self.data = text(db_csv, self.fabric)

    def test_the_wide_counter_is_used_beside_a_saturated_one(self):
        found = [row for row in rows("-", "-o", "counters", stdin=self.data) if row["SymbolErrorCounter"] != "0"]
        self.assertEqual(pick(found, "name", "port", "SymbolErrorCounter"), [("leaf1", "2", "250000")])

    def test_keys_are_never_read(self):
        self.assertNotIn("5ec2e7", run("-", "-o", "snapshot", stdin=self.data).stdout.lower())

    def test_cages_and_modules_are_read_and_other_tables_skipped(self):
        guid = f"0x{self.fabric['leaf1'].guid:016x}"
        data = (f'{self.data}START_ERRORS_CHECK_(DURING_RUN)\nScope,Summary\nPORT,"Switch 8 ""x"""\nEND_ERRORS_CHECK_(DURING_RUN)\n'
                f'START_PORT_HIERARCHY_INFO\nNodeGUID,PortGUID,TemplateGUID,PortNum,Label\n{guid},{guid},3,2,"1/1/2"\nEND_PORT_HIERARCHY_INFO\n'
                f'START_CABLE_INFO\nNodeGuid,PortNum,Vendor,PN,SN,LengthDesc,TypeDesc\n{guid},2,"Birch","DAC-2","SN77","2 m","Copper cable unequalized"\n'
                "0x99,1,,,,,\nEND_CABLE_INFO\n")
        self.assertEqual(pick(rows("-", "-o", "cables", "-F", "cabinfvendsnpat:SN77", stdin=data), "name", "port", "cage"), [("leaf1", "2", "1/1/2")])


class Tables(Case):
    def setUp(self):
        super().setUp()
        self.fabric = small_tree()
        self.topology = self.write("a.net", text(ibnetdiscover, self.fabric))

    def hops(self, *paths, to="n9"):
        return rows(*paths, "-o", "hops", "-S", "node:n1 mlx5_0", "-D", f"node:{to} mlx5_0")

    def switch_files(self):
        return [self.write(f"route{n}", part) for n, part in enumerate(re.split("(?=Unicast)", text(dump_fts, self.fabric))[1:])]

    def test_routes_are_traced_from_every_format_in_any_order(self):
        expected = [("n1 mlx5_0", "1"), ("leaf1", "7"), ("spine1", "3"), ("leaf3", "3"),
                    ("n9 mlx5_0", "1"), ("leaf3", "7"), ("spine1", "1"), ("leaf1", "1")]
        for writer in TABLES:
            self.assertEqual(pick(self.hops(self.write("tables", text(writer, self.fabric)), self.topology), "name", "port"), expected)
        self.assertEqual(pick(self.hops(self.topology, *self.switch_files()), "name", "port"), expected)

    def test_both_multicast_formats_give_the_same_tables(self):
        guid = f"0x{self.fabric['leaf1'].guid:016x}"
        dumped = (f"Multicast mlids [0xc000-0xc3ff] of switch Lid 3 guid {guid} (leaf1):\n     Ports: 0 1 2 3 4 5 6 7 8 \n MLid\n"
                  "0xc001        x   x       x   \n1 valid mlids dumped \n")
        listed = f"\nSwitch {guid}\nLID    : Out Port(s)\n0xC001 : 0x001  0x003  0x007 \n"
        for data in dumped, listed:
            self.assertRegex(run(self.topology, self.write("m", data), "-o", "mcast").stdout, "0xc001 01 03 07\n")

    def test_one_switchs_short_table_leaves_the_other_routes(self):
        paths = self.switch_files()
        paths[-1].write_text("".join(paths[-1].read_text().splitlines(True)[:6]))
        self.assertEqual(len(self.hops(self.topology, *paths, to="n4")), 8)
        self.assertIn("has not been read", json.dumps(self.hops(self.topology, *paths)))
        self.assertIn("the rest is unknown", run(self.topology, *paths, "-o", "cables").stderr)

    def test_tables_of_another_fabric_are_refused(self):
        tables = self.write("t", text(dump_fts, self.fabric).replace("guid 0x0a", "guid 0x0c"))
        self.assertRegex(run(self.topology, tables, "-o", "linear", status=1).stderr, "t:1: .* not in the topology")


class Refusals(Case):
    def refusal(self, content):
        return run(self.write("bad", content), "-o", "cables", status=1).stderr

    def test_a_file_cut_inside_a_line_gets_its_name_and_line(self):
        for writer in *TOPOLOGIES, dump_fts:
            data = text(writer, small_tree())
            end = data.index("\n", data.index("n5 mlx5_0") if writer is not db_csv else data.index("START_LINKS") + 80) - 12
            with self.subTest(format=writer.__name__):
                self.assertIn(f"bad:{data[:end].count(chr(10)) + 1}: ", self.refusal(data[:end]))

    def test_a_file_cut_at_any_line_is_refused_or_invents_nothing(self):
        fabric = small_tree()
        whole, plan = self.write("whole", text(ibnetdiscover, fabric)), self.write("plan.csv", text(sheet, fabric))
        for writer in TOPOLOGIES:
            lines = text(writer, fabric).splitlines(True)
            # A listing's first node alone shows no sign of the rest.
            for end in range(len(lines) // 3, len(lines), 3):
                cut = self.write("cut", "".join(lines[:end]))
                with self.subTest(format=writer.__name__, lines=end):
                    done = run(cut, "-o", "cables", "--csv", status=None)
                    if done.returncode:
                        self.assertRegex(done.stderr, r"cut:\d+: ")
                        self.assertEqual(done.returncode, 1)
                    elif len(done.stdout.splitlines()) - 1 < len(fabric.expected_cables()):
                        self.assertIn("only a part of the fabric", done.stderr)
                    for sides in (cut, "--against", whole), (whole, "--against", cut):
                        self.assertEqual(rows(*sides, "--excerpt", "-o", "changes", status=None), [])
                    found = rows(cut, "--excerpt", "-T", plan, "-o", "cabling", status=None)
                    self.assertLessEqual({row["kind"] for row in found}, {"unknown"})

    def test_tables_alone_tell_of_no_cables_and_so_of_no_changes(self):
        tables, whole = (self.write(writer.__name__, text(writer, small_tree())) for writer in (dump_fts, ibnetdiscover))
        for sides in (tables, "--against", whole), (whole, "--against", tables):
            self.assertEqual(rows(*sides, "-o", "changes", status=3), [])

    def test_a_snapshot_is_not_passed_off_as_json(self):
        self.assertIn("no JSON form", run("--demo=4", "-o", "snapshot", "--json", status=2).stderr)

    def test_a_listing_of_switches_keeps_an_adapters_two_ports_together(self):
        fabric = small_tree()
        host = fabric.add("io1 mlx5_0", 2)
        for port in 1, 2:
            fabric.connect(fabric[f"leaf{port}"], 4, host, port)
        listing = self.write("switches", re.sub(r"(?m)^(CA:| +0x).*\n", "", text(iblinkinfo, fabric)))
        self.assertEqual(rows(listing, "--against", self.write("whole", text(ibnetdiscover, fabric)), "-o", "changes"), [])

    def test_an_excerpt_opens_on_request_and_passes_no_check(self):
        cut = self.write("cut", "\n\n".join(text(ibnetdiscover, small_tree()).split("\n\n")[:3]) + "\n")
        self.assertIn("--excerpt", run(cut, status=1).stderr)
        self.assertTrue(rows(cut, "--excerpt", "-o", "cables"))
        saved = self.write("saved.xml", run(cut, "--excerpt", "-o", "snapshot").stdout)
        run(saved, "--against", saved, "-o", "changes", status=3)

    def test_the_cause_is_named(self):
        switch = 'Switch 8 "S-0a00000000000100" # "leaf"\n'
        for content, cause in [
                ("", "bad: the file is empty"), (b"\x7fELF\x02\0\0\0", "bad:1: a NUL byte"), ("hello\n", "bad: not a fabric file"),
                (gzip.compress(text(port_list, small_tree()).encode())[:-40], "gzip data is cut short"),
                (switch + '[9] "H-0b00000000000010"[1]\n', 'bad:2: "leaf" has no port 9'),
                (switch + '[1] "H-0b00000000000010"[1]\n[1] "H-0b00000000000020"[1]\n', "bad:3: port 1 of \"leaf\" already has a cable"),
                (switch + 'Ca 1 "H-0a00000000000100"\n', "bad:2: 0x0a00000000000100 is an adapter here, but a switch"),
                ('Switch 255 "S-0a00000000000100"\n', "bad:1: a node has 1 to 254 ports"),
                (text(link_list, small_tree()).replace("PN:07", "PN:zz", 1), "expected a link"),
                (text(iblinkinfo, small_tree()).split("\n", 1)[1], 'bad:1: a port with no "Switch:"'),
                (text(db_csv, small_tree()).split("START_LINKS")[0], "no START_LINKS line"),
                ("START_NODES\nNodeDesc,NodeType\n", "bad:2: the NODES table has no NodeGUID column")]:
            with self.subTest(cause=cause):
                self.assertIn(cause, self.refusal(content))

    def test_limits(self):
        self.assertIn("bad:1: the line is longer than", self.refusal("x" * 2**21))
        self.assertIn("more than 250000 nodes", self.refusal("".join(f'Ca 1 "H-{n:016x}"\n' for n in range(1, 250002))))
        self.assertIn("more than 2000000 ports", self.refusal("".join(f'Switch 254 "S-{n:016x}"\n' for n in range(1, 9000))))

    def test_two_days_files_do_not_merge(self):
        fabric = small_tree()
        before = self.write("before", text(ibnetdiscover, fabric))
        fabric.swap(fabric["leaf1"], 1, fabric["leaf1"], 2)
        self.assertIn("--against", run(before, self.write("after", text(ibnetdiscover, fabric)), "-o", "cables", status=1).stderr)


class NameMap(Case):
    def test_names_are_used_in_reports_focus_and_plans(self):
        fabric = small_tree()
        path = self.write("a.net", text(ibnetdiscover, fabric))
        names = ["--node-name-map", self.write("map", f'# racks\n0x{fabric["leaf1"].guid:016x} "rack #1"  # top\n')]
        plan = self.write("plan", "From,Port,To,Port\nrack #1,1,n1,1\n")
        self.assertEqual(pick(rows(path, *names, "-T", plan, "-o", "cables", "-F", "node:rack #1:port:1"), "name", "plan"), [("rack #1", "right")])
        self.assertIn("rack #1", run(path, *names, "-o", "brnodes").stdout)

    def test_a_broken_map_gets_its_line(self):
        path = self.write("a.net", text(ibnetdiscover, small_tree()))
        said = run(path, "--node-name-map", self.write("map", '0x10 "a"\n0x20 "b\n'), "-o", "cables", status=1).stderr
        self.assertIn("map:2: the name lacks its closing quote", said)
