"""Plans in every format, and what -o cabling and the browser say to do."""
import random

from fabric_files import PLANS, ibnetdiscover, random_fabric, sheet, small_tree, text
from program import Case, rows, run
from terminal import Terminal


class PlanCase(Case):
    def setUp(self):
        super().setUp()
        self.fabric = small_tree()
        self.leaf1, self.leaf2 = self.fabric["leaf1"], self.fabric["leaf2"]
        self.plan = text(sheet, self.fabric)

    def arguments(self):
        return self.write("fabric", text(ibnetdiscover, self.fabric)), "-T", self.write("plan", self.plan)

    def findings(self, *options):
        return [(row["kind"], row["advice"]) for row in rows(*self.arguments(), "-o", "cabling", *options)]


class Findings(PlanCase):
    def test_every_format_gives_the_same_move(self):
        plans = [text(writer, self.fabric) for writer in PLANS]
        for self.plan in plans:
            self.assertEqual(self.findings(), [])
        self.fabric.move(self.leaf2, 3, self.leaf2, 4)
        for self.plan in plans:
            self.assertEqual(self.findings(), [("wrong-port", "move C0011 from leaf2 port 4 to port 3")])

    def test_the_tables_of_wikis_and_inventories(self):
        self.fabric.move(self.leaf2, 3, self.leaf2, 4)
        for self.plan in ("| Switch | Port | Node |\n|:--|---|---|\n| leaf2 | 3 | n6 |\n", "Switch,Port,Connected to\nleaf2,3,n6\nleaf2,5,spare\n",
                          "side_a_device,side_a_type,side_a_name,side_b_device,side_b_type,side_b_name\nleaf2,dcim.interface,3,n6,dcim.interface,ib0\n"):
            self.assertEqual([kind for kind, _ in self.findings() if kind != "unexpected"], ["wrong-port"], self.plan)

    def test_the_switchs_port_is_found_in_any_order_of_columns(self):
        self.fabric.move(self.leaf2, 3, self.leaf2, 4)
        for self.plan in ("Switch,Port,Node,Port\nleaf2,3,n6,1\n", "Node,Port,Switch,Port\nn6,1,leaf2,3\n", "Node,Switch,Port\nn6,leaf2,3\n",
                          "Switch,Port,Device,Device Port\nleaf2,3,n6,1\n", "Node,Switch,Port,HCA Port\nn6,leaf2,3,1\n",
                          "Host,Switch,Switchport\nn6,leaf2,3\n", "Host,Switch,Uplink Port\nn6,leaf2,3\n"):
            self.assertEqual([kind for kind, _ in self.findings() if kind != "unexpected"], ["wrong-port"], self.plan)
        for self.plan, status in ("Host,Port,Switch\nn6,3,leaf2\n", 0), ("Host,Switch,Patch port\nn6,leaf2,3\n", 1):
            self.assertIn('call it "Switch port"', run(*self.arguments(), "-o", "cabling", status=status).stderr)

    def test_a_saved_fabric_serves_as_the_plan(self):
        self.plan = text(ibnetdiscover, self.fabric)
        self.fabric.move(self.leaf2, 3, self.leaf1, 4)
        self.fabric.retrain(self.leaf1, 1, 1, "EDR")
        self.assertEqual(self.findings(), [("wrong-port", "move the cable of n6 mlx5_0 from leaf1 port 4 to leaf2 port 3"),
                                           ("wrong-rate", "reseat or replace the cable in leaf1 port 1: it runs at 1x EDR, not 4x EDR")])

    def test_two_swapped_cables_are_one_finding(self):
        self.fabric.swap(self.leaf1, 1, self.leaf1, 2)
        self.fabric.swap(self.leaf2, 7, self.leaf2, 8)
        self.assertEqual(self.findings(), [("swapped", "swap C0001 in leaf2 port 8 with C0004 in port 7"),
                                           ("swapped", "swap C0006 in leaf1 port 2 with C0007 in port 1")])

    def test_missing_unexpected_and_renamed(self):
        self.fabric.unplug(self.leaf1, 7)
        self.fabric.remove("n4")
        self.fabric["n5"].name = "localhost mlx5_0"
        self.fabric.connect(self.leaf1, 5, self.fabric.add("guest mlx5_0"), 1)
        self.assertEqual(self.findings(), [
            ("wrong-node", "C0010 leads to localhost mlx5_0 port 1, not to n5 mlx5_0 port 1: no node has that name; was it renamed?"),
            ("missing", "connect spine1 port 1 to leaf1 port 7 with C0000"),
            ("missing", "connect leaf2 port 1 to n4 mlx5_0 port 1 with C0009, or power on n4 mlx5_0"),
            ("unexpected", "unplug guest mlx5_0 port 1 from leaf1 port 5, or add it to the plan")])
        self.assertEqual([kind for kind, _ in self.findings("-F", "node:leaf1")], ["missing", "unexpected"])
        run(*self.arguments(), "-o", "cabling", "--check", status=4)

    def test_a_cable_wrong_at_both_ends_is_one_move(self):
        self.fabric.unplug(self.leaf1, 7)
        self.fabric.connect(self.leaf1, 6, self.fabric["spine1"], 5)
        self.assertEqual(self.findings(), [("wrong-port", "move C0000 from spine1 port 5 to port 1, and from leaf1 port 6 to port 7")])

    def test_mistakes_in_the_plan_are_told_by_line(self):
        self.plan += "X1,leaf1,1,spine2,6\nX2,leaf1,40,spine2,7\n"
        self.assertEqual(self.findings(), [("bad-plan", "mend line 17 of the plan: line 8 also uses leaf1 port 1"),
                                           ("bad-plan", "mend line 18 of the plan: leaf1 has no port 40")])

    def test_any_one_swap_is_one_finding(self):
        for seed in range(25):
            self.fabric = random_fabric(seed)
            self.plan = text(PLANS[seed % 2], self.fabric)
            first, second = random.Random(seed).sample(list(self.fabric.cables()), 2)
            self.fabric.swap(*first[:2], *second[:2])
            self.assertEqual([kind for kind, _ in self.findings()], ["swapped"], seed)

    def test_labels_follow_their_cables_and_can_be_focused_on(self):
        self.fabric.swap(self.leaf1, 1, self.leaf1, 2)
        found = rows(*self.arguments(), "-o", "cables", "-F", "labelpat:C000[678]")
        self.assertEqual([(row["port"], row["label"], row["length"], row["plan"]) for row in found],
                         [("1", "C0007", "2m", "swapped"), ("2", "C0006", "1m", "swapped"), ("3", "C0008", "3m", "right")])


