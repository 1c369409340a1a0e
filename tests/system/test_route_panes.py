"""The Route pane and the panes of tables, users and analyses, on files."""
import unittest

from program import Case
from snapshots import fat_tree
from terminal import Terminal
from test_route_reports import ring, sick_tree


class RoutePane(Case):
    def browse(self, fabric, **options):
        return Terminal(fabric.save(self.folder / "fabric.xml"), **options)

    def test_picked_ends_show_both_ways_and_the_worst_hop(self):
        tree = fat_tree(4, fault_share=0)
        tree.node("leaf04").ports[2].counters["RcvErrors"] = 4321
        with self.browse(tree) as terminal:
            terminal.keys("2", "/", "n00001", "Enter", "s", "/", "n00008", "Enter", "d")
            terminal.wait_for(r"\[5 Route\]", "Out to LID 8: 4 links.*Back to LID 1: 4 links", "spine01.*spine02",
                              "4,321 !", "Worst hop, old errors: leaf04 port 2 to n00008", "2 of the 4 links out")
            terminal.keys("x")
            terminal.wait_for("From n00008", "Out to LID 1:")
            terminal.keys("Right", "Down", "Enter")
            terminal.wait_for("Route > spine01 port 4")

    def test_typed_ends_and_broken_routes(self):
        with self.browse(sick_tree(), size=(200, 50)) as terminal:
            terminal.keys("5", "s", "n00001", "Enter", "n00008", "Enter")
            terminal.wait_for("Out to LID 8: BROKEN", "The way out ends: leaf01 has no entry for LID 8", "under the cursor")
            terminal.keys("d", "C-u", "n00005", "Enter")
            terminal.wait_for("X loops back to")

    def test_rails_step_together(self):
        tree = fat_tree(4)
        tree.node("n00003 hfi1_0").name, tree.node("n00006 hfi1_0").name = "n00001 hfi1_1", "n00008 hfi1_1"
        with self.browse(tree) as terminal:
            terminal.keys("5", "s", "lid:1", "Enter", "lid:8", "Enter")
            terminal.wait_for("From n00001 hfi1_0.*rail 1 of 2")
            terminal.keys("}")
            terminal.wait_for("From n00001 hfi1_1.*rail 2 of 2", "To   n00008 hfi1_1.*rail 2 of 2")

    def test_a_long_route_scrolls_and_survives_any_size(self):
        with self.browse(ring(41)) as terminal:
            terminal.keys("5", "s", "host0", "Enter", "host20", "Enter")
            terminal.wait_for("22 links", absent=["ring20"])
            terminal.resize(1, 1)
            terminal.keys("G")
            terminal.resize(80, 24)
            terminal.wait_for("ring20", "Both ways cross the same links")

    def test_a_file_without_tables_says_how_to_get_them(self):
        with self.browse(fat_tree(4, routes=False)) as terminal:
            terminal.keys("5", "s", "n00001", "Enter", "n00008", "Enter")
            terminal.wait_for("no table", "dump_fts")

    def test_tables_users_and_paths(self):
        with self.browse(sick_tree()) as terminal:
            terminal.keys("2", "/", "leaf01", "Enter", "Enter", "t")
            terminal.wait_for("Unicast table of leaf01", r"8 +n00008 hfi1_0 +no entry", r"2 +n00002 hfi1_0 +2 +n00002")
            terminal.keys("m")
            terminal.wait_for(r"0xf0000000 +1-4 +ff12:401b:8001::1 +4")
            terminal.keys("2", "/", "n00002", "Enter", "u")
            terminal.wait_for("Leaving n00002 hfi1_0 port 1: 7 host pairs", "Leaving leaf01 port 2: 7 host pairs, 1 LID")
            terminal.keys("u")
            terminal.wait_for("1 of 14 pairs")
            terminal.keys("3", "p")
            terminal.wait_for(r"leaf01 +2 +n00002 hfi1_0 +1 +14 ")

    def test_analyses(self):
        with self.browse(ring(6)) as terminal:
            terminal.keys("a", "Enter")
            terminal.wait_for("All 132 routes arrive")
            terminal.keys("Escape")
            terminal.wait_for(absent=["All 132"])
            terminal.keys("a", "Down", "Enter")
            terminal.wait_for("2 credit loops", "12 links", r"ring0 +1 +ring1 +2")


if __name__ == "__main__":
    unittest.main()
