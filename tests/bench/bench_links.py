"""Points, and opareport's reports about links and plans, as the fabric grows."""
import fabric_files as files
from bench_files import file_of
from harness import FABRICS, SIZES, cached, compare, growth, heading, measure, opa_snapshot, ours
from program import run

POINTS = {"none": [], "a host": ["-F", "n00417"], "a host list": ["-F", "n[00001-00300,00600]"], "a glob": ["-F", "*1*7*"],
          "a rate": ["-F", "rate:100g"], "no match, with the nearest names": ["-F", "m0417"]}


def topology_of(path):
    return cached(f"topology-of-{path.name}", lambda draft: draft.write_text(run(path, "-o", "topology").stdout))


def main():
    paths = [file_of(files.ibnetdiscover, size) for size in SIZES.values()]
    heading(f"Opening a file and matching a point, at {', '.join(f'{hosts:,}' for hosts in SIZES)} hosts")
    for name, options in POINTS.items():
        growth(name, [ours(path, "-o", "none", *options, statuses=(0, 1)) for path in paths])
    heading("Reports about links, on the same files")
    for words in ("links", "links -x", "links --json", "extislinks", "slowlinks", "topology"):
        growth(f"-o {words}", [ours(path, "-o", *words.split()) for path in paths])
    growth("-o verifyall", [ours(path, "-T", topology_of(path), "-o", "verifyall") for path in paths])

    heading("The same on an Omni-Path snapshot of 1,944 hosts")
    path = opa_snapshot(36, 6)
    for words in ("links", "links -d 7 -x", "slowconnlinks", "errors", "topology", "verifyall"):
        options = ["-q", "-X", path, "-o", *words.split(), *["-T", topology_of(path)] * (words == "verifyall")]
        compare(f"-o {words}", ours(*options), "opareport", measure(["opareport", *options]))
    for fabric in FABRICS:
        heading(f"Reports about links on {fabric.name}")
        for report in ("links", "slowlinks", "topology"):
            compare(f"-o {report}", ours(fabric, "-o", report))
