"""Odd terminals, signals, hostile names and random keys."""
import os
import random
import re
import shutil
import signal
import unittest

from browsing import fabric_text
from program import ADDRESS_PROGRAM, PROGRAM, Case
from terminal import Line, Terminal, wait_until

COLOUR = rb"\x1b\[[\d;]*\b[34][0-8](;[\d;]*)?m"
TOUR = b"2jj\r\r\r+++3>?8\rvT\r1"


class TerminalCase(Case):
    def setUp(self):
        super().setUp()
        self.fabric = self.write("small.net", fabric_text())

    def tour(self, *arguments, **env):
        """All that the program sends while it shows each kind of pane."""
        with Line(*arguments or [self.fabric], env=env) as line:
            output = line.read_until(b"spine2")
            for key in TOUR:
                line.write(bytes([key]))
                output += line.read(0.02)
            line.write(b"2/leaf2\r\r")
            output += line.read_until(b"free")
            line.write(b"q")
            self.assertEqual(line.status(), 0)
            return output


class Kinds(TerminalCase):
    def test_vt100_gets_plain_ascii_without_colour(self):
        output = self.tour(TERM="vt100")
        self.assertTrue(output.isascii())
        self.assertNotRegex(output, COLOUR)

    def test_the_c_locale_gets_ascii(self):
        output = self.tour(LC_ALL="C")
        self.assertTrue(output.isascii())
        self.assertRegex(output, COLOUR)

    def test_no_color(self):
        self.assertNotRegex(self.tour(NO_COLOR="1"), COLOUR)

    def test_the_linux_console_gets_eight_colours_and_its_own_font(self):
        output = self.tour(TERM="linux")
        self.assertNotIn(b"8;5;", output)
        self.assertLessEqual({letter for letter in output.decode() if not letter.isascii()}, set("─│┌┐└┘├↑↓■·█░▒"))

    def test_each_kind_draws_the_same_table(self):
        for kind in ("vt100", "linux", "screen", "screen-256color", "tmux-256color", "xterm"):
            with self.subTest(kind), Terminal(self.fabric, env={"TERM": kind}) as terminal:
                terminal.keys("3", "Down", "Down")
                terminal.wait_for(r"^> leaf1 +3 +n3 mlx5_0 +1 +ok +4x EDR", "3 of 12 cables", r"^  leaf2 +6 +spine2")

    @unittest.skipUnless(shutil.which("screen"), "needs GNU screen")
    def test_inside_gnu_screen(self):
        with Terminal(self.fabric, command=("screen", "-U", "-c", os.devnull, PROGRAM),
                      env={"SCREENDIR": self.folder}) as terminal:
            terminal.wait_for("q quit")
            terminal.keys("3", "Down")
            terminal.wait_for(r"^> leaf1 +2 +n2")
            terminal.keys("q")
            self.assertEqual(terminal.status(), 0)

    def test_a_terminal_that_cannot_draw_is_refused(self):
        for kind in ("dumb", "no-such-terminal"):
            with Line(self.fabric, env={"TERM": kind}) as line:
                self.assertEqual(line.status(), 1)
                self.assertIn(f"type '{kind}'", line.error_text())

    def test_a_fabric_on_standard_input_leaves_the_keys_working(self):
        with Terminal(command=("sh", "-c", 'cat "$1" | "$0" -', PROGRAM, self.fabric)) as terminal:
            terminal.keys("2")
            terminal.wait_for("1 of 12 nodes")


class Signals(TerminalCase):
    def test_every_way_out_restores_the_terminal(self):
        for way in (b"q", b"\x03", b"/ab\x03", signal.SIGTERM, signal.SIGHUP):
            with self.subTest(way), Line(self.fabric) as line:
                line.read_until(b"quit")
                self.assertFalse(line.modes_are_restored())
                line.write(way) if isinstance(way, bytes) else line.process.send_signal(way)
                self.assertEqual(line.status(), 0)
                self.assertTrue(line.modes_are_restored())
                self.assertIn(b"\x1b[?1049l", line.farewell)

    def test_it_leaves_when_the_line_drops(self):
        with Line(self.fabric) as line:
            line.read_until(b"quit")
            line.hang_up()
            self.assertEqual(line.status(), 0)

    def test_ctrl_z_and_back(self):
        with Terminal(command=("bash", "--norc", "-i"), env={"PS1": "ready>", "HISTFILE": os.devnull}) as terminal:
            terminal.wait_for("ready>")
            terminal.tmux("send-keys", f"{PROGRAM} {self.fabric}", "Enter")
            terminal.keys("2j")
            terminal.wait_for("^> leaf2")
            terminal.keys("C-z")
            terminal.wait_for("Stopped", absent=["leaf2"])
            terminal.resize(100, 30)
            terminal.tmux("send-keys", "fg", "Enter")
            terminal.wait_for("^> leaf2", r"\A(.*\n){29}.*q quit")
            terminal.keys("Down")
            terminal.wait_for("^> n1 ")

    def test_down_to_one_cell_and_back(self):
        with Terminal(self.fabric) as terminal:
            terminal.keys("2/leaf2\r\r")
            before = terminal.wait_for("2 free", "─ leaf2 port 1", "1 of 8 ports", "PgDn more.*quit")
            for size in ((1, 1), (2, 30), (30, 3), (1, 1), (80, 24)):
                terminal.resize(*size)
                terminal.keys("?", "?")
            wait_until(lambda: terminal.screen() == before, terminal.screen)

    def test_a_quiet_screen_sends_nothing(self):
        with Line(self.fabric) as line:
            line.write(b"2")
            line.read_until(b"12 nodes")
            while line.read(0.3):
                continue
            self.assertEqual(line.read_for(1.2), b"")


