"""Live InfiniBand on ibsim, beside infiniband-diags: sweeps, how soon a change shows, and the cost at rest."""
import gzip
import os
import time

from harness import FABRICS, compare, cpu_seconds, figure, heading, measure, ours
from lab import Lab, fat_tree
from terminal import Line, Terminal

SERVICE_US = 250
RACES = [
    (["-o", "cables"], ["ibnetdiscover"]),
    (["-o", "cables", "--window", 64], ["ibnetdiscover", "-o", 64]),
    (["-o", "counters"], ["ibqueryerrors", "--skip-sl"]),
    (["-o", "linear"], ["dump_fts"]),
]


def race(title, lab):
    heading(f"{title} on ibsim; each agent takes {SERVICE_US} us a MAD")
    home = os.getcwd()
    os.chdir(lab.folder)
    for arguments, peer in RACES:
        cost = ours(*arguments, env=lab.env(service_us=SERVICE_US))
        counts = lab.counts()
        compare(" ".join(map(str, arguments)), cost, " ".join(map(str, peer)).ljust(24),
                measure(peer, env=lab.env(service_us=SERVICE_US), statuses=(0, 1)))
        figure("", f"{counts['smps'] + counts['others']:,} MADs; at most {counts['peak_smps']} SMPs in flight, "
                   f"{counts['peak_at_agent']} at one agent")
    os.chdir(home)


def time_rest(lab):
    seconds = 10
    with Line(env=lab.env(), cwd=lab.folder) as line:
        line.read_until(b"swept")
        line.read_for(2)
        before = cpu_seconds(line)
        line.read_for(seconds)
        figure("the browser at rest", f"{(cpu_seconds(line) - before) / seconds:7.1%} of a core, with ibsim's library in it")
        line.write(b"q")
        line.status()


def time_changes():
    heading("From a change on ibsim to the screen, at 648 hosts; the slowest of five")
    net = fat_tree(36)
    with Lab(net) as lab, Terminal(env=lab.env(), cwd=lab.folder, size=(120, 40)) as terminal:
        def slowest(name, steps):
            times = []
            for line, expected in steps:
                time.sleep(0.3 + 0.37 * len(times))  # to meet the polls at different moments
                started = time.perf_counter()
                lab.console(line)
                terminal.wait_for(expected)
                times.append(time.perf_counter() - started)
            figure(name, f"{max(times):8.2f} s")

        terminal.wait_for("648 hosts", "swept")
        terminal.keys("8")
        slowest("Unlink off screen", [(f"Unlink {net['leaf30'].at(port)}", f"{648 - port} hosts") for port in range(1, 6)])
        terminal.keys("2", "/", "leaf24", "Enter", "Enter")
        slowest("Unlink on screen", [(f"Unlink {net['leaf24'].at(port)}", f"{643 - port} hosts") for port in range(1, 6)])
        terminal.keys("2", "2", "/", "n00100", "Enter", "w", "6")
        terminal.wait_for("CLEAN")
        slowest("errors on a watched cable", [(f"PerformanceSet {net['leaf06'].at(10)} PortCounters.SymbolErrorCounter={count}",
                                               rf"ERRORS \+{count}") for count in range(101, 106)])


def main():
    with Lab(fat_tree(36, 6)) as lab:
        race("1,944 hosts", lab)
        time_rest(lab)
    for path in FABRICS:
        if ".net" in path.suffixes:
            with (gzip.open if path.suffix == ".gz" else open)(path, "rt", errors="surrogateescape") as file, Lab(file.read()) as lab:
                race(path.name, lab)
    time_changes()
