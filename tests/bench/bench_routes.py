"""The routing analyses beside opareport and at every size, and how soon a route is on the screen."""
import re
import statistics

from bench_ui import milliseconds, result
from harness import Cost, SIZES, compare, figure, growth, heading, measure, opa_snapshot, ours
from lab import Lab
from lab import fat_tree as lab_tree
from program import run
from terminal import Line

ANALYSES = ["pathusage", "validateroutes", "validatecreditloops"]


def beside_opareport():
    path = opa_snapshot(36, 6)
    heading("Routes in a snapshot of 1,944 hosts")
    for report in [["route", "-S", "lid:1", "-D", "lid:1900"], *([name] for name in ANALYSES)]:
        arguments = ["-q", "-X", path, "-o", *report]
        compare(f"-o {report[0]}", ours(*arguments), "opareport", measure(["opareport", *arguments]))


def at_every_size():
    """One run fetches the tables for all three, so each report's own time comes from its message."""
    heading(f"Analyses once the tables are in, at {', '.join(f'{hosts:,}' for hosts in SIZES)} hosts; "
            "the tables grow 32x in the last step")
    costs = {name: [] for name in ANALYSES}
    for shape in SIZES.values():
        messages = run(f"--demo={shape}", "--verbose=report=40", "-d", 0, *(f"-o{name}" for name in ANALYSES)).stderr
        for name in ANALYSES:
            costs[name].append(Cost(max(float(re.search(rf"{name} took ([\d.]+) s", messages)[1]), 0.001)))
    for name in ANALYSES:
        growth(f"-o {name}", costs[name])


def time_routes(name, line, hosts):
    """Each pair is new, so its table blocks are fetched within the time."""
    line.read_until(rb"swept", 300)
    times = []
    for turn in range(5):
        source, destination = 417 + 37 * turn, hosts - 600 + 70 * turn
        line.write(b"2/n%05d\rs/n%05d\r" % (source, destination))
        line.read_for(1)
        times.append(result(line, b"d", rb"The ways differ|Both ways"))
    figure(name, f"{milliseconds(statistics.median(times))} median {milliseconds(max(times))} at most")


def on_the_screen():
    heading("From d to the route")
    with Lab(lab_tree(36)) as lab, Line(env=lab.env(), cwd=lab.folder) as line:
        time_routes("648 hosts on ibsim", line, 648)
    with Line("--demo=56,56") as line:
        time_routes("43,904 hosts", line, 43904)


def main():
    beside_opareport()
    at_every_size()
    on_the_screen()
