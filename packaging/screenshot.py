"""screenshot.py PROGRAM README: replaces the README's screen with one of the running demo."""
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Open Errors once the bad cable has shown itself, watch it, and let a history build up.
STEPS: list[tuple[float, str]] = [(6, "4"), (1, "w"), (14, "")]


def capture(program: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        def tmux(*arguments: str) -> str:
            return subprocess.run(["tmux", "-u", "-f", os.devnull, "-S", f"{folder}/socket", *arguments],
                                  check=True, capture_output=True, text=True).stdout

        tmux("new-session", "-d", "-x", "80", "-y", "24", "env", "LC_ALL=C.UTF-8", f"XDG_CONFIG_HOME={folder}",
             program, "--demo")
        try:
            for seconds, key in STEPS:
                time.sleep(seconds)
                tmux("send-keys", key)
            return tmux("capture-pane", "-p")
        finally:
            tmux("kill-server")


def main(program: str, readme: Path) -> None:
    screen = capture(program).rstrip()
    readme.write_text(re.sub(r"(?<=```text\n).*?(?=\n```)", lambda _: screen, readme.read_text(), count=1, flags=re.S))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
