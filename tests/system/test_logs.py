"""Logs: what they are read as, in each form, and the Events pane that follows them."""
import gzip
import os
import random
import re
import textwrap
import time

from browsing import fabric_text
from program import Case, rows, run
from sample_logs import GROUP, LEAF1, LEAF2, MPI_JOB, N1, N3, line, opensm_log, timeout, trap, unlink
from terminal import Terminal


def summary(events):
    return sorted((row["kind"], row["name"], row["port"], int(row["count"]), row["detail"]) for row in events)


class LogCase(Case):
    def setUp(self):
        super().setUp()
        # A host's port has its node's GUID here, as on today's adapters.
        self.fabric = self.write("small.net", re.sub(r'(Ca\t1 "H-(\w+)".*\n\[1\])', r"\1(\2)", fabric_text()))

    def report(self, name, log, *arguments, alone=False):
        return rows("--no-fabric" if alone else self.fabric, "--log", self.write("any.log", log), "-o", name, *arguments)

    def only(self, events, kind):
        found = [row for row in events if row["kind"] == kind]
        self.assertEqual(len(found), 1, events)
        return found[0]


class OpenSM(LogCase):
    def test_a_cables_drops_are_counted_together_from_either_end(self):
        flaps = [row for row in self.report("events", opensm_log()) if "flapping" in row["detail"]]
        self.assertEqual([(row["name"], row["port"], row["peer_name"], row["peer_port"], row["count"]) for row in flaps],
                         [("leaf1", "5", "spine1", "1", "3")])
        self.assertEqual((flaps[0]["first"][5:], flaps[0]["last"][5:]), ("03-05 10:00:10", "03-05 10:00:30"))

    def test_the_lines_of_one_event_count_once_though_threads_interleave(self):
        events = self.report("events", opensm_log())
        self.assertEqual(sorted((row["name"], row["count"]) for row in events if row["kind"] == "link-change"),
                         [("leaf1", "1"), ("spine1", "1")])
        self.assertEqual(self.only(events, "port-gone")["count"], "1")
        self.assertEqual(sum("started" in row["detail"] and row["count"] == "1" for row in events), 1)

    def test_a_directed_route_becomes_a_name(self):
        lost = self.only(self.report("events", opensm_log()), "timeout")
        self.assertEqual((lost["name"], lost["peer_name"], lost["count"]), ("n3 mlx5_0", "leaf1", "2"))
        self.assertEqual(lost["detail"], "no answer to SubnGet(NodeInfo) (ERR 5411, 3113)")

    def test_a_route_into_the_unknown_ends_at_the_last_port(self):
        log = line(0, 2, f"osm_opensm_bind: Setting IS_SM on port {N1:#018x}") + timeout(1, "0,1,8")
        lost = self.only(self.report("events", log), "timeout")
        self.assertEqual((lost["name"], lost["port"]), ("leaf1", "8"))

    def test_lids_and_routes_of_another_fabrics_log_get_no_names(self):
        log = (line(0, 2, "osm_opensm_bind: Setting IS_SM on port 0x00aabbccddeeff01") + timeout(1, "0,1,3")
               + trap(2, 128, "Link state change", 29, 0)[0])
        self.assertEqual([row["name"] for row in self.report("events", log)], ["path 0,1,3", "LID 29"])

    def test_each_trap_has_its_kind_and_place(self):
        titles = {128: "Link state change", 129: "Local Link integrity threshold reached",
                  130: "Excessive Buffer Overrun Threshold reached", 131: "Flow Control Update watchdog timer expired",
                  144: "CapabilityMask, NodeDescription, Link [Width|Speed] Enabled, SM priority changed", 256: "Bad M_Key",
                  257: "Bad P_Key", 258: "Bad Q_Key", 259: "Bad P_Key (switch external port)", 4711: "Unknown"}
        for number, title in titles.items():
            port = 2 if number in (129, 130, 131) else None
            event, = self.report("events", "".join(trap(1, number, title, 30, LEAF2, port)[:1 if number == 4711 else 2]))
            self.assertEqual((event["name"], event["port"], event["count"]), ("leaf2", str(port or ""), "1"), title)
            self.assertIn(f"trap {number}", event["detail"])

    def test_an_unknown_error_is_kept_and_counted(self):
        error = self.only(self.report("events", opensm_log()), "error")
        self.assertEqual((error["count"], error["detail"]), ("2", "ERR 7F42: The frobnicator gave 17"))

    def test_a_handover_is_told_from_a_start(self):
        handover = self.only(self.report("events", opensm_log()), "sm-handover")
        self.assertEqual((handover["name"], handover["detail"]), ("n1 mlx5_0", "handed over: the subnet manager is STANDBY"))

    def test_a_duplicate_guid_is_read_across_its_lines(self):
        log = line(1, 0x81, f"report_duplicated_guid: ERR 0D01: Found duplicated node GUID.\nNode {N3:#x} port 1 is reachable "
                            f"from remote node {LEAF1:#x} port 3 and remote node {LEAF2:#x} port 4.\nPaths are:")
        self.assertEqual(self.only(self.report("events", log), "duplicate-guid")["name"], "n3 mlx5_0")

    def test_the_old_refusal_names_what_is_missing_even_wrapped_and_quoted(self):
        old = ("Sep 02 12:04:10 [42FFF960] -> osm_mcmr_rcv_join_mgrp: ERR 1B11: method = SubnAdmSet,scope_state = 0x1,{}"
               "component mask = 0x0000000000010083, expected comp mask ={}0x00000000000130c7.\n")
        log = "Hello,\nsee below.\n" + old.format(" ", " ") + "> " + old.format("\n> ", "\n> ") + "Thanks\n"
        refused, = self.report("events", log, alone=True)
        self.assertEqual(refused["count"], "2")
        self.assertIn("the group did not exist", refused["detail"])
        self.assertIn("lacks Q_Key, TClass, SL and FlowLabel", refused["detail"])

    def test_the_old_forms_of_traps_and_groups(self):
        log = ("Sep 02 12:00:00 [40] -> __osm_trap_rcv_process_request: Received Generic Notice type:0x01 num:128 Producer:2 "
               "from LID:0x001D TID:0x0000000000000001\n"
               f"Sep 02 12:00:00 [40] -> osm_report_notice: Reporting Generic Notice type:1 num:128 from LID:0x001D GID:0xfe80000000000000,{LEAF1:#018x}\n"
               f"Sep 02 12:00:01 [41] -> osm_report_notice: Reporting Generic Notice type:3 num:65 from LID:0x0015 GID:0xfe80000000000000,{N1:#018x}\n"
               f"Sep 02 12:00:01 [41] -> Removed port with GUID:{N3:#018x} LID range [0x17,0x17] of node:n3 mlx5_0\n"
               "Sep 02 12:00:02 [42] -> osm_mcmr_rcv_join_mgrp: ERR 1B11: method = SubnAdmSet, scope_state = 0x1, component mask = "
               f"0x0000000000010083, expected comp mask = 0x00000000000130c7, MGID: 0xff12401bffff0000 : 0x0000000000000016 from port {N3:#018x} (n3 mlx5_0)\n")
        self.assertEqual([(row["kind"], row["name"], row["count"]) for row in self.report("events", log)],
                         [("link-change", "leaf1", "1"), ("port-gone", "n3 mlx5_0", "1"), ("join-refused", "n3 mlx5_0", "1")])
        self.assertEqual(self.report("groups", log)[0]["meaning"], "IPoIB IPv4 224.0.0.22 (IGMP reports), P_Key 0xffff")

    def test_nvidias_opensm_names_the_port_at_the_default_level(self):
        def change(second, states, label=" (sw5p1)"):
            return line(second, 2, f"osm_spst_rcv_process: Switch {LEAF1:#018x} MF0;a port 9:X/U1 port 5{label} changed state from {states}")
        log = (change(1, "ACTIVE to DOWN") + change(2, "DOWN to INIT") + change(3, "INIT to ACTIVE") + change(4, "ACTIVE to INIT", "(5)")
               + change(5, "ACTIVE to DOWN", "").replace(" MF0", "\nMF0")
               + line(6, 2, "do_sweep: Entering heavy sweep with flags: force_heavy_sweep 1"))
        self.assertEqual(summary(self.report("events", log)),
                         [("link-change", "leaf1", "5", 1, "up"), ("link-down", "leaf1", "5", 3, "flapping: down 3 times in 4 s")])
        self.assertEqual(self.report("events", log, alone=True)[0]["name"], "MF0;a port 9:X/U1")

    def test_a_mail_may_wrap_the_lines_anywhere(self):
        log = ("".join(trap(1, 129, "Local Link integrity threshold reached", 30, LEAF2, 2))
               + line(3, 1, f"mcmr_rcv_join_mgrp: ERR 1B12: validate_more_comp_fields failed from port {N3:#018x} (n3 mlx5_0), sending it")
               + line(5, 1, "osm_vendor_open_port: ERR 542C: umad_open_port() failed")
               + line(7, 2, f"drop_mgr_remove_port: Removed port with GUID:{N3:#018x} LID range [23, 23] of node:n3 mlx5_0"))
        clean = summary(self.report("events", log))
        for width in range(72, 81, 2):
            mail = "".join(textwrap.fill(text, width, break_on_hyphens=False) + "\n" for text in log.splitlines())
            self.assertEqual(summary(self.report("events", mail)), clean, mail)

    def test_an_old_lost_packet_counts_once(self):
        def lost(second, path):
            return "".join(line(second, 1, text) for text in (
                "umad_receiver: ERR 5409: send completed with error (method=0x1 attr=0x11 trans_id=0x1) -- dropping",
                "umad_receiver: ERR 5411: DR SMP Hop Ptr: 0x0", f"Received SMP on a 2 hop path:\n\t\t\t\tInitial path = {path}",
                "sm_mad_ctrl_send_err_cb: ERR 3113: MAD completed in error (IB_TIMEOUT)"))
        events = self.report("events", lost(1, "[0][1][1A]") + lost(5, "0,0,0"), alone=True)
        self.assertEqual([(row["kind"], row["name"], row["count"]) for row in events], [("timeout", "path 0,1,26", "1"), ("timeout", "", "1")])

    def test_a_notices_gid_may_be_the_group_or_the_port(self):
        notice = "osm_report_notice: Reporting Generic Notice type:3 num:{} from LID:29 GID:{}"
        log = (line(1, 2, notice.format(66, GROUP)) + line(3, 2, notice.format(65, "fe80::" + ":".join(re.findall("....", f"{N3:016x}"))))
               + line(3, 2, f"drop_mgr_remove_port: Removed port with GUID:{N3:#018x} LID range [23, 23] of node:n3 mlx5_0")
               + trap(6, 128, "Link state change", 29, 0)[0])
        self.assertEqual(self.report("groups", log)[0]["mgid"], GROUP)
        self.assertEqual(self.only(self.report("events", log), "link-change")["name"], "leaf1")

    def test_the_performance_managers_codes_get_no_other_errors_advice(self):
        error, = self.report("events", line(1, 1, "pc_recv_process: PerfMgr: ERR 5415: GUID 0x0000000000abcdef not found in monitored map"))
        self.assertEqual(error["advice"], "")

    def test_the_journals_doubles_and_syslogs_folds_are_counted_right(self):
        log = ("Mar 05 10:00:01 n1 OpenSM[7]: Entering MASTER state\nMar 05 10:00:01 n1 opensm[7]: Entering MASTER state\n"
               "Mar 05 10:00:02 n1 OpenSM[7]: SUBNET UP\nMar 05 10:09:00 n1 OpenSM[7]: message repeated 4 times: [ SUBNET UP]\n"
               "Mar 05 10:10:00 opensm[7]: Exiting SM\n")
        self.assertEqual([(row["name"], row["count"], row["last"][11:]) for row in self.report("events", log)],
                         [("n1 mlx5_0", "1", "10:00:01"), ("n1 mlx5_0", "5", "10:09:00"), ("", "1", "10:10:00")])

    def test_the_content_tells_a_log_from_a_fabric(self):
        log = self.write("opensm.log", opensm_log())
        self.assertEqual(rows(log, self.fabric), rows(self.fabric, "--log", log))
        self.assertEqual(rows("--log", self.fabric, "--log", log), rows(self.fabric, "--log", log))
        self.assertEqual(rows(log), rows("--no-fabric", "--log", log))

    def test_every_form_of_the_file_gives_the_same_events(self):
        log = opensm_log()
        clean = summary(self.report("events", log))
        records = re.split(r"\n(?!\t)", log.rstrip("\n"))
        forms = {"CRLF": log.replace("\n", "\r\n"), "CR": log.replace("\n", "\r"), "BOM": "\ufeff" + log,
                 "gzip": gzip.compress(log.encode()), "no last end": log.rstrip("\n"), "hole": b"\0" * 600000 + log.encode(),
                 "prompt": "sm1:~ # cat opensm.log\n\n" + log + "sm1:~ #\n", "blank rows": log.replace("\n", "\n\n"),
                 "web page": log.replace(" ", "\u00a0"), "spaces": log.replace("\t", "    "), "quoted": re.sub("(?m)^(?=.)", "> ", log),
                 "grep -n": "".join(f"opensm.log:{n}:{record}\n" for n, record in enumerate(records)),
                 "syslog": "".join("Mar  5 11:00:00 sm1 opensm: " + record.replace("\n", "#012").replace("\t", "#011") + "\n"
                                   for record in records)}
        for name, form in forms.items():
            self.assertEqual(summary(self.report("events", form)), clean, name)
        self.assertEqual(summary(rows(self.fabric, "--log", "-", stdin=log)), clean)

    def test_syslogs_own_lines_are_told_apart_by_host(self):
        log = "".join(f"2024-03-05T10:00:{second:02}.5+01:00 {host} {text}\n" for second, host, text in [
            (1, "n1", "OpenSM[7]: Entering MASTER state"), (2, "n2.example.org", "OpenSM[8]: Entering STANDBY state"),
            (3, "n2", "sshd[9]: Entering the building"), (4, "n2", "OpenSM[8]: Entering MASTER state")])
        events = rows(self.fabric, "--log", self.write("messages", log), env={"TZ": "UTC"})
        self.assertEqual([(row["kind"], row["name"], row["last"]) for row in events],
                         [("sm", "n1 mlx5_0", "2024-03-05 09:00:01"), ("sm", "n2 mlx5_0", "2024-03-05 09:00:02"),
                          ("sm-handover", "n2 mlx5_0", "2024-03-05 09:00:04")])

    def test_the_year_is_the_last_before_the_file_changed(self):
        path = self.write("turn.log", "Dec 31 23:59:59 000000 [1] 0x02 -> SUBNET UP\nJan 01 00:00:01 000000 [1] 0x02 -> SUBNET UP\n")
        os.utime(path, (1609545600, 1609545600))
        sweep, = rows("--no-fabric", "--log", path, env={"TZ": "UTC"})
        self.assertEqual((sweep["first"], sweep["last"]), ("2020-12-31 23:59:59", "2021-01-01 00:00:01"))

    def test_management_keys_are_in_no_output(self):
        log = (line(1, 1, "sminfo_rcv: ERR 2F18: Got SM (x) with sm_key 0x00000000c0ffee99 that doesn't match our local sm_key")
               + line(2, 1, "f: ERR 3111: Error status = 0x1C\n\t\t\tm_key...................0x00000000c0ffee99")
               + line(3, 2, f'log_notice: Reporting Security Notice "Bad M_Key" from LID 30, GUID {LEAF2:#018x}, M_Key 0x00000000c0ffee99'))
        self.assertNotIn("c0ffee", run(self.fabric, "--log", self.write("keys.log", log), "--verbose=trace").stdout)
        with Terminal(self.fabric, "--log", self.folder / "keys.log") as terminal:
            terminal.keys("7")
            terminal.wait_for("3 events")
            for sought in (r"M_Key\s+0x\*{16}", r"m_key\.+0x\*{16}", r"sm_key\s+0x\*{16}"):
                terminal.keys("r")
                self.assertNotIn("c0ffee", terminal.wait_for(sought))
                terminal.keys("Escape")
                terminal.wait_for("timeline")
                terminal.keys("Up")

    def test_a_focus_narrows_events_with_or_without_a_fabric(self):
        self.assertEqual({row["kind"] for row in self.report("events", opensm_log(), "-F", "leaf2")}, {"link-errors"})
        self.assertIn("join-refused", {row["kind"] for row in self.report("events", opensm_log(), "-F", "n3", alone=True)})

    def test_shuffled_logs_give_the_same_counts(self):
        chance = random.Random(8)
        parts = [unlink(second) for second in range(20)] + [timeout(100 + second * 2, "0,1,3") for second in range(20)]
        expected = summary(self.report("events", "".join(parts)))
        for _ in range(3):
            chance.shuffle(parts)
            cut = chance.randrange(1, len(parts))
            later = self.write("later.log", "".join(parts[cut:]))
            self.assertEqual(summary(self.report("events", "".join(parts[:cut]), "--log", later)), expected)

    def test_past_the_limit_events_are_still_counted(self):
        log = self.write("many.log", "".join(line(1, 1, f"f: ERR 7F00: port {0x1000000 + n:#x} failed") for n in range(151000)))
        done = run("--no-fabric", "--log", log, "--csv")
        self.assertEqual(sum(int(row.split(",")[2]) for row in done.stdout.splitlines()[1:]), 151000)
        self.assertIn("past the limit", done.stderr)

    def test_what_is_no_log_is_refused_by_name(self):
        for content, cause in ((b"", "empty"), (bytes(range(256)) * 9, "binary"), (opensm_log().encode("utf-16"), "UTF-16"),
                               (gzip.compress(opensm_log().encode())[:-30], "cut short")):
            self.assertRegex(run("--no-fabric", "--log", self.write("bad.log", content), status=1).stderr, f"bad.log: .*{cause}")