class Hostile(TerminalCase):
    def test_names_stay_text(self):
        names = {"n1 mlx5_0": "a\x1b]0;owned\x07\x1b[2J", "n2 mlx5_0": "b\udcff\udc9b%s%n", "n3 mlx5_0": "c" + "漢" * 20,
                 "n4 mlx5_0": "d\u202eevil", "leaf1": "e\u0301" + "\u0301" * 20 + "\x08\x08"}
        hostile = self.write("hostile.net", fabric_text(names).encode(errors="surrogateescape"))
        output = self.tour(hostile)
        for forbidden in (b"\x1b]", b"\x07", b"\xff", "\u202e".encode()):
            self.assertNotIn(forbidden, output)
        with Terminal(hostile, size=(160, 24)) as terminal:
            terminal.keys("2")
            screen = terminal.wait_for(r"a\\x1b\]0;owned\\x07\\x1b\[2J +host", r"b\\xff\\x9b%s%n +host", "12 nodes")
        starts = {len(line.split(" host")[0]) + line.count("漢") for line in screen.splitlines()[3:] if " host " in line}
        self.assertEqual(len(starts), 1)


class RandomKeys(TerminalCase):
    """RANDOM_KEYS=100000 makes it a long run."""

    COUNT = int(os.environ.get("RANDOM_KEYS", 1500))
    # Left out: the keys that quit, suspend or stop the output, and the one that saves files.
    KEYS = ([bytes([byte]) for byte in range(256) if byte not in b"qe\x03\x13\x1a\x1c"] +
            [bytes([byte]) for byte in b"12345678\r\r\r\r\r\r\r\r\r\rjjjjkG+-<>sdwc?"] * 6 +
            [b"\x1b[" + end for end in (b"A", b"B", b"C", b"D", b"5~", b"6~", b"Z")] * 6 + [b"\x7f"] * 20)
    PHRASES = [b"fleaf*\r", b"f\r", b"/n\r", b"/leaf\r", b"f\t\t\r", b"\x1b\x0c"] * 5

    def press(self, *arguments, seed):
        chance = random.Random(seed)
        program = ADDRESS_PROGRAM if ADDRESS_PROGRAM.exists() else PROGRAM
        with Line(*arguments, command=(program,), cwd=self.folder, env={"FABSCOPE_KEYS_EXPORT": "F9"}) as line:
            line.read_until(b"quit")
            for _ in range(self.COUNT // 5):
                click = b"\x1b[<0;%d;%dM" % (chance.randint(1, 70), chance.randint(1, 22))
                line.write(b"".join(chance.choices(self.KEYS + self.PHRASES, k=4)) + chance.choice([click, b"j", b"\r"]))
                if chance.random() < 0.04:
                    line.resize(*chance.choice([(80, 24), (80, 24), (200, 50), (1, 1), (chance.randint(1, 90), chance.randint(1, 30))]))
                line.read(0.01)
            # This menu opens only after all the keys before it were taken.
            line.resize(80, 24)
            line.write(b"\x1b\x0c\x1b\x0c1v\rG")
            line.read_until(rb"every subsystem")
            self.assertIsNone(line.process.poll(), line.error_text()[-4000:])
            line.write(b"q")
            self.assertEqual(line.status(), 0, line.error_text()[-4000:])
            self.assertFalse(re.search("Sanitizer|runtime error", line.error_text()))

    def test_on_a_file(self):
        self.press(self.fabric, seed=1)

    def test_on_the_demos(self):
        self.press("--demo", seed=2)
        self.press("--demo=opa", seed=3)
