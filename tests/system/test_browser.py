"""The browser on files: keys in, screens out."""
import csv
import json
import re

import snapshots
from browsing import fabric_text
from program import ROOT, Case, rows, run
from terminal import Terminal


def cursor_line(screen):
    return re.search(r"^>.*", screen, re.M)[0]


class BrowserCase(Case):
    def setUp(self):
        super().setUp()
        self.fabric = self.write("small.net", fabric_text(rates={"n3 mlx5_0": "1xEDR"}))

    def browse(self, *arguments, settings=None, **options):
        if settings:
            self.write("config/fabscope/settings.ini", settings)
        terminal = Terminal(*arguments or [self.fabric], cwd=self.folder,
                            env={"XDG_CONFIG_HOME": self.folder / "config"}, **options)
        self.addCleanup(terminal.close)
        terminal.wait_for("q quit|Q quit")
        return terminal


class Panes(BrowserCase):
    def test_overview_draws_the_tiers_and_enter_goes_to_a_finding(self):
        terminal = self.browse()
        terminal.wait_for(r"2 spines .*spine1 .*spine2\n(.*\n)+ +2 leaves +! leaf1 +■ leaf2", r"8 hosts .*! n3",
                          r"8 cables.*! 1 degraded", r"^> warning +narrow +leaf1 +3")
        terminal.keys("Enter")
        terminal.wait_for(r"leaf1 port 3  <->  n3 mlx5_0 port 1", r"degraded +1x EDR, where 4x EDR is expected")

    def test_enter_drills_across_the_cable_and_escape_returns(self):
        terminal = self.browse()
        terminal.keys("2/n10\r\r")
        terminal.wait_for(r"^ n10 mlx5_0 +host +LID 26", r"^> +1 +ok .*leaf2 +2")
        terminal.keys("Enter", "Enter")
        terminal.wait_for(r"^ leaf2 +switch", r"\[■■\]", r"■ 6 ok +· 2 free", r"^> +2 +ok .*n10 mlx5_0")
        terminal.keys("Right")
        terminal.wait_for(r"^> +4 +ok .*n12 mlx5_0")
        for back in ("<->", r"^ n10 mlx5_0 +host", "1 of 12 nodes with n10", r"^> n10 (.*\n)+.* of 12 nodes ─"):
            terminal.keys("Escape")
            terminal.wait_for(back)

    def test_search_takes_a_name_a_guid_or_a_lid(self):
        terminal = self.browse()
        terminal.keys("2", "/N1")
        self.assertIn("n1 mlx5_0", cursor_line(terminal.wait_for("4 of 12 nodes")))
        for text, name in (("0x0002c90300001900", "n9"), ("0002:c903:0000:1f00", "spine1"), ("30", "leaf2")):
            terminal.keys("Enter", "/" + text)
            terminal.wait_for(f"^> {name} ", f"of 12 nodes with {text}")
        terminal.keys("zz")
        terminal.wait_for('Nothing here matches "30zz"')

    def test_names_sort_as_people_count_and_the_cursor_keeps_its_row(self):
        terminal = self.browse()
        terminal.keys("2jj")
        screen = terminal.wait_for("^> n1 ", "3 of 12 nodes")
        self.assertEqual(re.findall(r"^. n(\d+) ", screen, re.M), "1 2 3 4 9 10 11 12".split())
        terminal.keys("I")
        terminal.wait_for("Node▼", r"n2 .*\n> n1 ")
        terminal.keys("3>>>>")
        terminal.wait_for("Status▲", r"^> leaf1 +3 +n3 .*degraded")

    def test_mouse_picks_tabs_rows_titles_and_marks(self):
        terminal = self.browse()
        lines = terminal.wait_for("■ leaf2").splitlines()
        row = next(i for i, line in enumerate(lines) if "■ leaf2" in line)
        terminal.click(lines[row].index("leaf2"), row)
        terminal.wait_for("^ leaf2 +switch")
        terminal.click(lines[1].index("Nodes"), 1)
        terminal.wait_for("^> leaf1")
        terminal.click(3, 2)
        terminal.wait_for("^> spine2")
        terminal.click(3, 5, button=65)
        terminal.wait_for("^> n11 ")
        terminal.click(3, 4)
        terminal.click(3, 4)
        terminal.wait_for("^ spine1 +switch")

    def test_an_unknown_key_does_nothing(self):
        terminal = self.browse()
        terminal.keys("2", "\x1b[27;5;38~", "j")
        terminal.wait_for("^> leaf2", "2 of 12 nodes")

    def test_a_larger_window_gets_more_columns(self):
        terminal = self.browse()
        terminal.keys("3")
        terminal.wait_for("Far end", absent=["Far GUID"])
        terminal.resize(200, 50)
        terminal.wait_for("Far GUID", r"\A(.*\n){49}.*q quit")

    def test_detail_goes_from_counts_to_every_field(self):
        snapshots.fat_tree(4, seed=1).save(self.folder / "opa.xml")
        terminal = self.browse("opa.xml", size=(120, 120))
        terminal.keys("2/leaf\r\r--")
        terminal.wait_for(r"^ 4 ports ", absent=["┌", "Far end"])
        terminal.keys("+")
        terminal.wait_for("┌")
        terminal.keys("++")
        terminal.wait_for("─ SwitchInfo", absent=["─ PortInfo"])
        terminal.keys("+\r")
        terminal.wait_for("<->", "─ PortInfo", r"M_?Key +\(not shown\)")

    def test_a_pane_says_what_the_file_lacks(self):
        terminal = self.browse()
        terminal.keys("4")
        terminal.wait_for("small.net has no port counters", "-s -o")
        terminal.keys("8/linear\r\r")
        terminal.wait_for("no forwarding tables", "dump_fts")