class Groups(LogCase):
    def test_who_created_joined_left_and_was_refused(self):
        made, absent = self.report("groups", opensm_log())
        self.assertEqual([made[key] for key in ("mgid", "mlid", "creator", "members", "joins", "leaves", "refused", "member_names")],
                         [GROUP, "0xc004", "n2 mlx5_0", "1", "2", "1", "0", "n3 mlx5_0"])
        self.assertEqual(made["meaning"], "IPoIB IPv4 224.1.0.2, P_Key 0x8001")
        self.assertEqual((absent["refused"], absent["refused_names"], absent["meaning"]),
                         ("2", "n3 mlx5_0", "IPoIB IPv6 ff02::2 (all routers), P_Key 0xffff"))

    def test_a_quiet_log_does_not_claim_zero_and_names_the_option(self):
        quiet = self.write("quiet.log", "".join(text for text in re.split(r"(?<=\n)(?!\t)", opensm_log()) if " 0x04 -> " not in text))
        made = rows(self.fabric, "--log", quiet, "-o", "groups")[0]
        self.assertEqual((made["creator"], made["members"], made["joins"]), ("", "", ""))
        self.assertIn("-D 0x07", run(self.fabric, "--log", quiet, "-o", "groups").stderr)

    def test_live_members_stand_beside_the_log(self):
        groups = rows("--demo", "--log", self.write("any.log", opensm_log()), "-o", "groups")
        broadcast = next(row for row in groups if row["meaning"].startswith("IPoIB broadcast"))
        self.assertEqual(broadcast["state"], "exists")
        self.assertGreater(int(broadcast["members"]), 100)


