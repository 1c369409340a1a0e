"""The full subnet in the simulator: how soon it is read, and its memory while links flap.

MINUTES=20 makes the long run. It browses at the default pace, unless MADS_PER_SECOND is set.
"""
import itertools
import os
import tempfile

from harness import SIZES, cpu_seconds, figure, growth, heading, megabytes, ours
from terminal import Line, wait_until

MINUTES = float(os.environ.get("MINUTES", 1))
FLAPPING = 50
SAMPLES = 10
PANES = b"1234678"


def await_first_sweep(line):
    """A new size repaints the whole screen, whose words otherwise come in pieces."""
    widths = itertools.cycle([199, 200])
    wait_until(lambda: line.resize(next(widths), 50) or b"swept" in line.read_for(1), line.error_text, 300)


def browse(line):
    """Goes round the panes, and returns the resident size at even intervals."""
    panes, sizes = itertools.cycle(PANES), []
    for _ in range(SAMPLES):
        for pane in itertools.islice(panes, len(PANES)):
            line.write(bytes([pane]))
            line.read_for(MINUTES * 60 / SAMPLES / len(PANES))
        sizes.append(megabytes(line, "VmRSS"))
    return sizes


def time_reports():
    heading("Simulated fat trees of " + ", ".join(f"{hosts:,}" for hosts in SIZES) + " hosts")
    for report in "cables", "counters":
        growth(f"--demo -o {report}", [ours(f"--demo={shape}", "-o", report, "--csv") for shape in SIZES.values()])


def watch_memory():
    heading(f"Browsing 43,904 hosts for {MINUTES:g} min while {FLAPPING} cables flap")
    with tempfile.NamedTemporaryFile("w") as settings:
        print(f"[fabric]\nmads_per_second = {os.environ.get('MADS_PER_SECOND', 2000)}", file=settings, flush=True)
        with Line(f"--demo=56,56,{FLAPPING}", size=(200, 50), env={"FABSCOPE_SYSTEM_SETTINGS": settings.name}) as line:
            await_first_sweep(line)
            before = cpu_seconds(line)
            figure("resident MB, at each tenth", " ".join(f"{size:.0f}" for size in browse(line)))
            figure("peak", f"{megabytes(line, 'VmHWM'):.0f} MB")
            figure("processor, with the simulator", f"{(cpu_seconds(line) - before) / MINUTES / 0.6:.0f}% of a core")


def main():
    time_reports()
    watch_memory()
