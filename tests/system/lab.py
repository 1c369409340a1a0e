"""
A subnet of other people's making to check against: ibsim, with OpenSM and infiniband-diags.

    net = fat_tree(8)
    with Lab(net) as lab:
        cables = lab.rows("-o", "cables")
        lab.console(f"Unlink {net['leaf01'].at(3)}")
        text = lab.peer("ibnetdiscover")
        with Terminal(env=lab.env(), cwd=lab.folder) as terminal: ...

ibsim's library leaves a folder where each client runs, so run them in lab.folder.
"""
import ctypes
import json
import os
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import program
from terminal import wait_until
from tree_shape import TreeShape

METER = program.ROOT / "build/tests/libmeter.so"
START_SECONDS = 300
KINDS = {"Switch": ("S", "switch", 0xcf08), "Ca": ("H", "ca", 0x1017), "Rt": ("R", "rt", 0xc839)}


@dataclass
class Node:
    kind: str
    name: str
    guid: int
    port_count: int
    cables: dict = field(default_factory=dict)

    @property
    def label(self):
        """What ibsim's console calls it."""
        return f'"{KINDS[self.kind][0]}-{self.guid:016x}"'

    def at(self, port):
        return f"{self.label}[{port}]"


class Net(dict):
    """Nodes by the first word of their name. Clients and OpenSM attach to the first one."""

    def __init__(self):
        super().__init__()
        self.counts = {}

    def add(self, kind, name, port_count):
        count = self.counts[kind] = self.counts.get(kind, 0) + 1
        guid = 0x0002c90000000000 + (list(KINDS).index(kind) + 1 << 28) + 16 * count
        node = self[name.split()[0]] = Node(kind, name, guid, port_count)
        return node

    def host(self, name, port_count=1):
        return self.add("Ca", name, port_count)

    def switch(self, name, port_count):
        return self.add("Switch", name, port_count)

    def cable(self, node, port, peer, peer_port, rate="4xEDR"):
        node.cables[port], peer.cables[peer_port] = (peer, peer_port, rate), (node, port, rate)

    def text(self):
        """In ibnetdiscover's format."""
        lines = []
        for node in self.values():
            _, key, device = KINDS[node.kind]
            lines += ["vendid=0x2c9", f"devid={device:#x}", f"sysimgguid={node.guid:#x}", f"{key}guid={node.guid:#x}",
                      f'{node.kind}\t{node.port_count} {node.label}\t\t# "{node.name}"']
            lines += [f'[{port}]\t{peer.at(peer_port)}\t\t# "{peer.name}" lid 0 {rate}'
                      for port, (peer, peer_port, rate) in sorted(node.cables.items())] + [""]
        return "\n".join(lines)


def fat_tree(radix, pods=0):
    """The shape and names of --demo=RADIX[,PODS]: n00001, leaf01, spine01; with pods p01-leaf01 and core001."""
    net, shape = Net(), TreeShape(radix, pods)
    hosts = [net.host(f"n{number + 1:05} mlx5_0") for number in range(shape.hosts)]
    cores = [net.switch(f"core{number + 1:03}", radix) for number in range(shape.cores)]
    leaves, spines = [], []
    for pod in range(shape.pods):
        prefix = f"p{pod + 1:02}-" * bool(pods)
        spines += [net.switch(f"{prefix}spine{number + 1:02}", radix) for number in range(shape.half)]
        leaves += [net.switch(f"{prefix}leaf{number + 1:02}", radix) for number in range(shape.leaves_a_pod)]
    for ends in shape.cables(hosts, leaves, spines, cores):
        net.cable(*ends)
    return net


def end_with_parent():
    ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG


