"""Options, settings, our own tables in each form, and the exports."""
import json
import re
import shlex
import subprocess
import xml.etree.ElementTree as xml

from browsing import fabric_text
from program import PROGRAM, ROOT, Case, rows, run


class Options(Case):
    def test_every_example_in_the_help_is_accepted(self):
        examples = re.findall(r"^fabscope ?(.*?)(?: {2,}.*| > .*)?$", run("--help").stdout, re.M)
        self.assertGreater(len(examples), 5)
        for example in examples:
            run(*shlex.split(example), "--show-settings")

    def test_the_manual_page_and_completion_come_from_the_programs_lists(self):
        manual = subprocess.run(["sh", "packaging/make-manual", PROGRAM, "0"], cwd=ROOT, check=True,
                                input=(ROOT / "packaging/fabscope.1.in").read_text(),
                                capture_output=True, text=True).stdout.replace("\\", "")
        for listed in ("options", "reports", "points"):
            for line in run("--list", listed).stdout.splitlines():
                self.assertIn(line.split("\t")[0].split()[-1], manual)
        script = ("source packaging/completion/fabscope.bash; COMP_WORDS=($0 $1 $2); COMP_CWORD=2; COMP_LINE=\"$0 $1 $2\";"
                  "COMP_POINT=${#COMP_LINE}; _fabscope $0 $2 $1; echo ${COMPREPLY[@]}")
        for option, start, expected in (("-o", "heal", "health"), ("-F", "nodeg", "nodeguid:"), ("--theme", "mono", "monochrome"),
                                        ("-q", "--agai", "--against")):
            done = subprocess.run(["bash", "-c", script, PROGRAM, option, start], cwd=ROOT, capture_output=True, text=True)
            self.assertEqual(done.stdout.strip(), expected)

    def test_wrong_usage_says_what_is_wrong(self):
        for arguments, words in (("-o helth", "health"), ("--cvs", "--cvs"), ("-d x", "whole number"), ("--csv --json", "only one"),
                                 ("-o links --csv", "no --csv form"), ("--verbose=mda=debug", "mda"), ("--verbose=mad=loud", "loud"),
                                 ("--window 0", "from 1 to"), ("-o events", "--log"), ("-o changes", "--against"), ("-h", "--help")):
            self.assertIn(words, run("--demo=4", *arguments.split(), status=2).stderr, arguments)

    def test_every_verbose_line_names_the_setting_that_makes_it_appear(self):
        listed = run("--verbose=help").stdout
        lines = run("--demo=4", "-o", "counters", "--verbose=trace").stderr.splitlines()
        sources = {re.match(r"\[(\w+)=(\d+)\] ", line).groups() for line in lines}
        self.assertGreater(len(sources), 3)
        for subsystem, level in sources:
            self.assertIn(f"  {subsystem} ", listed)
            shown = run("--demo=4", "-o", "counters", env={f"FABSCOPE_VERBOSE_{subsystem.upper()}": level}).stderr
            self.assertIn(f"[{subsystem}={level}]", shown)
            self.assertEqual(set(re.findall(r"^\[(\w+)=", shown, re.M)), {subsystem})

    def test_check_sets_the_status(self):
        run("--demo=4", "--check")
        run(self.write("narrow.net", fabric_text(rates={"n3 mlx5_0": "1xEDR"})), "--check", status=4)