class Transports(LogCase):
    def pairs(self, log, *arguments):
        return [tuple(row[key] for key in ("host", "peer_host", "transport", "uses_fabric", "reason"))
                for row in self.report("transports", log, *arguments)]

    def test_a_fall_back_to_tcp_comes_first_with_its_cause(self):
        self.assertEqual(self.pairs(MPI_JOB), [
            ("n1", "n3", "tcp", "no", "n3: its adapter mlx5_1 failed to start"),
            ("n1", "n2", "openib", "yes", "not tcp, because openib btl has higher exclusivity (1024 > 100)")])
        self.assertEqual(self.report("transports", MPI_JOB)[0]["peer_ports"], "active 4x EDR")

    def test_a_pml_bypasses_the_btls(self):
        chosen = "".join(f"[n{n}:1] select: component ucx selected\n[n{n}:1] select: component ob1 not selected / finalized\n" for n in (1, 2, 3))
        self.assertEqual([pair[:4] for pair in self.pairs(MPI_JOB + chosen)],
                         [("n1", "n2", "ucx", "yes"), ("n1", "n3", "ucx", "yes"), ("n2", "n3", "ucx", "yes")])
        lanes = "[1700000000.1] [n2:1    :0]   ucp_worker.c:1777 UCX  INFO    ep_cfg[1]: tag(sysv/memory tcp/eth0);\n"
        self.assertEqual([pair[:2] for pair in self.pairs(chosen + lanes) if pair[3] == "no"], [("n1", "n2"), ("n2", "n3")])

    def test_ucx_is_judged_by_its_lanes_between_hosts(self):
        log = "".join(f"[1700000000.1] [{host}:1    :0]   ucp_worker.c:1 UCX  {text}\n" for host, text in [
            ("n1", "INFO    ucp_context_0 self cfg#0 tag(self/memory rc_mlx5/mlx5_0:1)"),
            ("n1", "INFO    ucp_context_0 inter-node cfg#1 tag(tcp/ib0)"),
            ("n2", "WARN  network device 'mlx5_0:1' is not available"), ("n2", "INFO    ucp_context_0 inter-node cfg#1 tag(tcp/ib0)")])
        pair, = self.pairs(log)
        self.assertEqual(pair[:4], ("n1", "n2", "ucx", "no"))
        self.assertIn("'mlx5_0:1' is not available", pair[4])
        self.assertEqual(self.pairs(log.replace("WARN", "DIAG"))[0][3], "no")

    def test_psm_tells_of_its_failure_in_its_own_way(self):
        log = "0: n1.538PSM2 no hfi units are active (err=23)\nn2.example.org:pid50: PSM3 can't open nic unit: 0 (err=23)\n"
        self.assertEqual([(row["kind"], row["name"]) for row in self.report("events", log)],
                         [("adapter-failed", "n1 mlx5_0"), ("adapter-failed", "n2 mlx5_0")])

    def test_wrapped_lines_and_a_host_named_by_address(self):
        log = ("> [n1:1] mca: bml: Using vader btl for send to [[7,1],1] on node 10.0.0.1\n"
               "> [n1:1] mca: bml: Using tcp btl for send to [[7,1],2] on \n> node n2\n")
        self.assertEqual([pair[:4] for pair in self.pairs(log)], [("n1", "n2", "tcp", "no")])

    def test_an_mtl_is_named_with_its_pml(self):
        log = "".join(f"[n{n}:1] mca:base:select:(  mtl) Selected component [psm2]\n[n{n}:1] selected cm best priority 30\n" for n in (1, 2))
        self.assertEqual(self.pairs(log), [("n1", "n2", "psm2", "yes", "the cm pml with the psm2 mtl bypasses the btls")])

    def test_the_jobs_hosts_are_a_focus(self):
        cables = rows(self.fabric, "--log", self.write("job.out", MPI_JOB), "-o", "cables", "-F", "job:hosts")
        self.assertEqual([row["peer_name"] for row in cables], ["n1 mlx5_0", "n2 mlx5_0", "n3 mlx5_0"])

    def test_silent_output_gets_the_options_that_make_it_speak(self):
        self.assertIn("--mca btl_base_verbose", run("--no-fabric", "--log", "-", "-o", "transports", stdin="done\n").stderr)


