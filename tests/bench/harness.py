"""What the bench_AREA.py modules share: inputs, timing beside a peer, and the table of results."""
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from program import PROGRAM, ROOT, environment  # noqa: E402
from snapshots import fat_tree  # noqa: E402

CACHE = ROOT / "build/bench"
# Fat trees as RADIX[,PODS], by number of hosts. Each is about eight times the one before.
SIZES = {648: "36", 5488: "28,28", 43904: "56,56"}
# Other people's fabrics, as files that fabscope reads: make bench FABRICS="a.net b.net.gz"
FABRICS = [Path(name).resolve() for name in os.environ.get("FABRICS", "").split()]
RUNS = int(os.environ.get("RUNS", 3))
LONG_SECONDS = 5


@dataclass
class Cost:
    seconds: float
    megabytes: float | None = None


def cached(name, make):
    """The path of an input that make(path) writes once."""
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"draft-{name}")
        make(draft)
        draft.rename(path)
    return path


def opa_snapshot(*shape):
    """The path of an Omni-Path fat tree, as RADIX[, PODS]."""
    return cached(f"opa-{'-'.join(map(str, shape))}.xml", lambda draft: fat_tree(*shape).save(draft))


def run_once(command, env, statuses):
    """Memory comes from GNU time: a child of this process would start with our own peak."""
    peak = CACHE / f"peak-{os.getpid()}"
    CACHE.mkdir(parents=True, exist_ok=True)
    settings = [f"{name}={value}" for name, value in (env or {}).items()]
    started = time.perf_counter()
    done = subprocess.run(["time", "-q", "-f", "%M", "-o", peak, "env", *settings, *map(str, command)], env=environment(),
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace")
    seconds = time.perf_counter() - started
    if done.returncode not in statuses:
        raise RuntimeError(f"{' '.join(map(str, command))}: status {done.returncode}\n{done.stderr}")
    megabytes = int(peak.read_text()) / 1024
    peak.unlink()
    return Cost(seconds, megabytes)


def measure(command, env=None, statuses=(0,)):
    """The best of RUNS runs, or a single long one. `env` holds variables to add."""
    costs = [run_once(command, env, statuses)]
    while len(costs) < RUNS and costs[0].seconds < LONG_SECONDS:
        costs.append(run_once(command, env, statuses))
    return min(costs, key=lambda cost: cost.seconds)


def ours(*arguments, **options):
    return measure([PROGRAM, *arguments], **options)


def cpu_seconds(line):
    """So far, of the program on a terminal.Line."""
    fields = Path(f"/proc/{line.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(line, field):
    """VmRSS or VmHWM, of the program on a terminal.Line."""
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{line.process.pid}/status").read_text())[1]) / 1024


def show(cost):
    seconds = f"{cost.seconds * 1000:7.1f} ms" if cost.seconds < 1 else f"{cost.seconds:8.2f} s"
    return seconds + (f" {cost.megabytes:5.0f} MB" if cost.megabytes else " " * 9)


def heading(title):
    print(f"\n{title}", flush=True)


def compare(name, cost, peer=None, peer_cost=None):
    """One line: our cost and, if there is one, the peer's with the ratio."""
    beside = f"   {peer} {show(peer_cost)}  {peer_cost.seconds / cost.seconds:5.1f}x" if peer else ""
    print(f"  {name:<40}{show(cost)}{beside}", flush=True)


def growth(name, costs):
    """One line: the costs at rising sizes, and how much the last step multiplied the time."""
    print(f"  {name:<40}{'  '.join(map(show, costs))}  grows {costs[-1].seconds / costs[-2].seconds:4.1f}x", flush=True)


def figure(name, text):
    print(f"  {name:<40}{text}", flush=True)
