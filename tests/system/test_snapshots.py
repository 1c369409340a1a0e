"""Snapshots: what others read of ours, what comes back from a live fabric, and bad files."""
import gzip
import os
import re
import resource
import signal
import subprocess

import lab
from preload import peer
from program import PROGRAM, Case, environment, rows, run
from snapshots import fat_tree

EVERYTHING = ["-s", "-r", "-V", "-A", "-o", "snapshot"]
NODE = "<Node><NodeGUID>{}</NodeGUID><NodeType_Int>2</NodeType_Int><NumPorts>{}</NumPorts>{}</Node>"


def body(snapshot):
    return snapshot.split("\n", 2)[2]


def around(nodes):
    return f"<Snapshot>\n<Nodes>\n{nodes}</Nodes></Snapshot>"


class ReadByOthers(Case):
    def test_opareport_gives_the_same_reports_from_our_copy(self):
        original = fat_tree(4, 2).save(self.folder / "original.xml")
        copy = self.write("copy.xml", run(original, "-o", "snapshot").stdout)
        arguments = ["-q", "-d", 10, *(f"-o{report}" for report in "all linear mcast mcgroups vfinfo validateroutes".split())]
        self.assertEqual(peer("opareport", "-X", copy, *arguments), peer("opareport", "-X", original, *arguments))

    def test_opareport_reads_a_live_omni_path_fabric_from_us(self):
        path = self.write("live.xml", run("--demo=opa", *EVERYTHING).stdout)
        arguments = ["-q", "-X", path, "-d", 3, *(f"-o{report}" for report in "comps errors linear vfmember bfrctrl".split())]
        self.assertEqual(run(*arguments).stdout, peer("opareport", *arguments))

    def test_opareport_reads_infiniband(self):
        saved = run("--demo=4", *EVERYTHING).stdout
        self.assertNotIn("<VirtualFabrics>", saved)
        arguments = ["-q", "-X", self.write("ib.xml", saved), "-o", "links", "-o", "lids", "-o", "validateroutes"]
        ours, theirs = (re.sub(r"(?m)^ ?\d+g", "", text) for text in (run(*arguments).stdout, peer("opareport", *arguments)))
        self.assertEqual(ours, theirs)

    def test_opaxmlextract_reads_snapshots_and_reports(self):
        names = {row["name"] for row in rows("--demo=4", "-o", "counters")}
        for report in (["snapshot"], ["brnodes", "-x"], ["comps", "-x", "-d", 5]):
            path = self.write("f.xml", run("--demo=4", "-o", *report).stdout)
            self.assertEqual(set(peer("opaxmlextract", "-H", "-e", "Node.NodeDesc", "-X", path).splitlines()), names)


class FromALiveFabric(Case):
    def test_a_snapshot_gives_the_cables_counters_and_hops_of_the_fabric(self):
        net = lab.fat_tree(4)
        hosts = [node.name for node in net.values() if node.kind == "Ca"]
        with lab.Lab(net) as subnet:
            subnet.console(f"PerformanceSet {net['leaf01'].at(3)} PortCounters.SymbolErrorCounter=77")
            path = self.write("saved.xml", subnet.run("-s", "-r", "-o", "snapshot").stdout)
            for report in (["cables"], ["hops", "-S", f"node:{hosts[1]}", "-D", f"node:{hosts[-1]}"]):
                self.assertEqual(rows(path, "-o", *report), subnet.rows("-o", *report))
            # Our own queries count as traffic.
            saved, live = ([{key: value for key, value in row.items() if not re.search("Data|Pkts", key)} for row in table]
                           for table in (rows(path, "-o", "counters"), subnet.rows("-o", "counters")))
            self.assertEqual(saved, live)
            self.assertEqual([row["SymbolErrorCounter"] for row in saved if row["SymbolErrorCounter"] != "0"], ["77"])

    def test_a_second_saving_changes_nothing(self):
        for demo in ("ib", "opa"):
            saved = run(f"--demo={demo}", *EVERYTHING).stdout
            self.assertTrue(body(run("-", "-o", "snapshot", stdin=saved).stdout) == body(saved), demo)


class AsPeopleSaveThem(Case):
    def test_each_form_gives_the_same_snapshot(self):
        tree = fat_tree(2)
        tree.hosts[0].name = "Zoë & <co>"
        text = tree.text()
        expected = body(run("-X", "-", "-o", "snapshot", stdin=text).stdout)
        self.assertIn("<NodeDesc>Zoë &amp; &lt;co&gt;<", expected)
        forms = {"gzip": gzip.compress(text.encode()), "crlf": text.replace("\n", "\r\n"), "bom": "\ufeff" + text,
                 "one line": text.replace("\n", ""), "indented": re.sub(r"\n<", "\n\t <", text),
                 "pasted": f"[root@fm ~]# opareport -o snapshot\nGetting All Node Records...\n{text}[root@fm ~]# ",
                 "latin-1": text.replace("utf-8", "ISO-8859-1").encode("latin-1"),
                 "comments": text.replace("<Node>", "<!-- <NumPorts>9</NumPorts> --><Node><Later><NumPorts>9</NumPorts></Later>"),
                 "long comments": text.replace("<Nodes>", "<Nodes>" + f"<!--{'a>' * 30000}--><Later/>" * 200),
                 "padded numbers": text.replace("<NumPorts>", "<NumPorts>\n ")}
        for name, content in forms.items():
            self.assertEqual(body(run(self.write("f", content), "-o", "snapshot").stdout), expected, name)


