"""run.py [AREA...]: runs main() of each bench_AREA.py, which times things with harness.py."""
import importlib
import sys
from pathlib import Path

import harness  # noqa: F401  (puts the system tests' modules on the path)

areas = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
for area in areas:
    importlib.import_module(f"bench_{area}").main()
