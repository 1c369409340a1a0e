"""Snapshots and the node reports: beside opareport, and at each size."""
import subprocess

from harness import FABRICS, PROGRAM, SIZES, cached, compare, environment, figure, growth, heading, measure, opa_snapshot, ours

BESIDE_OPAREPORT = ["links", "errors", "comps", "route -S lid:1 -D lid:1900", "snapshot", "comps -d 10 -x"]
AT_EACH_SIZE = ["none", "snapshot", "comps -d 4", "brnodes --json", "otherports -o lids -o linkinfo"]


def saved(name, *command):
    def save(draft):
        with open(draft, "w") as file:
            subprocess.run(command, stdout=file, env=environment(), check=True)

    return cached(name, save)


def beside_opareport():
    draft = opa_snapshot(36, 6)
    path = saved("opa-36-6-by-opareport.xml", "opareport", "-q", "-X", draft, "-o", "snapshot")
    heading(f"An Omni-Path snapshot of 1,944 hosts, {path.stat().st_size / 1e6:.0f} MB")
    for report in BESIDE_OPAREPORT:
        arguments = ["-q", "-X", path, "-o", *report.split()]
        compare(f"-o {report}", ours(*arguments), "opareport", measure(["opareport", *arguments]))


def at_each_size():
    paths = [saved(f"ib-{hosts}-with-counters.xml", PROGRAM, f"--demo={shape}", "-s", "-o", "snapshot")
             for hosts, shape in SIZES.items()]
    heading(f"InfiniBand snapshots with counters, of {', '.join(f'{hosts:,}' for hosts in SIZES)} hosts")
    figure("size", "  ".join(f"{path.stat().st_size / 1e6:16.0f} MB" for path in paths))
    for report in AT_EACH_SIZE:
        growth(f"-o {report}", [ours("-q", "-X", path, "-o", *report.split()) for path in paths])


def main():
    beside_opareport()
    at_each_size()
    for fabric in FABRICS:
        heading(f"{fabric.name}: snapshots and node reports")
        for report in ("snapshot", "comps", "brnodes"):
            compare(f"-o {report}", ours("-q", fabric, "-o", report))