class Lab:
    """`net` is a Net or the text of a file. With opensm=None there is no subnet manager."""

    def __init__(self, net, opensm=()):
        text = net if isinstance(net, str) else net.text()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.shim = str(next(Path("/usr/lib").glob("*/umad2sim/libumad2sim.so")))
        self.socket = f"fabscope-{self.folder.name}"
        self.daemons = []
        (self.folder / "net").write_text(text, errors="surrogateescape")
        sizes = re.findall(r"^(Switch|Ca|Hca|Rt)\s+(\d+)", text, re.M)
        limits = ["-N", len(sizes) + 8, "-S", sum(kind == "Switch" for kind, _ in sizes) + 8,
                  "-P", sum(int(ports) + 1 for _, ports in sizes) + 64]
        try:
            self.ibsim = self.start(["ibsim", "-s", *limits, "net"], "ibsim.out", "sim>", {"IBSIM_SOCKNAME": self.socket})
            if opensm is not None:
                self.start_manager(*opensm)
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for daemon in reversed(self.daemons):
            daemon.kill()
            daemon.communicate()
        self.scratch.cleanup()

    def start(self, command, log, ready, env):
        path = self.folder / log
        with path.open("ab") as out:
            daemon = subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=out, stderr=out, cwd=self.folder,
                                      env=program.environment(**env), preexec_fn=end_with_parent)
        self.daemons.append(daemon)
        wait_until(lambda: ready in path.read_text(errors="replace") or daemon.poll() is not None, path.read_text, START_SECONDS)
        if daemon.poll() is not None:
            raise AssertionError(f"{command[0]} ended:\n{path.read_text(errors='replace')}")
        return daemon

    def start_manager(self, *arguments, host=None, ready="SUBNET UP"):
        """Returns OpenSM's process once its log says `ready`. The first one's files are in lab.folder / "sm1"."""
        home = self.folder / f"sm{len(self.daemons)}"
        home.mkdir()
        return self.start(["opensm", "-F", os.devnull, "-d2", "-f", home / "log", *arguments], home / "log", ready,
                          self.env(host=host) | {"OSM_TMP_DIR": str(home), "OSM_CACHE_DIR": str(home)})

    def console(self, line):
        """Gives ibsim a command, such as Unlink, ReLink, Error or PerformanceSet. Returns its answer."""
        with (self.folder / "ibsim.out").open("rb") as out:
            out.seek(0, os.SEEK_END)
            self.ibsim.stdin.write(f"{line}\n".encode())
            self.ibsim.stdin.flush()
            answer = bytearray()
            wait_until(lambda: answer.extend(out.read()) or b"sim>" in answer, lambda: f"ibsim to answer {line}")
        return answer.decode(errors="replace")

    def env(self, host=None, service_us=None):
        """The variables that attach a program, at the node `host`. With `service_us` it is also metered."""
        for slot, pid in re.findall(r"Client (\d+): pid (\d+)", self.console("Attached")):
            if not Path(f"/proc/{pid}/cwd").exists():
                self.console(f"X {slot}")  # ibsim has ten slots, and a client that was killed keeps its own
        # ibsim's library copies past the end of its own buffer for each reply, and frees little.
        env = {"IBSIM_SOCKNAME": self.socket, "LD_PRELOAD": self.shim,
               "ASAN_OPTIONS": "verify_asan_link_order=0:replace_intrin=0:detect_leaks=0"}
        if host:
            env["SIM_HOST"] = host.label.strip('"')
        if service_us is not None:
            env |= {"LD_PRELOAD": f"{METER.resolve(strict=True)}:{self.shim}", "METER_SERVICE_US": str(service_us),
                    "METER_COUNTS": str(self.folder / "counts")}
        return env

    def counts(self):
        """Of the last metered program: smps, others, sets, peak_smps, peak_others and peak_at_agent."""
        return json.loads((self.folder / "counts").read_text())

    def run(self, *arguments, status=0, **attachment):
        return program.run(*arguments, status=status, env=self.env(**attachment), cwd=self.folder)

    def rows(self, *arguments, status=0, **attachment):
        return program.rows(*arguments, status=status, env=self.env(**attachment), cwd=self.folder)

    def peer(self, *command, **attachment):
        """What one of infiniband-diags prints. Fails unless it succeeds."""
        return subprocess.run(list(map(str, command)), env=program.environment(**self.env(**attachment)), cwd=self.folder, check=True,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=120).stdout

    def lids(self):
        """The base LID of each end port, by (node GUID, port number); a switch's is at port 0."""
        lids, guid = {}, None
        for line in self.peer("ibnetdiscover").splitlines():
            if node := re.match(r'(?:Switch|Ca|Rt)\s+\d+ "\w-(\w+)"', line):
                guid = int(node[1], 16)
            if port := re.search(r"port (0) lid (\d+) lmc|^\[(\d+)\].*# lid (\d+) lmc", line):
                lids[guid, int(port[1] or port[3])] = int(port[2] or port[4])
        return lids