class Pane(LogCase):
    def test_a_log_is_followed_across_rotation_and_truncation(self):
        path = self.write("opensm.log", unlink(1))
        with Terminal(self.fabric, "--log", path) as terminal:
            terminal.keys("7")
            terminal.wait_for(r" 1 +link-down +leaf1 +5 +spine1 +down")
            with path.open("a") as log:
                log.write(unlink(2))
                log.flush()
                terminal.wait_for(r" 2 +link-down")
                path.rename(self.folder / "opensm.log.1")
                log.write(unlink(3))
            path.write_text(unlink(4))
            terminal.wait_for("down 4 times")
            path.write_text(unlink(5) + unlink(6))
            terminal.wait_for("down 6 times")
            terminal.keys("r")
            terminal.wait_for("10:00:01", "10:00:06", "and remote node")
            terminal.keys("Escape")
            terminal.wait_for("timeline")
            terminal.keys("Enter")
            terminal.wait_for("leaf1 port 5 +<-> +spine1 port 1", "Events, newest first", "down 6 times")

    def test_a_pipe_is_followed_and_does_not_hold_up_leaving(self):
        os.mkfifo(self.folder / "pipe")
        pipe = os.open(self.folder / "pipe", os.O_RDWR)
        self.addCleanup(os.close, pipe)
        with Terminal("--no-fabric", "--log", self.folder / "pipe") as terminal:
            terminal.wait_for("Nothing has happened")
            os.write(pipe, opensm_log().encode())
            terminal.wait_for("handed over")
            terminal.keys("c")
            terminal.wait_for(GROUP)
            terminal.keys("Enter")
            terminal.wait_for("creator, left", "refused")
            terminal.keys("q")
            self.assertEqual(terminal.status(), 0)

    def test_a_jobs_output_opens_on_its_transports(self):
        with Terminal("--no-fabric", "--log", self.write("job.out", MPI_JOB)) as terminal:
            terminal.wait_for("n1 +n3 +tcp +no", "failed to start")
            terminal.keys("J")
            terminal.wait_for("focus: job:hosts")

    def test_a_watched_cable_shows_what_the_log_says_of_it(self):
        now = time.strftime("%b %d %H:%M:%S")
        log = "".join(trap(1, 129, "Local Link integrity threshold reached", 29, LEAF1, port=1)).replace("Mar 05 10:00:01", now)
        with Terminal(f"--demo={self.fabric}", "--log", self.write("opensm.log", log), size=(120, 40)) as terminal:
            terminal.keys("7")
            terminal.wait_for("leaf1 +1 .*link integrity")
            terminal.keys("w", "6")
            terminal.wait_for("log: link integrity errors")