class Focus(BrowserCase):
    def test_it_counts_while_typed_and_narrows_every_pane(self):
        terminal = self.browse()
        terminal.keys("2", "fn[9-11]")
        terminal.wait_for("3 nodes, 3 ports", "^> leaf1")
        terminal.keys("Enter")
        terminal.wait_for(r"focus: n\[9-11\]", "1 of 3 nodes", absent=["n12"])
        terminal.keys("3")
        terminal.wait_for("1 of 3 cables")
        terminal.keys("1")
        terminal.wait_for("3 hosts", "Nothing|No findings")
        terminal.keys("3f\r")
        terminal.wait_for("of 12 cables", absent=["focus:"])
        terminal.keys("f", "Up")
        terminal.wait_for(r"Focus: n\[9-11\]")

    def test_completion_mistakes_and_nearest_names(self):
        terminal = self.browse()
        terminal.keys("fspi", "Tab")
        terminal.wait_for("Focus: spine$", "spine1 +spine2")
        terminal.keys("C-u", "laef1")
        terminal.wait_for(r"laef1.*leaf1")
        terminal.keys("C-u", "lid:12x", "Enter")
        terminal.wait_for("Focus: lid:12x", absent=["focus: "])
        self.assertRegex(terminal.screen(colours=True).splitlines()[-1], r"lid:(\x1b\[[\d;]*m)+12x|lid:12(\x1b\[[\d;]*m)+x")


class Reports(BrowserCase):
    def test_the_pager_searches_and_follows_detail_and_focus(self):
        terminal = self.browse()
        terminal.keys("8/brnodes\r\r")
        terminal.wait_for("-o brnodes -d 2", "n1 mlx5_0", absent=["spine2"])
        terminal.keys("/SPINE2\r")
        terminal.wait_for(" spine2", "SPINE2 in line")
        terminal.keys("/nowhere\r")
        terminal.wait_for("nowhere is not there")
        terminal.keys("--")
        terminal.wait_for("-d 0", "8 Connected", absent=["n1 mlx5_0"])
        terminal.keys("++fn9\r")
        terminal.wait_for("n9 mlx5_0", absent=["n1 mlx5_0"])

    def test_verbosity_is_changed_and_read_inside(self):
        terminal = self.browse(self.fabric, "--verbose=format=choice")
        terminal.keys("v")
        terminal.wait_for(r"format +choice", r"\[format=20\].*small.net")
        terminal.keys("Enter", "Enter", "G", "Enter")
        terminal.wait_for(r"mad +trace", r"ui +trace")


