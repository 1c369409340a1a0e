"""Runs fabscope as a script would, away from the user's settings and from any real port."""
import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FABSCOPE", str(ROOT / "build/fabscope"))
# `make test` builds these too.
ADDRESS_PROGRAM = ROOT / "build/address/fabscope"
THREAD_PROGRAM = ROOT / "build/thread/fabscope"


def environment(**extra):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("FABSCOPE_", "NO_COLOR"))}
    return kept | {"XDG_CONFIG_HOME": "/nonexistent", "FABSCOPE_SYSTEM_SETTINGS": os.devnull, "LC_ALL": "C.UTF-8"} | extra


def run(*arguments, status=0, stdin="", env=None, cwd=None):
    """Returns the finished process. Fails unless it exits with `status`; None accepts any."""
    done = subprocess.run([PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, text=True,
                          errors="surrogateescape", env=environment(**env or {}), cwd=cwd, timeout=120)
    if status is not None and done.returncode != status:
        raise AssertionError(f"fabscope {' '.join(map(str, arguments))}: status {done.returncode}\n{done.stderr}")
    return done


def rows(*arguments, **options):
    """The rows of one report, each a dict of strings."""
    return list(csv.DictReader(io.StringIO(run(*arguments, "--csv", **options).stdout)))


def unique_keys(pairs):
    keys = [key for key, _ in pairs]
    assert len(set(keys)) == len(keys), keys
    return dict(pairs)


def json_tree(*arguments):
    """The --json form of reports. Fails if an object repeats a key."""
    return json.loads(run(*arguments, "--json").stdout, object_pairs_hook=unique_keys)


def cables(*arguments, **options):
    """The cables report's columns that every source has, as lists."""
    return [list(row.values())[:9] for row in rows(*arguments, "-o", "cables", **options)]


class Case(unittest.TestCase):
    """A test with a scratch folder."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
