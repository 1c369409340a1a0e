"""Keys in, screens out: fabscope in a tmux of its own, or on a bare pseudo-terminal."""
import contextlib
import fcntl
import os
import re
import select
import shlex
import signal
import struct
import subprocess
import tempfile
import termios
import time
from pathlib import Path

from program import PROGRAM, environment

LIMIT_SECONDS = 60
KEY_NAMES = {"Enter", "Tab", "BTab", "Escape", "BSpace", "Space", "Up", "Down", "Left", "Right", "PgUp", "PgDn", "Home", "End"}


def wait_until(check, describe, seconds=LIMIT_SECONDS):
    """Returns the first true result of check()."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {describe()}")
        time.sleep(0.01)
    return result


def is_running(group):
    """Whether the process group has a member that is not a zombie."""
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, ValueError):
            state, _, its_group = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()[:3]
            if its_group == group and state != "Z":
                return True
    return False


class Terminal:
    """
    with Terminal("--demo", size=(80, 24)) as terminal:
        terminal.keys("2", "/", "n001", "Enter", "Enter")
        screen = terminal.wait_for("leaf01")

    `env` holds variables to add, and `command` replaces the program, as with a wrapper around it.
    """

    def __init__(self, *arguments, size=(80, 24), env=None, cwd=None, command=(PROGRAM,)):
        self.scratch = tempfile.TemporaryDirectory()
        self.status_path = f"{self.scratch.name}/status"
        settings = [f"{name}={value}" for name, value in (env or {}).items()]
        line = shlex.join(map(str, ["env", *settings, *command, *arguments]))
        # The shell outlives the program, so that the screen and modes that it leaves can be seen.
        self.tmux("new-session", "-d", "-x", size[0], "-y", size[1], "-c", cwd or self.scratch.name, "sh", "-c",
                  f"trap : INT; {line}; echo $? > {self.status_path}; read line", ";", "set", "status", "off",
                  ";", "resize-window", "-x", size[0], "-y", size[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Hangs up, and waits for the program: it may still need the simulator to leave."""
        group = self.tmux("display", "-p", "#{pane_pid}", ";", "kill-server").strip()
        try:
            wait_until(lambda: not is_running(group), lambda: "the program to end after a hang-up")
        except AssertionError:
            os.killpg(int(group), signal.SIGKILL)
            raise
        self.scratch.cleanup()

    def tmux(self, *arguments):
        return subprocess.run(["tmux", "-u", "-f", os.devnull, "-S", f"{self.scratch.name}/socket", *map(str, arguments)],
                              env=environment(), stdin=subprocess.DEVNULL, check=True, capture_output=True, text=True).stdout

    def keys(self, *keys):
        """Each is text to type, one of KEY_NAMES, or C-x. Waits for the browser to be up first."""
        wait_until(lambda: self.is_drawing() or self.has_ended(), self.screen)
        for key in keys:
            if key in KEY_NAMES or re.fullmatch("C-.", key):
                self.tmux("send-keys", key)
            else:
                self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in os.fsencode(key)))

    def click(self, column, row, button=0):
        """Both count from 0. Buttons 64 and 65 are the wheel."""
        if self.tmux("display", "-p", "#{mouse_sgr_flag}").strip() == "1":
            self.keys("".join(f"\x1b[<{button};{column + 1};{row + 1}{end}" for end in "Mm"[:1 + (button < 64)]))
        else:
            self.keys("".join(f"\x1b[M{32 + code:c}{33 + column:c}{33 + row:c}" for code in (button, 3)[:1 + (button < 64)]))

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def screen(self, colours=False):
        return self.tmux("capture-pane", "-p", *["-e", "-N"] * colours)

    def is_drawing(self):
        alternate, keypad = self.tmux("display", "-p", "#{alternate_on} #{keypad_flag}").split()
        return "1" in (alternate, keypad) or "quit" in self.screen()

    def wait_for(self, *patterns, absent=(), seconds=LIMIT_SECONDS):
        """Returns a screen that has every regular expression in `patterns`, and none in `absent`."""
        def check():
            screen = self.screen()
            return all(re.search(pattern, screen, re.M) for pattern in patterns) and not any(
                re.search(pattern, screen, re.M) for pattern in absent) and screen

        first = wait_until(check, lambda: f"{patterns} without {absent} in\n{self.screen()}", seconds)
        return check() or first  # the first may be of a frame that was only half sent

    def has_ended(self):
        return os.path.exists(self.status_path) and os.path.getsize(self.status_path) > 0

    def status(self):
        """Waits for the program to end."""
        wait_until(self.has_ended, lambda: f"the end of\n{self.screen()}")
        with open(self.status_path) as file:
            return int(file.read())


class Line:
    """The program on a bare pseudo-terminal: for the bytes that it sends, its signals, and timing."""

    def __init__(self, *arguments, size=(80, 24), env=None, cwd=None, command=(PROGRAM,)):
        self.master, self.slave = os.openpty()
        self.first_modes = termios.tcgetattr(self.slave)
        self.errors = tempfile.TemporaryFile()
        self.resize(*size)
        self.process = subprocess.Popen(list(map(str, [*command, *arguments])), stdin=self.slave, stdout=self.slave,
                                        stderr=self.errors, env=environment(**{"TERM": "xterm-256color"} | (env or {})),
                                        cwd=cwd, start_new_session=True,
                                        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.set_blocking(self.master, False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        self.hang_up()
        os.close(self.slave)
        self.errors.close()

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
        self.master = None

    def resize(self, columns, rows):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def read(self, seconds):
        """What comes next, or nothing once the time is up."""
        return os.read(self.master, 1 << 16) if select.select([self.master], [], [], seconds)[0] else b""

    def read_for(self, seconds):
        deadline, output = time.monotonic() + seconds, b""
        while (left := deadline - time.monotonic()) > 0:
            output += self.read(left)
        return output

    def read_until(self, pattern, seconds=LIMIT_SECONDS):
        deadline, output = time.monotonic() + seconds, b""
        while not re.search(pattern, output):
            if time.monotonic() > deadline:
                raise AssertionError(f"gave up waiting for {pattern} in {output[-2000:]}\n{self.error_text()}")
            output += self.read(0.1)
        return output

    def write(self, data):
        """Discards the output that stands in the way of long input."""
        while data and self.process.poll() is None:
            if select.select([], [self.master], [], 0)[1]:
                data = data[os.write(self.master, data):]
            else:
                self.read(0.01)

    def status(self):
        """Waits for the program to end, and keeps what it sent last in `farewell`."""
        self.farewell = b""

        def has_ended():
            ended = self.process.poll() is not None
            while self.master is not None and (output := self.read(0)):
                self.farewell += output
            return ended

        wait_until(has_ended, lambda: "the program's end")
        return self.process.returncode

    def error_text(self):
        self.errors.seek(0)
        return self.errors.read().decode(errors="replace")

    def modes_are_restored(self):
        return termios.tcgetattr(self.slave) == self.first_modes
