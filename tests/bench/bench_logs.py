"""Reading logs: OpenSM's own verbose one at three sizes, a log of errors alone, and a large MPI job."""
import time

from harness import cached, compare, figure, growth, heading, measure, ours
from lab import Lab, fat_tree
from sample_logs import line
from terminal import Terminal

MEGABYTES = (16, 128, 1024)


def write_verbose(path):
    net = fat_tree(8)
    with Lab(net, opensm=["-V"]) as lab:
        for command in ("Unlink", "ReLink") * 2:
            lab.console(f"{command} {net['leaf02'].at(5)}")
            time.sleep(1)
        text = (lab.folder / "sm1/log").read_bytes()
    path.write_bytes(text[:text.rindex(b"\n") + 1])


def repeated(megabytes):
    def write(path):
        text = cached("verbose.log", write_verbose).read_bytes()
        with path.open("wb") as out:
            while (room := (megabytes << 20) - out.tell()) > 0:
                out.write(text[:room])

    return cached(f"verbose-{megabytes}.log", write)


def errors(count):
    return cached(f"errors-{count}.log", lambda path: path.write_text("".join(
        line(n % 3600, 1, f"f: ERR 7F00: port {0x2c90300000000 + n % (count // 4):#x} failed") for n in range(count))))


def job(hosts):
    return cached(f"job-{hosts}.out", lambda path: path.write_text("".join(
        f"[n{a}:1] mca: bml: Using openib btl for send to [[1,1],{b}] on node n{b}\n" for a in range(hosts) for b in range(hosts))))


def main():
    heading(f"A verbose OpenSM log of {', '.join(map(str, MEGABYTES))} MB")
    for report, form in (("events", "--csv"), ("events", "--json"), ("groups", "-x")):
        costs = [ours("--no-fabric", "--log", repeated(size), "-o", report, form) for size in MEGABYTES]
        growth(f"{report} {form}", costs)
    largest = repeated(MEGABYTES[-1])
    figure("speed", f"{largest.stat().st_size / 1e6 / costs[-1].seconds:,.0f} MB/s")
    compare("groups", costs[-1], "grep -ci", measure(["sh", "-c", f"grep -ciE 'mgrp|mlid|mgid' {largest} | cat"]))
    with Terminal("--no-fabric", "--log", largest) as terminal:
        terminal.wait_for(r"reading +\d+%")
        started = time.perf_counter()
        terminal.keys("c")
        was_reading = "reading" in terminal.wait_for(r"\[multicast groups\]")
        figure("a key through tmux", f"{(time.perf_counter() - started) * 1000:.0f} ms, {'while' if was_reading else 'after'} it is read")
    heading("Logs in which every line counts, each 8 times the one before")
    growth("errors, a quarter distinct", [ours("--no-fabric", "--log", errors(count), "--csv") for count in (8000, 64000, 512000)])
    growth("transports", [ours("--no-fabric", "--log", job(hosts), "-o", "transports", "--csv") for hosts in (100, 283, 800)])
