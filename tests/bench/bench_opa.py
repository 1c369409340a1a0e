"""A live Omni-Path fabric behind libibumad, whose agents take 250 us an answer, beside opareport."""
import json

from harness import CACHE, compare, figure, heading, measure, opa_snapshot, ours
from preload import simulated


def main():
    path = opa_snapshot(36)
    counts = CACHE / "opa-live-counts.json"
    env = simulated(path, service_us=250, stats=counts)

    heading("Omni-Path, live: 648 hosts, 250 us an answer; both programs first load the simulator's file")
    for report in ("links", "errors", "linear"):
        peer_cost = measure(["opareport", "-q", "-m", "-M", "-o", report], env=env)
        peer_mads = json.loads(counts.read_text())["mads"]
        compare(f"-o {report}", ours("-o", report, env=env), "opareport -m -M", peer_cost)
        stats = json.loads(counts.read_text())
        figure("", f"{stats['mads']:,} MADs against {peer_mads:,}; at most {stats['peak_smps']} SMPs and "
                   f"{stats['peak_others']} others in flight, {stats['peak_at_agent']} at an agent")