class Settings(Case):
    def shown(self, *arguments, system="", user="", status=0, **variables):
        self.write("user/fabscope/settings.ini", user)
        return run("--show-settings", *arguments, status=status, env={
            "FABSCOPE_SYSTEM_SETTINGS": str(self.write("system.ini", system)), "XDG_CONFIG_HOME": str(self.folder / "user"), **variables})

    def test_each_layer_overrides_the_one_before(self):
        layers = {"system": "[fabric]\nwindow = 2\n", "user": "[Fabric]\r\n  WINDOW:\u00a0'3' # why\r\n", "FABSCOPE_FABRIC_WINDOW": "4"}
        for count, expected in ((1, "2 ; .*system.ini:2"), (2, "3 ; .*settings.ini:2"), (3, "4 ; FABSCOPE_FABRIC_WINDOW")):
            self.assertRegex(self.shown(**dict(list(layers.items())[:count])).stdout, f"(?mi)^window = {expected}")
        self.assertIn("\nwindow = 5 ; --window", self.shown("--window", "5", **layers).stdout)

    def test_a_mistake_gets_its_file_and_line(self):
        for text in ("[fabric]\nwindow = many\n", "[fabric]\nwindwo = 3\n", "[fabirc]\nwindow = 3\n", "[fabric]\nwindow\n",
                     "[thresholds]\nSymbols = 3\n", "[verbose]\nmad = loud\n", "\nwindow = 3\n"):
            self.assertIn("settings.ini:2: ", self.shown(user=text, status=1).stderr, text)

    def test_what_is_shown_reads_back_as_settings(self):
        defaults = re.sub(r"(?m)^# ", "", self.shown().stdout)
        self.assertIn("\nwindow = 8 ; ", self.shown(user=defaults).stdout)

    def test_a_named_focus_serves_reports(self):
        self.write("fabscope/settings.ini", "[focuses]\nrack1 = " + "n00001," * 60 + "n0000[2-3] ; longer than libinih's lines\n")
        self.assertEqual(len(rows("--demo=4", "-o", "cables", "-F", "rack1", env={"XDG_CONFIG_HOME": str(self.folder)})), 3)

    def test_a_threshold_file_may_be_typed_loosely_but_not_wrongly(self):
        def in_force(text, status=0):
            return self.shown("-c", self.write("limits.conf", text), status=status)

        clean = in_force("Threshold Equal\nRcvErrors 7\n").stdout
        self.assertIn("# PortRcvErrors = 7", clean)
        self.assertEqual(in_force("\ufeff$ cat limits.conf\r\n\r\nthreshold=equal # why\r\n\"PORTRCVERRORS\";7;\r\n").stdout, clean)
        self.assertIn("limits.conf:2: ", in_force("Threshold Equal\nRcvErrors 1,000\n", status=1).stderr)


class Forms(Case):
    def setUp(self):
        super().setUp()
        self.fabric = self.write("small.net", fabric_text(names={"n1 mlx5_0": "=n1 <&> \\ \x1b[2J"}))

    def test_the_four_forms_hold_the_same_rows(self):
        table = rows(self.fabric, "-o", "cables")
        pairs = [(row["guid"], int(row["port"])) for row in table]
        self.assertEqual(len(pairs), 12)
        self.assertEqual([(row["guid"], row["port"]) for row in json.loads(run(self.fabric, "-o", "cables", "--json").stdout)["cables"]], pairs)
        self.assertEqual([(row.findtext("guid"), int(row.findtext("port")))
                          for row in xml.fromstring(run(self.fabric, "-o", "cables", "-x").stdout).iter("row")], pairs)
        text = run(self.fabric, "-o", "cables").stdout.splitlines()
        self.assertEqual([(line.split()[0], int(line.split()[1])) for line in text[1:]], pairs)
        self.assertEqual({line.index("0x", 2) for line in text[1:]}, {text[0].index("peer_guid")})

    def test_metrics_are_whole_unique_and_agree_with_the_counters(self):
        demo = run("--demo", "-s", "-o", "snapshot").stdout
        for source in (self.write("demo.xml", demo), self.fabric):
            lines = run(source, "-o", "metrics").stdout.splitlines()
            samples = [re.fullmatch(r'(\w+)\{((?:\w+="(?:[^"\\\x00-\x1f]|\\[\\"n])*",?)+)\} (\S+)', line) for line in lines if line[0] != "#"]
            self.assertTrue(all(samples))
            self.assertEqual(len({sample.group(1, 2) for sample in samples}), len(samples))
            self.assertEqual({sample[1] for sample in samples} - {line.split()[2] for line in lines if line.startswith("# TYPE")}, set())
        sent = re.findall(r"^fabscope_port_data_sent_bytes_total.* (\d+)$", run(self.folder / "demo.xml", "-o", "metrics").stdout, re.M)
        self.assertEqual(sum(map(int, sent)), 4 * sum(int(row["PortXmitData"]) for row in rows(self.folder / "demo.xml", "-o", "counters")))

    def test_dot_has_the_focus_and_its_neighbours(self):
        graph = run(self.fabric, "-o", "dot", "-F", "leaf1").stdout
        self.assertEqual((graph.count(" -- "), graph.count("shape=")), (6, 7))
        self.assertNotIn("\x1b", graph)
