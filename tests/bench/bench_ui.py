"""The browser through a pseudo-terminal: keys to repaints, results, and what it costs at rest."""
import re
import time

from harness import cpu_seconds, figure, heading, megabytes
from terminal import Line

FULL = "--demo=56,56"
SIZE = (200, 50)
DOWN, UP, NEXT_PAGE, LAST_PAGE = b"j", b"k", b" ", b"\x02"
# The keys that open each pane, and those that are timed there. Each of them changes the screen.
PANES = {
    "Overview": (b"1", [b"c"]),
    "Nodes": (b"2", [DOWN, NEXT_PAGE, UP]),
    "Links": (b"3", [DOWN, NEXT_PAGE, UP]),
    "a switch": (b"2/leaf\r\r", [DOWN, UP]),
    "a port": (b"3\r", [b"l", b"h"]),
    "Errors": (b"4", [b"?"]),
    "Route": (b"2/n00417\rs/n40020\rd", [DOWN, UP]),
    "Watch": (b"2/leaf\rw", [DOWN, UP]),
    "Events": (b"7", [b"?"]),
    "Reports": (b"8/links\r\r", [NEXT_PAGE, NEXT_PAGE, LAST_PAGE]),
    "changing panes": (b"1", [b"\t"]),
}
PRESSES = 200


def plain(output):
    return re.sub(rb"\x1b[\[(][\d;?]*[a-zA-Z]", b"", output)


def repaint(line, key):
    """Seconds from the key to the last byte of the frame that answers it."""
    while line.read(0):
        continue
    started = time.perf_counter()
    line.write(key)
    if not line.read(5):
        raise RuntimeError(f"{key} changed nothing")
    ended = time.perf_counter()
    while line.read(0.002):
        ended = time.perf_counter()
    return ended - started


def result(line, keys, expected):
    """Seconds from the keys until `expected` is drawn."""
    line.read_for(0.3)
    started, output = time.perf_counter(), b""
    line.write(keys)
    while not re.search(expected, output + plain(output)):
        if time.perf_counter() - started > 30:
            raise RuntimeError(f"{keys} never drew {expected}")
        output += line.read(0.1)
    return time.perf_counter() - started


def milliseconds(seconds):
    return f"{seconds * 1000:7.1f} ms"


def time_panes(line):
    for name, (opening, keys) in PANES.items():
        line.write(opening)
        line.read_for(2)
        times = []
        for press in range(PRESSES):
            times.append(repaint(line, keys[press % len(keys)]))
            line.read_for(0.01)
        times.sort()
        figure(f"key to repaint: {name}",
               f"{milliseconds(times[len(times) // 2])} median {milliseconds(times[len(times) * 99 // 100 - 1])} p99")
    line.write(b"W2\x7f")


def time_results(line):
    for pane, key in (("Nodes", b"2"), ("Links", b"3")):
        line.write(key + b"g")
        line.read_for(1)
        # A column's title takes the colour of the sorted one only once the rows are in that order.
        sorts = [result(line, b">", b"48;5;228m") for _ in range(14)]
        figure(f"sort {pane}, the slowest column", milliseconds(max(sorts)))
        figure(f"search {pane}", milliseconds(result(line, b"/n40417\r", b"with n40417")))
        line.write(b"\x7f")
        figure(f"focus {pane}", milliseconds(result(line, b"fn[30001-30900]\r", b"n30[0-9]{3} ")))
        line.write(b"f\r")
        line.read_for(0.5)


def time_rest():
    seconds = 8
    with Line("--demo=36,6") as line:
        line.read_until(b"swept")
        line.read_for(4)
        for name, key in (("Overview", b"1"), ("Links", b"3"), ("Reports", b"8")):
            line.write(key)
            line.read_for(1)
            before = cpu_seconds(line)
            sent = len(line.read_for(seconds))
            figure(f"at rest, 1,944 hosts: {name}",
                   f"{(cpu_seconds(line) - before) / seconds:7.1%} of a core {sent / seconds:6.0f} bytes a second")


def main():
    heading("The browser at 200x50 on 43,904 hosts, with the simulator inside it")
    started = time.perf_counter()
    with Line(FULL, size=SIZE) as line:
        line.read_until(b"quit")
        figure("first screen", milliseconds(time.perf_counter() - started))
        line.read_until(b"swept", seconds=300)
        figure("first sweep", milliseconds(time.perf_counter() - started))
        time_panes(line)
        time_results(line)
        figure("peak memory", f"{megabytes(line, 'VmHWM'):7.0f} MB")
        started = time.perf_counter()
        line.write(b"q")
        line.status()
        figure("quit", milliseconds(time.perf_counter() - started))
    heading("The browser at 80x24, with the simulator inside it")
    time_rest()
