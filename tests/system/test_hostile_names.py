"""Whatever a node calls itself stays text, in every report and form."""
import csv
import io
import json
import re
import unittest
from xml.etree import ElementTree

from program import Case, cables, run

NAMES = [b"esc\x1b]0;title\x07\x1b[2J", b"bad\xff\xc3(utf", "wide 日本語 é".encode(), b"=cmd|' /C calc'!A0", b"@SUM(1)",
         b'say "hi", twice', b"<a>&amp;]]></b>", b"back\\slash\\", b"%s%n%x", b"c1\xc2\x9b rtl\xe2\x80\xae del\x7f", b"tab\there"]
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\udc80-\udcff]")
FORMS = {"text": [], "xml": ["-x"], "json": ["--json"], "csv": ["--csv"]}


def hostile_fabric(speed=b"SDR"):
    """One switch, with a slow link to the first host, so that the reports on faults name it."""
    links = [(port, 0x100 * port, name, speed if port == 1 else b"EDR") for port, name in enumerate(NAMES, 1)]
    switch = b'Switch 16 "S-%016x" # "+sw\x1b[31m" enhanced port 0 lid 99 lmc 0\n' % 0x10
    switch += b"".join(b'[%d] "H-%016x"[1](%x) # "%s" lid %d 4x%s\n' % (port, guid, guid + 1, name, port, rate)
                       for port, guid, name, rate in links)
    return switch + b"".join(b'\nCa 1 "H-%016x" # "%s"\n[1](%x) "S-%016x"[%d] # lid %d lmc 0 "sw" lid 99 4x%s\n'
                             % (guid, name, guid + 1, 0x10, port, port, rate) for port, guid, name, rate in links)


class HostileNames(Case):
    def setUp(self):
        super().setUp()
        self.fabric = self.write("hostile.net", hostile_fabric())

    def check(self, form, done):
        self.assertIsNone(UNSAFE.search(done.stdout + done.stderr))
        if done.stdout.startswith("<?xml"):
            ElementTree.fromstring(done.stdout)
        elif done.stdout and form == "json":
            json.loads(done.stdout)
        elif done.stdout and form == "csv":
            table = list(csv.reader(io.StringIO(done.stdout)))
            self.assertEqual({len(table[0])}, {len(row) for row in table})
            self.assertEqual([], [cell for row in table for cell in row if cell.startswith(("=", "@", "+sw"))])

    def test_every_report_in_every_form(self):
        before = self.write("before.net", hostile_fabric(b"EDR").replace(b"twice", b"once"))
        plan = self.write("plan.xml", run(before, "-o", "topology").stdout)
        extras = {"changes": ["--against", before], "hops": ["-D", "lid:2"], "route": ["-D", "lid:2"]}
        named = 0
        for report in re.findall(r"^\S+", run("--list", "reports").stdout, re.M):
            options = ["-T", plan] if report.startswith("verify") else extras.get(report, [])
            for form, flags in FORMS.items():
                with self.subTest(report=report, form=form):
                    done = run(f"--demo={self.fabric}", "-o", report, "-d", 10, *options, *flags, status=None)
                    self.assertIn(done.returncode, (0, 1, 2))
                    self.check(form, done)
                    named += "esc" in done.stdout and "title" in done.stdout
        self.assertGreater(named, 50)

    def test_names_can_be_read_back(self):
        found = json.loads(run(f"--demo={self.fabric}", "-o", "cables", "--json").stdout)["cables"]
        valid = {name.decode() for name in NAMES if not name.startswith((b"bad", b"c1"))}
        self.assertLessEqual(valid, {cable["peer_name"] for cable in found})
        self.assertIn("'=cmd|' /C calc'!A0", [cable[5] for cable in cables(self.fabric)])

    def test_a_snapshot_of_them_opens_again(self):
        snapshot = self.write("saved.xml", run(f"--demo={self.fabric}", "-o", "snapshot").stdout)
        self.assertEqual(cables(self.fabric), cables(snapshot))

    def test_messages_about_them_are_escaped(self):
        done = run(f"--demo={self.fabric}", "--verbose=trace", "-o", "hops", "-D", "esc\x1b", status=None)
        self.check("text", done)
        self.assertIn("\\x1b", done.stderr)


if __name__ == "__main__":
    unittest.main()
