"""The readers of other tools' files and of plans, the cabling check and the changes."""
import functools

import fabric_files as files
from harness import FABRICS, SIZES, cached, compare, growth, heading, ours

# What text tables grow with is switches times LIDs, so these are eight times apart.
TABLE_SIZES = ["16,8", "24,10"]
# A report with no rows, so that the time is the reader's.
OPEN = ["-o", "cables", "-F", "nodetype:SW:port:0", "-q"]


@functools.cache
def tree(size, miscabled=False):
    fabric = files.fat_tree(*map(int, size.split(",")))
    for leaf in fabric.nodes.values() if miscabled else ():
        if leaf.name.startswith("leaf"):
            fabric.swap(leaf, 1, leaf, 2)
            fabric.retrain(leaf, 3, 1, "EDR")
    return fabric


def file_of(writer, size, miscabled=False):
    def make(path):
        with path.open("w") as out:
            out.writelines(f"{line}\n" for line in writer(tree(size, miscabled)))
    return cached(f"{writer.__name__}-tree-{size}{'-miscabled' * miscabled}", make)


def main():
    sizes = SIZES.values()
    heading(f"Opening a file, at {', '.join(f'{hosts:,}' for hosts in SIZES)} hosts")
    for writer in files.TOPOLOGIES:
        growth(writer.__name__, [ours(file_of(writer, size), *OPEN) for size in sizes])
    heading("Checking a fabric with two cables swapped on every leaf")
    for writer in files.PLANS:
        growth(f"-o cabling, {writer.__name__}",
               [ours(file_of(files.ibnetdiscover, size, True), "-T", file_of(writer, size), "-o", "cabling") for size in sizes])
    growth("-o changes", [ours(file_of(files.ibnetdiscover, size, True), "--against", file_of(files.ibnetdiscover, size), "-o", "changes")
                          for size in sizes])
    heading("Opening forwarding tables")
    for writer in files.TABLES:
        paths = [file_of(writer, size) for size in TABLE_SIZES]
        megabytes = " and ".join(f"{path.stat().st_size / 2**20:.0f}" for path in paths)
        growth(f"{writer.__name__}, {megabytes} MB",
               [ours(file_of(files.ibnetdiscover, size), path, *OPEN) for size, path in zip(TABLE_SIZES, paths)])
    if FABRICS:
        heading("Other people's fabrics")
    for path in FABRICS:
        compare(f"{path.name}: open", ours(path, *OPEN))
        compare(f"{path.name}: -o changes", ours(path, "--against", path, "-o", "changes"))