class Export(BrowserCase):
    def save(self, terminal, name):
        terminal.keys(f"e{name}\r")
        terminal.wait_for(f"Saved {name}")
        return (self.folder / name).read_text()

    def test_the_ending_chooses_the_form(self):
        terminal = self.browse()
        terminal.keys("2/n1\rI")
        self.assertEqual([row["name"] for row in csv.DictReader(self.save(terminal, "a.csv").splitlines())],
                         [f"n{number} mlx5_0" for number in (12, 11, 10, 1)])
        self.assertEqual(len(json.loads(self.save(terminal, "a.json"))["nodes"]), 4)
        self.save(terminal, "a.xml")
        self.assertEqual(rows(self.folder / "a.xml", "-o", "cables"), rows(self.fabric, "-o", "cables"))
        terminal.keys("Enter", "Enter")
        self.assertIn("n12 mlx5_0 port 1  <->  leaf2 port 4", self.save(terminal, "port.txt"))
        terminal.keys("8/brnodes\r\r")
        self.assertEqual(self.save(terminal, "report"), run(self.fabric, "-q", "-o", "brnodes").stdout)

    def test_it_asks_before_it_overwrites_and_says_when_it_fails(self):
        old = self.write("old.txt", "precious")
        terminal = self.browse()
        terminal.keys("3eold.txt\r")
        terminal.wait_for("old.txt exists")
        terminal.keys("n", "enowhere/new.txt\r")
        terminal.wait_for("Not saved: .*No such file")
        self.assertEqual(old.read_text(), "precious")
        terminal.keys("eold.txt\ryq")
        self.assertEqual(terminal.status(), 0)
        self.assertIn("spine2", old.read_text())
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["old.txt", "small.net"])


class Settings(BrowserCase):
    def test_keys_columns_and_named_focuses(self):
        terminal = self.browse(settings="[keys]\nquit = Q\nnodes = q\n[columns]\nnodes = guid, Name\n[focuses]\nrack = leaf*\n")
        terminal.keys("q", "frack\r")
        terminal.wait_for(r"^  GUID +Node▲$", "1 of 2 nodes", "Q quit")
        terminal.keys("?")
        terminal.wait_for("The node's GUID", r"^  q +Nodes")

    def test_a_mistake_gets_its_file_and_line(self):
        self.write("config/fabscope/themes/odd.ini", "[roles]\n\ncursor = mauve\n")
        for text, complaint in (("[keys]\nserch = x", "did you mean search"), ("[keys]\nquit = Hyper-Q", "not a key"),
                                ("[columns]\nlinks = name,colour", "no column 'colour'.*peer_name"),
                                ("[ui]\ntheme = neon", "no theme 'neon'"), ("[ui]\ntheme = odd", "odd.ini:3.*mauve"),
                                ("[focuses]\nrack = n[1-", "rack")):
            self.write("config/fabscope/settings.ini", text)
            done = run(self.fabric, "-o", "cables", status=None, env={"XDG_CONFIG_HOME": str(self.folder / "config")})
            self.assertNotEqual(done.returncode, 0)
            self.assertRegex(done.stderr, f"settings.ini:2.*{complaint}")

    def test_themes_switch_and_a_users_own_is_offered(self):
        self.write("config/fabscope/themes/mine.ini", "[roles]\nbar = 16 on 201\n")
        terminal = self.browse()
        looks = set()
        for position, name in enumerate(["dark", "light", "colour-blind", "monochrome", "mine"]):
            terminal.keys("Tg" + "j" * position, "Enter")
            terminal.wait_for(f"theme = {name} ")
            looks.add(terminal.screen(colours=True).splitlines()[1] + terminal.screen(colours=True)[:24])
        self.assertEqual(len(looks), 5)
        self.assertIn("48;5;201", terminal.screen(colours=True))

    def test_the_manual_lists_every_key(self):
        section = run("--show-settings").stdout.split("[keys]")[1].split("\n[")[0]
        manual = (ROOT / "doc/keys.md").read_text()
        actions = re.findall(r"^# (\S+) = (.*)", section, re.M)
        self.assertGreater(len(actions), 40)
        for action, keys in actions:
            self.assertIn(f"| {' '.join(f'`{key}`' for key in keys.split())} | {action} |", manual)
