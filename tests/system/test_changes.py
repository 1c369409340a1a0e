"""--against and -o changes."""
from fabric_files import TOPOLOGIES, db_csv, ibnetdiscover, small_tree, text
from program import Case, rows, run
from terminal import Terminal


class Changes(Case):
    def setUp(self):
        super().setUp()
        self.fabric = small_tree()
        self.leaf1, self.leaf2 = self.fabric["leaf1"], self.fabric["leaf2"]

    def arguments(self, writer=ibnetdiscover):
        return self.write("now", text(writer, self.fabric)), "--against", self.write("then", text(writer, small_tree()))

    def changes(self, *options, writer=ibnetdiscover):
        return [tuple(row[key] for key in ("kind", "name", "port", "before", "after"))
                for row in rows(*self.arguments(writer), "-o", "changes", *options)]

    def test_a_narrower_and_a_slower_link_are_exactly_two_changes(self):
        for writer in TOPOLOGIES:
            self.assertEqual(self.changes("--check", writer=writer), [])
        self.fabric.retrain(self.leaf1, 1, 1, "EDR")
        self.fabric.retrain(self.leaf2, 8, 4, "FDR")
        for writer in TOPOLOGIES:
            self.assertEqual(self.changes(writer=writer), [("width", "leaf1", "1", "4x", "1x"), ("speed", "spine2", "2", "EDR", "FDR")])
        self.assertEqual(self.changes("-F", "node:n1 mlx5_0"), [("width", "leaf1", "1", "4x", "1x")])
        run(*self.arguments(), "-o", "changes", "--check", status=4)

    def test_cables_gone_new_and_moved(self):
        self.fabric.unplug(self.leaf1, 7)
        self.fabric.connect(self.leaf1, 5, self.leaf2, 5)
        self.fabric.move(self.leaf2, 1, self.leaf1, 4)
        self.assertEqual(self.changes(), [("cable-gone", "spine1", "1", "leaf1 port 7", ""),
                                          ("moved", "n4 mlx5_0", "1", "leaf2 port 1", "leaf1 port 4"),
                                          ("cable-new", "leaf1", "5", "", "leaf2 port 5")])

    def test_a_node_stands_for_its_cables(self):
        self.fabric.remove("n2")
        self.fabric.remove("spine2")
        self.fabric.connect(self.leaf2, 4, self.fabric.add("n10 mlx5_0"), 1)
        self.assertEqual(self.changes(), [("node-gone", "n2 mlx5_0", "", "host at leaf1 port 2", ""),
                                          ("node-gone", "spine2", "", "switch with 3 cables", ""),
                                          ("node-new", "n10 mlx5_0", "", "", "host at leaf2 port 4")])

    def test_replaced_hardware_is_one_row_even_under_a_factory_name(self):
        self.fabric["n1"].guid, self.fabric["n1"].lid = 0xC00, 90
        self.leaf2.guid, self.leaf2.name = 0xD00, "Quantum"
        self.assertCountEqual(self.changes(), [("replaced", "n1 mlx5_0", "", "0x0b00000000000040", "0x0000000000000c00"),
                                               ("replaced", "Quantum", "", "0x0a00000000000070 leaf2", "0x0000000000000d00 Quantum")])

    def test_names_lids_managers_and_errors(self):
        self.fabric["n3"].name, self.fabric["n4"].lid, self.fabric.master = "login mlx5_0", 99, self.fabric["n9"]
        self.leaf1.errors[2], self.fabric["n2"].errors[1] = 4210, 7
        self.assertEqual(self.changes(writer=db_csv), [
            ("counters", "leaf1", "2", "SymbolErrorCounter 0, far SymbolErrorCounter 0",
             "SymbolErrorCounter 4210 (+4210), far SymbolErrorCounter 7 (+7)"),
            ("sm", "n9 mlx5_0", "1", "master on n1 mlx5_0, priority 12", "master on n9 mlx5_0, priority 12"),
            ("name", "login mlx5_0", "", "n3 mlx5_0", "login mlx5_0"),
            ("lid", "n4 mlx5_0", "1", "8", "99")])

    def test_what_one_side_lacks_is_said_and_not_listed(self):
        now, then = self.write("now", text(db_csv, self.fabric)), self.write("then", text(ibnetdiscover, self.fabric))
        self.assertRegex(run(now, "--against", then, "-o", "changes", "--check").stderr, "not compared.*SMs, counters")

    def test_a_snapshot_of_a_file_is_the_same_as_the_file(self):
        for writer in TOPOLOGIES:
            path = self.write("fabric", text(writer, self.fabric))
            snapshot = self.write("snapshot", run(path, "-o", "snapshot").stdout)
            self.assertEqual(rows(snapshot, "--against", path, "-o", "changes"), [], writer.__name__)

    def test_the_browser_marks_the_same_changes(self):
        self.fabric.retrain(self.leaf1, 1, 1, "EDR")
        self.fabric.remove("n2")
        self.leaf1.errors[3] = 12
        with Terminal(*self.arguments(db_csv)) as terminal:
            terminal.wait_for("2 changes to nodes and cables since then")
            terminal.keys("3")
            terminal.wait_for(r"leaf1 +1 +n1 .* width", r"leaf1 +2 .* gone", r"leaf1 +3 +n3 .* counters")
            terminal.keys("A")
            terminal.wait_for("node-gone +n2", "width +leaf1 +1 .* 4x +1x", "counters +leaf1 +3")
