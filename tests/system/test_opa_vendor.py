"""The vendor's tools against the simulator: they must print what was put in."""
import re
import tempfile
import unittest
from pathlib import Path

from preload import peer, simulated
from snapshots import ERRORS, TRAFFIC, fat_tree

# A pattern for each counter's label in opapmaquery.
LABELS = dict(zip(TRAFFIC + ERRORS, [
    "Xmit Data", "Rcv Data", "Xmit Pkts", "Rcv Pkts", "MC Xmi?t Pkts", "MC Rcv Pkts", "Xmit Wait", "Congestion Discards",
    "Rcv FECN", "Rcv BECN", r"Xmit Time Cong\w*", "Xmit Wasted BW", "Xmit Wait Data", "Rcv Bubble", "Mark FECN",
    "Rcv Constraint.*?", "Rcv Sw.*?", "Xmit Discards", "Xmit Constraint.*?", "Rcv Rmt Phys.*?",
    "Local Link Integ.*?", "Rcv Errors", "Exc. Buffer Overrun", "FM Config Errors", "Link Error Recovery", "Link Downed",
    "Uncorrectable Errors"]))
COUNTS = {name: 101 + place for place, name in enumerate(LABELS)}
# A value for each field of a snapshot's PortInfo, and opasmaquery's name for that field.
PORT_FIELDS = [
    ("LinkSpeedActive_Int", 1, "LinkSpeed.Active"), ("LinkSpeedEnabled_Int", 3, "LinkSpeed.Enabled"),
    ("LinkWidthActive_Int", 8, "LinkWidth.Active"), ("LinkWidthEnabled_Int", 10, "LinkWidth.Enabled"),
    ("LinkWidthDowngradeTxActive_Int", 4, "LinkWidthDowngrade.TxActive"),
    ("LinkWidthDowngradeRxActive_Int", 2, "LinkWidthDowngrade.RxActive"),
    ("ViolationsM_Key", 11, "Violations.M_Key"), ("ViolationsP_Key", 12, "Violations.P_Key"),
    ("ViolationsQ_Key", 13, "Violations.Q_Key"), ("VLArbHighLimit", 14, "VL.HighLimit"), ("Lease", 15, "M_KeyLeasePeriod"),
    ("VLsActive_Int", 4, "s4.OperationalVL"), ("SubnetTimeout_Int", 19, "Subnet.Timeout"),
    ("OverallBufferSpace", 1999, "OverallBufferSpace"), ("InitReason_Int", 2, "LinkInitReason"),
]


def fields_of(text):
    """What `opasmaquery -g` prints, as numbers by name."""
    return {name: int(value, 0) for name, value in re.findall(r"^\s*(\S+?)\.* : (0x[0-9a-f]+|[1-9]\d*|0)$", text, re.M)}


def counters_of(text):
    """The first value under each of LABELS."""
    found = {name: re.search(rf"^\s*{label} +(?:\d+ MB \()?(\d+)", text, re.M) for name, label in LABELS.items()}
    return {name: int(match[1]) for name, match in found.items() if match}


class VendorTools(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.tree = fat_tree(8, seed=2)
        cls.leaf = cls.tree.node("leaf03")
        cls.leaf.ports[6].fields |= {name: value for name, value, _ in PORT_FIELDS}
        cls.leaf.ports[6].counters = COUNTS | {"LinkQualityIndicator": 2}
        cls.path = cls.tree.save(Path(scratch.name) / "fabric.xml")

    def ask(self, *command):
        return peer(*command, env=simulated(self.path))

    def ask_leaf(self, tool, query, *options):
        return self.ask(tool, "-l", self.leaf.lid, "-o", query, *options)

    def test_directed_routes_reach_the_node_that_is_cabled_there(self):
        self.assertIn("n00002 hfi1_0", self.ask("opasmaquery", "-o", "desc", 1, 2))
        self.assertIn("spine02", self.ask_leaf("opasmaquery", "desc", 6))
        text = self.ask("opasmaquery", "-o", "nodeinfo", 1, 5, 3)
        self.assertIn(f"NodeGuid: {self.leaf.guid:#018x}", text)
        self.assertIn("Type: SW Ports: 8 PortNum: 5", text)

    def test_port_info(self):
        fields = fields_of(self.ask_leaf("opasmaquery", "portinfo", "-m", 6, "-g"))
        self.assertEqual({name: fields[name] for _, _, name in PORT_FIELDS}, {name: value for _, value, name in PORT_FIELDS})
        self.assertEqual((fields["NeighborNodeGUID"], fields["NeighborPortNum"]), (self.tree.node("spine02").guid, 3))

    def test_batches_of_ports_and_blocks(self):
        guids = re.findall(r"NeighborNodeGUID\.* : (\S+)", self.ask_leaf("opasmaquery", "portinfo", "-m", "2,6", "-g"))
        self.assertEqual([int(guid, 0) for guid in guids], [self.leaf.ports[n].peer.node.guid for n in range(2, 8)])
        states = self.ask_leaf("opasmaquery", "pstateinfo", "-m", "1,8")
        self.assertRegex(states, r"Port 6: PortState: Active.*\n.*\n.*\n.*ActTx: 3  Rx: 2")
        table = re.findall(r"LID (\S+) -> Port +(\d+)", self.ask_leaf("opasmaquery", "linfdb", "-b", "0,1"))
        self.assertEqual({int(lid, 0): int(port) for lid, port in table}, self.leaf.exits)

    def test_aggregate(self):
        text = self.ask_leaf("opasmaquery", "nodeaggr")
        self.assertIn(f"NodeGuid: {self.leaf.guid:#018x}", text)
        self.assertIn("leaf03", text)

    def test_counters_in_each_of_their_replies(self):
        status = self.ask_leaf("opapmaquery", "getportstatus", "-m", 6)
        self.assertEqual(counters_of(status), COUNTS)
        self.assertIn("2 (Poor)", status)
        data, errors = (self.ask_leaf("opapmaquery", query, "-n", "0xc0") for query in ("getdatacounters", "geterrorcounters"))
        self.assertEqual(counters_of(data) | counters_of(errors), COUNTS)
        self.assertEqual(re.findall(r"Port Number +(\d+)", data + errors), ["6", "7"] * 2)
        self.assertRegex(data, rf"Error Counter Summary +{sum(counters_of(errors).values())}\n")

    def test_opareport_reads_by_mads_what_it_reads_from_the_file(self):
        reports = [word for name in ("links", "lids", "slowconnlinks", "errors", "linear", "mcast", "ious", "vfinfo")
                   for word in ("-o", name)]
        self.assertEqual(self.ask("opareport", "-q", "-m", "-M", *reports), peer("opareport", "-q", "-X", self.path, *reports))

    def test_opareport_reads_the_same_from_the_sa_alone(self):
        reports = ("-o", "links", "-o", "slowconnlinks", "-d", 3)
        self.assertEqual(self.ask("opareport", "-q", *reports), peer("opareport", "-q", "-X", self.path, *reports))

    def test_the_demo_has_what_only_a_live_fabric_shows(self):
        text = peer("opareport", "-q", "-o", "quarantinednodes", "-o", "vfinfo", "-o", "comps", "-d", 5,
                    "-F", "nodepat:n042*", env=simulated("opa"))
        for part in ("Node Description: loaner hfi1_0", "Violation(s): Undefined Link", "Name: Storage",
                     "LinkDownReasonLog: Reboot"):
            self.assertIn(part, text)
