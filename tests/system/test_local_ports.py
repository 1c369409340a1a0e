"""The choice of local port, and the libibumad transport, on hosts that tests/preload makes up."""
import json
import re

from preload import simulated
from program import Case, rows, run
from terminal import Terminal


def attempt(devices, *arguments, status=0):
    return run("-o", "cables", "--verbose=port=20", *arguments, status=status, env=simulated(4, devices=devices))


def chosen(devices, *arguments):
    return re.search(r"\] using (\S+):", attempt(devices, *arguments).stderr)[1]


class Choice(Case):
    def test_ethernet_and_ports_that_are_down_are_passed_over(self):
        lines = attempt("mlx5_0:ethernet mlx5_1:down mlx5_2 mlx5_3").stderr
        for line in ("using mlx5_2/1: active", "not using mlx5_0/1: Ethernet", "not using mlx5_1/1: down",
                     "not using mlx5_3/1: usable too"):
            self.assertIn(line, lines)

    def test_with_no_usable_port_each_has_its_reason(self):
        lines = attempt("mlx5_0:ethernet mlx5_1:down mlx5_2:denied mlx5_3:unreadable", status=1).stderr
        self.assertRegex(lines, r"no usable port:\n +mlx5_0/1: Ethernet.*\n +mlx5_1/1: down.*\n +mlx5_2/1: no permission.*root.*\n"
                                r" +mlx5_3: .*cannot be read\n.*--demo")
        self.assertIn("mlx5_0/1: it may not send SMPs", attempt("mlx5_0:gsi", status=1).stderr)

    def test_a_port_that_cannot_be_opened_gives_way_to_the_next(self):
        self.assertEqual(chosen("mlx5_0:denied mlx5_1"), "mlx5_1/1")

    def test_adapters_and_ports_go_by_number_or_name(self):
        host = "mlx5_10 mlx5_2:down mlx5_2 mlx4_0"
        for arguments, port in {"": "mlx4_0/1", "-h 2": "mlx5_2/2", "-h 3 -p 1": "mlx5_10/1", "-h 0 -p 3": "mlx5_2/2",
                                "-p 4": "mlx5_10/1", "-h 0 -p 0": "mlx4_0/1", "-h mlx5_2": "mlx5_2/2", "-h mlx5_2 -p 2": "mlx5_2/2",
                                "-h mlx5_10/1": "mlx5_10/1", "-p mlx5_2/2": "mlx5_2/2"}.items():
            self.assertEqual(chosen(host, *arguments.split()), port, arguments)

    def test_a_port_that_was_asked_for_is_never_replaced(self):
        self.assertRegex(attempt("mlx5_0:down mlx5_1", "-h", "mlx5_0", status=1).stderr, r"no usable port:\n +mlx5_0/1: down.*\n.*--demo")
        self.assertRegex(attempt("mlx5_0 mlx5_1", "-h", "mlx9", status=1).stderr, r"(?s)no port matches -h mlx9.*mlx5_0/1.*mlx5_1/1")

    def test_one_unreadable_device_among_144_is_a_warning(self):
        host = " ".join(f"mlx5_{number}" + (":unreadable" if number == 7 else ":ethernet" * (number < 143)) for number in range(144))
        done = run("-o", "cables", env=simulated(4, devices=host))
        self.assertRegex(done.stderr, r"\A.*not using mlx5_7: .*cannot be read\n\Z")
        self.assertIn("leaf04", done.stdout)

    def test_smps_and_the_rest_each_go_to_their_own_device(self):
        stats = self.folder / "stats"
        for arguments in ([], ["-h", "mlx5_0"]):
            counters = rows("-o", "counters", *arguments, env=simulated(4, devices="mlx5_0:gsi smi0:smi", stats=stats))
            self.assertEqual(len(counters), 32)
            self.assertEqual({row["SymbolErrorCounter"] for row in counters}, {"0"})
            self.assertEqual(json.loads(stats.read_text())["unanswered"], 0)

    def test_the_dialect_comes_from_the_port_and_not_its_name(self):
        for fabric, device, dialect in ("opa", "opap134s0", "Omni-Path"), ("ib", "hfi1_0", "InfiniBand"):
            self.assertIn(f"{device}/1 is {dialect}",
                          run("-o", "cables", "--verbose=discover=20", env=simulated(fabric, devices=device)).stderr)

    def test_a_second_subnet_is_one_key_away(self):
        with Terminal(env=simulated(4, devices="mlx5_0 mlx5_1:fabric=6")) as terminal:
            terminal.wait_for("mlx5_0/1", "8 hosts")
            terminal.keys("P")
            terminal.wait_for("mlx5_1/1 +active")
            terminal.keys("Down", "Enter")
            terminal.wait_for("fabscope +mlx5_1/1", "18 hosts")


class KeyFiles(Case):
    def test_a_bad_file_is_named_and_never_quoted(self):
        for text, message in (("m_key 0x5ec2e7\n", "key:1: expected a key"), ("0x5ec2e7\n\n0x5ec2e8\n", "key:3: a second key"),
                              ("0x1 0x5ec2e7 0x3\n", "key:1: expected a key"), ("# none\n", "holds no M_Key")):
            error = run("--demo=4", "-o", "cables", "--m-key-file", self.write("key", text), status=1).stderr
            self.assertIn(message, error)
            self.assertNotIn("5ec2e7", error)

    def test_the_sa_has_one_key(self):
        error = run("--demo=4", "-o", "mcgroups", "--sa-key-file", self.write("key", "0x1 0x2\n"), status=1).stderr
        self.assertIn("expected one key", error)
