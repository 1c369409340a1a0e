"""The browser on a fabric that changes."""
import re
import signal

from lab import Lab, fat_tree
from preload import simulated
from program import Case, rows
from terminal import Line, Terminal, wait_until


class OnIbsim(Case):
    def setUp(self):
        super().setUp()
        self.net = fat_tree(8)
        self.lab = Lab(self.net)
        self.addCleanup(self.lab.close)
        self.terminal = Terminal(env=self.lab.env(), cwd=self.lab.folder)
        self.addCleanup(self.terminal.close)

    def test_a_pulled_cable_reads_down_under_a_cursor_that_stays(self):
        terminal = self.terminal
        terminal.keys("2/n00017\r\r")
        terminal.wait_for("^ n00017 mlx5_0 +host +LID", r"^> +1 +ok .*leaf05 +1")
        terminal.keys("\r\r")
        terminal.wait_for("^ leaf05 +switch", r"^> +1 +ok")
        self.lab.console(f"Unlink {self.net['leaf05'].at(1)}")
        terminal.wait_for(r"^> +1 +down .*n00017", r"\[xx\]", "x 1 down")
        terminal.keys("2")
        terminal.wait_for(r"^> n00017 .*gone")
        terminal.keys("1")
        terminal.wait_for("x 1 down", r"^> .*leaf05 +1 ")
        terminal.keys("3/n00017\r", "Escape")
        terminal.wait_for(r"^> leaf05 +1 +n00017 .*down", "of 64 cables ")
        self.lab.console(f"ReLink {self.net['leaf05'].at(1)}")
        terminal.wait_for(r"^> leaf05 +1 +n00017 .*4x EDR", absent=[" down "])

    def test_a_node_that_stops_answering_shows_the_age_of_its_data(self):
        self.terminal.keys("2/n00020\r\r")
        self.terminal.wait_for("^ n00020 mlx5_0 +host +LID", "swept")
        self.lab.console(f"Error {self.net['n00020'].label} 100")
        self.terminal.wait_for(r"no reply for \d+ s", "leaf05 port 4")

    def test_a_lost_leaf_keeps_its_place_and_is_one_finding(self):
        self.terminal.wait_for("swept")
        self.lab.console(f"Unlink {self.net['leaf05'].label}")
        self.terminal.wait_for("8 leaves", "x leaf05", r"switch-gone +leaf05 .*with 4 hosts", absent=["link-down", "x spine"])

    def test_routine_reads_leave_the_first_line_alone(self):
        self.terminal.keys("2/n00017\rw")
        self.terminal.wait_for("CLEAN for")
        lines = []

        def has_watched_a_while():
            screen = self.terminal.screen()
            lines.append(screen.splitlines()[0])
            return re.search(r"CLEAN for ([3-9]|\d\d) s", screen)

        wait_until(has_watched_a_while, self.terminal.screen)
        self.assertEqual([line for line in lines if "fetching" in line or "read-only" not in line], [])

    def test_a_focus_follows_the_fabric(self):
        self.terminal.keys("3fportstate:down\r")
        self.terminal.wait_for("swept", "No cables within the focus")
        self.lab.console(f"Unlink {self.net['leaf03'].at(6)}")
        self.terminal.wait_for(r"^> .*leaf03 .*down")


class OnTheSimulator(Case):
    def test_links_sort_by_load(self):
        with Terminal("--demo", size=(120, 24)) as terminal:
            terminal.keys("3")
            terminal.wait_for("Out +In +Load", "GB/s")
            for _ in range(20):
                if "Load▼" in (before := terminal.screen().splitlines()[2]):
                    break
                terminal.keys(">")
                terminal.wait_for(absent=[re.escape(before), "sorting"])

            def is_in_order():
                loads = [int(load) for load in re.findall(r"(\d+)%", "".join(terminal.screen().splitlines()[3:22]))]
                return len(loads) == 19 and loads == sorted(loads, reverse=True) and loads[0] > loads[-1]

            terminal.wait_for("Load▼")
            wait_until(is_in_order, terminal.screen)

    def test_a_snapshot_has_counters_and_routes(self):
        with Terminal("--demo=8", cwd=self.folder) as terminal:
            terminal.keys("enow.xml\r")
            terminal.wait_for(r"Saved now.xml\.")
        snapshot = self.folder / "now.xml"
        self.assertEqual(len(rows(snapshot, "-o", "counters")), 128)
        self.assertEqual(len(rows(snapshot, "-o", "hops", "-S", "n00001", "-D", "n00032")), 8)

    def test_changing_the_local_port(self):
        with Terminal(env=simulated("8", devices="mlx5_0 mlx5_1:ethernet mlx5_2:fabric=4")) as terminal:
            terminal.keys("2fleaf*\r")
            terminal.wait_for("mlx5_0/1 .*32 hosts", "of 8 nodes")
            terminal.keys("P")
            terminal.wait_for("mlx5_1/1 .*Ethernet", "> mlx5_2/1")
            terminal.keys("Enter")
            terminal.wait_for(r"mlx5_2/1 .* 8 hosts", "of 4 nodes")

    def test_keys_wait_for_a_node_that_a_slow_sweep_has_not_found(self):
        with Terminal(env=simulated("12", service_us=60000)) as terminal:
            terminal.keys("2/nobody\r\r")
            terminal.wait_for('has not found "nobody" yet')
            terminal.keys("Escape")
            terminal.wait_for(absent=["nobody"])
            terminal.keys("/n00072\rs/n00020\rd")
            terminal.wait_for("From n00072", "To +n00020")

    def test_keys_work_and_it_leaves_in_mid_sweep(self):
        for way in (b"q", b"\x03", signal.SIGHUP):
            with self.subTest(way), Line(env=simulated("36", service_us=400000)) as line:
                line.read_until(b"sweeping")
                line.write(b"?")
                self.assertNotIn(b"swept", line.read_until(b"Keys in brief"))
                line.write(way) if isinstance(way, bytes) else line.process.send_signal(way)
                self.assertEqual(line.status(), 0)
                self.assertTrue(line.modes_are_restored())
