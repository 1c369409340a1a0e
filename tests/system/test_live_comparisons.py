"""A subnet in ibsim against its plan, and against what infiniband-diags and OpenSM wrote of it."""
from lab import Lab, fat_tree
from program import Case, run
from terminal import Terminal


class LiveComparisons(Case):
    def test_the_tools_files_differ_from_the_subnet_only_where_it_changed(self):
        net = fat_tree(4)
        with Lab(net, opensm=["-D", "0x43"]) as lab:
            commands = ["ibnetdiscover", "ibnetdiscover -g --full", "ibnetdiscover -p", "iblinkinfo", "iblinkinfo -l"]
            paths = [self.write(command, lab.peer(*command.split())) for command in commands]
            paths.append(self.write("snapshot", lab.run("-s", "-o", "snapshot").stdout))
            for path in paths:
                self.assertEqual(lab.rows("--against", path, "-o", "changes"), [], path.name)
            tables = self.write("tables", lab.peer("dump_fts"))
            self.assertEqual(run(paths[0], tables, "-o", "linear").stdout, lab.run("-q", "-o", "linear").stdout)
        net.cable(net["leaf01"], 2, net["n00002"], 1, "1xEDR")
        net.cable(net["leaf02"], 3, net["spine01"], 2, "4xFDR")
        with Lab(net) as lab:
            for path in paths:
                found = [(row["kind"], row["before"], row["after"]) for row in lab.rows("--against", path, "-o", "changes")]
                self.assertEqual([change for change in found if change[0] != "lid"], [("width", "4x", "1x"), ("speed", "EDR", "FDR")])

    def test_the_browser_follows_a_cable_from_port_to_port(self):
        net = fat_tree(4)
        leaf, host = net["leaf02"], net["n00003"]
        leaf.port_count = 6
        plan = self.write("plan", "Label,From,Port,To,Port\n" + "".join(
            f"{node.name}-{port},{node.name},{port},{peer.name},{peer_port}\n"
            for node in net.values() if node.name.startswith("leaf") for port, (peer, peer_port, _) in node.cables.items()))
        with Lab(net) as lab, Terminal("-T", plan, env=lab.env(), cwd=lab.folder) as terminal:
            terminal.wait_for("16 of 16 cables right")
            terminal.keys("C")
            lab.console(f"Unlink {leaf.at(1)}")
            terminal.wait_for("missing +connect leaf02 port 1 to n00003")
            lab.console(f"Link {leaf.at(6)} {host.at(1)}")
            terminal.wait_for("wrong-port +move leaf02-1 from leaf02 port 6 to port 1", absent=["missing"])
            lab.console(f"Unlink {leaf.at(6)}")
            lab.console(f"Link {leaf.at(1)} {host.at(1)}")
            terminal.wait_for("16 of 16 cables right", absent=["wrong-port"])
