"""Runs the unit programs and the system test modules side by side, and prints one total."""
import argparse
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

TESTS = Path(__file__).resolve().parent
LIMIT_SECONDS = 600


def count_unit(output):
    return [len(re.findall(rf"^\[ +{word} +\] \w+$", output, re.M)) for word in ("OK", "SKIPPED")]


def count_system(output):
    ran, skipped = (re.search(pattern, output, re.M) for pattern in (r"^Ran (\d+) test", r"skipped=(\d+)"))
    skipped = int(skipped[1]) if skipped else 0
    return (int(ran[1]) if ran else 0) - skipped, skipped


def run(name, command, folder, count):
    started = time.monotonic()
    done = subprocess.run(["timeout", str(LIMIT_SECONDS), *command], cwd=folder, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
                          env=os.environ | {"TSAN_OPTIONS": "halt_on_error=1"})
    passed, skipped = count(done.stdout)
    return name, done.returncode == 0 and passed + skipped > 0, passed, skipped, done.stdout, time.monotonic() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unit", nargs="*", default=[], metavar="BUILD", help="folders whose programs to run")
    parser.add_argument("--system", action="store_true")
    parser.add_argument("--only", default="test_*")
    options = parser.parse_args()
    jobs = [(f"system/{path.stem}", [sys.executable, "-m", "unittest", path.stem], path.parent, count_system)
            for path in sorted(TESTS.glob(f"system/{options.only}.py")) if options.system]
    jobs += [(f"{build}/{path.stem}", [f"{build}/tests/{path.stem}"], TESTS.parent, count_unit)
             for build in options.unit for path in sorted(TESTS.glob(f"unit/{options.only}.c"))]
    total_passed = total_skipped = failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for future in as_completed([pool.submit(run, *job) for job in jobs]):
            name, good, passed, skipped, output, seconds = future.result()
            if good:
                print(f"  ok    {name}: {passed} tests{f', {skipped} skipped' * bool(skipped)} ({seconds:.1f} s)", flush=True)
                total_passed, total_skipped = total_passed + passed, total_skipped + skipped
            else:
                print(f"{output}\n  FAIL  {name}", flush=True)
                failed += 1
    print(f"{total_passed} passed, {failed} failed, {total_skipped} skipped")
    sys.exit(bool(failed or not jobs))


main()