class Refusals(Case):
    def assert_refused(self, content, message):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

        sanitized = "address" in PROGRAM or "thread" in PROGRAM
        done = subprocess.run([PROGRAM, self.write("bad.xml", content), "-o", "snapshot"], capture_output=True, text=True,
                              env=environment(), preexec_fn=None if sanitized else cap, timeout=120)
        self.assertEqual((done.returncode, done.stdout), (1, ""), done.stderr)
        self.assertRegex(done.stderr, rf"bad\.xml:{message}")

    def test_cut_and_binary_files(self):
        text = fat_tree(2).text()
        for share in (0.01, 0.3, 0.77, 0.999):
            self.assert_refused(text[:int(len(text) * share)], r"\d+: the file ends too early")
        self.assert_refused(gzip.compress(text.encode())[:-200], " the gzip data is cut short")
        self.assert_refused(text[:5000].encode() + bytes(range(256)) * 99, r"\d+: not well-formed")

    def test_no_entity_is_expanded_and_no_other_file_opened(self):
        trap = self.folder / "trap"
        os.mkfifo(trap)  # opening it would block
        laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
        for declaration in (f'[<!ENTITY e0 "ha">{laughs}]', f'[<!ENTITY e12 SYSTEM "{trap}">]', f'SYSTEM "{trap}"',
                            f'[<!ENTITY % p SYSTEM "{trap}"> %p;]'):
            self.assert_refused(f"<!DOCTYPE Snapshot {declaration}>" + around(NODE.format(1, 1, "<NodeDesc>&e12;</NodeDesc>")),
                                "1: a document type")
        self.assert_refused(around(NODE.format(1, 1, "<NodeDesc>&e;</NodeDesc>")), "3: not well-formed")
        self.assert_refused(around(f'<include xmlns="http://www.w3.org/2001/XInclude" href="{trap}"/>'), "3: the snapshot has no nodes")

    def test_limits(self):
        tables = "<SwitchData><LinearFDBSize>{}</LinearFDBSize><LinearFDB><Value LID=\"{}\">1</Value></LinearFDB></SwitchData>"
        for content, message in [
            ("<a>" * 100000, "more than 32 levels"),
            ("<a " + " ".join(f'k{n}="1"' for n in range(99)) + "/>", "more than 32 attributes"),
            (f'<a k="{"x" * 3000000}"/>', "more than 65536 bytes"),
            (f'<!--{">" * 3000000}-->', "more than 65536 bytes"),
            (NODE.format(1, 1, f"<NodeDesc>{'x' * 100000}</NodeDesc>"), "more than 65536 bytes"),
            ("".join(f"<a{n}/>" for n in range(9999)), "more than 4096 different names"),
            (NODE.format(1, 255, ""), "a node has more than 254 ports"),
            ("".join(NODE.format(n, 254, "") for n in range(9000)), "more than 250000 nodes or 2000000 ports"),
            (NODE.format(1, 1, tables.format(2 ** 32 - 1, 1)), "a switch's tables are past the limits"),
            ("".join(NODE.format(n, 1, tables.format(131072, n)) for n in range(9000)), "the snapshot needs more than the limit"),
        ]:
            self.assert_refused(around(content), "3: " + message)

    def test_contradictions_are_named_with_their_line(self):
        text = fat_tree(2).text()
        link = re.search(r"<Link>.*?</Link>", text, re.S)[0]
        line = text[:text.index("<LMC>")].count("\n") + 1
        self.assert_refused(text.replace("<LMC>0", "<LMC>many", 1), f'{line}: <LMC> holds "many"')
        self.assert_refused(text.replace("<PortNum>1", "<PortNum>9", 1), r"\d+: a node with 1 ports has no port 9")
        self.assert_refused(text.replace(link, link * 2), r"\d+: port 1 of node 0x\w+ has two links")
        self.assert_refused(text.replace(link, link.replace("0x1175", "0x9175")), r"\d+: port 1 .* is not among the nodes")
        self.assert_refused(re.sub("<NumPorts>.*", "", text), r"\d+: <Node> lacks its <NumPorts>")


class Writing(Case):
    def start(self, stdout, **options):
        return subprocess.Popen([PROGRAM, "--demo=8", "-o", "snapshot"], stdout=stdout, stderr=subprocess.PIPE, text=True,
                                env=environment(), **options)

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "w") as full, self.start(full) as process:
            self.assertIn("No space left on device", process.stderr.read())
        self.assertEqual(process.returncode, 1)

    def test_a_limit_on_file_size_is_an_error(self):
        with open(self.folder / "f.xml", "w") as file, self.start(
                file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))) as process:
            self.assertIn("File too large", process.stderr.read())
        self.assertEqual(process.returncode, 1)

    def test_a_closed_pipe_is_never_a_success(self):
        for ignores_signal, status in ((False, -signal.SIGPIPE), (True, 1)):
            with self.start(subprocess.PIPE, restore_signals=not ignores_signal) as process:
                process.stdout.close()
                self.assertEqual("Broken pipe" in process.stderr.read(), ignores_signal)
            self.assertEqual(process.returncode, status)
