"""Checks that includes follow the one-way flow in doc/architecture.md."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORE = {"base", "model"}
MAY_INCLUDE = {
    "base": set(),
    "model": {"base"},
    "mad": CORE,
    "discover": CORE | {"mad"},
    "sim": CORE | {"mad"},
    "format": CORE,
    "logs": CORE,
    "focus": CORE,
    "analysis": CORE | {"focus"},
    "report": CORE | {"focus", "analysis", "format"},  # a snapshot is a report and a format
    "ui": CORE | {"focus", "analysis", "report"},
}


def layer_of(path: Path) -> str:
    parts = path.relative_to(ROOT).parts
    return {"src": parts[1], "include": parts[min(2, len(parts) - 1)]}.get(parts[0], parts[0])


def faults(path: Path):
    layer = layer_of(path)
    for number, line in enumerate(path.read_text().splitlines(), 1):
        match = re.match(r'#include [<"](.+)[>"]', line)
        if not match:
            continue
        header, where = match[1], f"{path.relative_to(ROOT)}:{number}"
        if "curses" in header and path.relative_to(ROOT).parts[0] != "ui":
            yield f"{where}: only ui/ includes curses"
        elif header.startswith("fabscope/"):
            if layer != "cli" and header.split("/")[1] not in MAY_INCLUDE[layer] | {layer}:
                yield f"{where}: {layer} may not include {header}"
        elif ".." in header and layer_of((path.parent / header).resolve()) != layer:
            yield f"{where}: {header} is private to another layer"


found = [fault for folder in ("include", "src", "ui")
         for path in sorted((ROOT / folder).rglob("*.[ch]")) for fault in faults(path)]
sys.exit("\n".join(found) or None)
