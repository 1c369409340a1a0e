"""Runs programs with the simulator behind libibumad. tests/preload/host.h tells what can be set."""
import subprocess

from program import ROOT, environment

LIBRARY = ROOT / "build/tests/libsimumad.so"


def simulated(fabric, **settings):
    """The variables to add, as in simulated("opa", devices="opap134s0", service_us=250)."""
    if not LIBRARY.exists():
        raise FileNotFoundError(LIBRARY)  # the loader would only warn, and leave the real ports in reach
    return {"LD_PRELOAD": str(LIBRARY), "SIMUMAD_FABRIC": str(fabric), "ASAN_OPTIONS": "verify_asan_link_order=0",
            **{f"SIMUMAD_{name.upper()}": str(value) for name, value in settings.items()}}


def peer(*command, env=None):
    """What another program prints. Fails unless it succeeds."""
    done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          errors="surrogateescape", env=environment(**env or {}), timeout=120)
    if done.returncode:
        raise AssertionError(f"{' '.join(map(str, command))}: status {done.returncode}\n{done.stderr}")
    return done.stdout