class Sheets(PlanCase):
    def right(self):
        return [(row["name"], row["port"], row.get("label")) for row in rows(*self.arguments(), "-o", "cables") if row["plan"] == "right"]

    def test_sheets_as_people_make_them(self):
        for self.plan in [
                "Cable ID;Source Device;Source Port;Destination Device;Destination Port\nA1;leaf2;3;n6;1\n",
                "Hall 2, rev. 3,,\n,,\nHost,Switch,Port,Tag\nN6.example.org,LEAF2,P3,A1\nTotal,,,\n",
                "\ufeffTo port\tCable\tSwitch\tTo\tPort\r\n1\tA1\tleaf2\tn6\t3.0\r\n",
                'Label,Device A,Termination A,Device B,Termination B,Notes\nA1,n6,mlx5_0,leaf2,IB1/3,"two\nlines"\n',
                "Label,Rack,Node,Port,Rack,Node,Port\nA1,r1,leaf2,1/2/1,r2,n6 mlx5_0,1\n,r1,leaf2,4,,spare,\n",
                "From,To,Label\nleaf2:3,n6,A1\nn6,leaf2:3,A1\n",
                "#Fields:StartDevice,StartPort,EndDevice,EndPort,Cable Label,Speed\nleaf2,Port 3,n6 mlx5_0,IB Port 1,A1,100000\n",
                "Rate;CableLabel;CableInfo.Length;Port.NodeDesc;Port.PortNum;Port.NodeDesc;Port.PortNum\n\n100g;A1;2m;leaf2;3;n6 mlx5_0;1\n",
                "Host,HCA,Leaf,Label\nn6,mlx5_0,leaf2,A1\n",
                "Source,,,,Destination,,,,Cable\nName,Name-2,Port,Type,Name,Name-2,Port,Type,Label\nn6,gw,,FI,leaf2,,3,SW,A1\n",
                f"Label,GUID 1,Port 1,GUID 2,Port 2\nA1,0x{self.leaf2.guid:x},3,{self.fabric['n6'].guid:016x},1\n"]:
            with self.subTest(plan=self.plan):
                self.assertEqual(self.right(), [("leaf2", "3", "A1")])
                self.assertEqual({kind for kind, _ in self.findings()}, {"unexpected"})

    def test_our_own_list_of_cables_is_a_plan(self):
        self.plan = run(self.arguments()[0], "-o", "cables", "--csv").stdout
        self.assertEqual(len(self.right()), 15)

    def test_a_hosts_adapters_are_told_apart(self):
        self.fabric.connect(self.leaf2, 4, self.fabric.add("n1 mlx5_1"), 1)
        self.plan = "Host,Port,Switch,Port\nn1,2,leaf2,4\nn1,1,leaf1,1\n"
        self.assertEqual([end[:2] for end in self.right()], [("leaf1", "1"), ("leaf2", "4")])
        self.plan = "Host,HCA,Switch,Port\nn1,mlx5_0,leaf2,4\nn1,mlx5_1,leaf1,1\nn2,mlx5_1,leaf2,5\n"
        self.assertEqual([kind for kind, _ in self.findings() if kind != "unexpected"], ["swapped", "missing"])

    def test_refusals_name_the_line_and_the_cause(self):
        header = "From,From port,To,To port\n"
        for self.plan, cause in [
                ("", "plan: the plan is empty"), ("leaf1,1,host1,1\n", "plan: not a plan"), ("PK\x03\x04", "save the sheet as CSV"),
                (header + "leaf1,7-Jan,n1,1\n", "plan:2: \"7-Jan\" is not a port"), (header + "leaf1,1,n1,1\n,2,n2,1\n", "plan:3: port 2 has no node"),
                (header + 'leaf1,1,"n1,1\n', "plan:2: a quote opens here"), (header + "leaf1,1,n1,1,3m\n", "plan:2: the row has 5 cells"),
                ("Host,Leaf,Spine\n", "plan:1: the columns name more than two nodes"),
                ("GUID,Port,Peer GUID\n7.88E+15,1,0x1\n", "format the column as text"),
                ("<Report><LinkSummary>\n<Link><MTU>1000</MTU>", "plan:2: \"1000\" is not an MTU"),
                ("<Report><LinkSummary>\n<Link>", "plan:2: the file ends too early"),
                ('<!DOCTYPE Report [<!ENTITY a "b">]>\n<Report/>', "plan:1: a document type")]:
            with self.subTest(cause=cause):
                self.assertIn(cause, run(*self.arguments(), "-o", "cabling", status=1).stderr)

    def test_the_omni_path_tools_files_may_be_joined(self):
        leaf, host = f"0x{self.leaf2.guid:016x}", f"0x{self.fabric['n6'].guid:016x}"
        self.plan = (f"100g;4096;0;storage;3m;A1;copper;{host};1;n6 mlx5_0;;FI;front;{leaf};3;leaf2;;SW;\n"
                     f"{leaf};leaf2;rack 4\n{host};1;n6 mlx5_0;;FI;standby\n"
                     f"{leaf};7;SW;leaf2;0x{self.fabric['spine1'].guid:016x};2;SW;spine1\n")
        self.assertEqual(self.right(), [("leaf2", "3", "A1"), ("spine1", "2", "")])
        self.assertEqual(len(rows(*self.arguments(), "-o", "cables", "-F", "nodedetpat:rack?4")), 5)

    def test_limits(self):
        for self.plan, cause in [("From,To\n" + "\n" * 2000000, "more than 2000000 lines"),
                                 ("<Report><LinkSummary>" + "<Link/>" * 1000001, "more than 1000000 cables and nodes")]:
            self.assertIn(cause, run(*self.arguments(), "-o", "cabling", status=1).stderr)


class Browser(PlanCase):
    def test_marks_and_advice(self):
        self.fabric.move(self.leaf2, 3, self.leaf2, 4)
        self.fabric.remove("n1")
        with Terminal(*self.arguments()) as terminal:
            terminal.wait_for("13 of 15 cables right; 1 wrong port, 1 missing", "C cabling")
            terminal.keys("3")
            terminal.wait_for(r"leaf1 +1 .*C0006.* missing", r"leaf2 +4 +n6 .*C0011.* wrong port", r"leaf2 +1 +n4 .* right")
            terminal.keys("/", "C0011", "Enter", "Enter")
            terminal.wait_for("By the plan: move C0011 from leaf2 port 4 to port 3")
            terminal.keys("C")
            terminal.wait_for("wrong-port +move C0011", "missing +connect leaf1 port 1 to n1")
