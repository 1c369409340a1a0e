"""OpenSM's lines about the fabric of browsing.py, in the forms that its versions write."""
LEAF1, LEAF2, SPINE1 = (0x0002c90300000000 + (lid << 8) for lid in (29, 30, 31))
N1, N2, N3 = (0x0002c90300000000 + (lid << 8) for lid in (21, 22, 23))
GROUP = "ff12:401b:8001::1:2"


def line(second, level, message, thread="A0B1C2D3"):
    return f"Mar 05 10:{second // 60:02}:{second % 60:02} 250000 [{thread}] 0x{level:02x} -> {message}\n"


def unlink(second, a=(LEAF1, 5), b=(SPINE1, 1)):
    return line(second, 4, f"pi_rcv_process_switch_ext_port: Unlinking local node {a[0]:#x}, port {a[1]}\n"
                           f"\t\t\t\tand remote node {b[0]:#x}, port {b[1]}")


def trap(second, number, title, lid, guid, port=None, thread="A0B1C2D3"):
    return [line(second, 1, f"log_trap_info: Received Generic Notice type:1 num:{number} ({title}) Producer:2 (Switch) "
                            f"from LID:{lid}{f' Port {port}' if port else ''} TID:0x{second:016x}", thread),
            line(second, 2, f'log_notice: Reporting Urgent Notice "{title}" from LID {lid}, GUID {guid:#018x}'
                            f'{f", port {port}" if port else ""}', thread)]


def membership(second, guid, verb, function):
    return line(second, 4, f"{function}: GUID {guid:#018x} Port {guid:#018x} {verb} MC group {GROUP} (mlid 0xc004)")


def timeout(second, path):
    return (line(second, 1, "log_send_error: ERR 5411: DR SMP Send completed with error (IB_TIMEOUT) -- dropping\n"
                            f"\t\t\tMethod 0x1, Attr 0x11, TID {second:#x}")
            + line(second, 1, f"Received SMP on a 2 hop path: Initial path = {path}, Return path  = 0,0,0")
            + line(second, 1, "sm_mad_ctrl_send_err_cb: ERR 3113: MAD completed in error (IB_TIMEOUT): "
                              f"SubnGet(NodeInfo), attr_mod 0x0, TID {second:#x}"))


def refusal(second, guid, name):
    return line(second, 1, f"mcmr_rcv_join_mgrp: ERR 1B11: Port {guid:#018x} ({name}) failed to join non-existing multicast "
                           "group with MGID ff12:601b:ffff::2, insufficient components specified for implicit create "
                           "(comp_mask 0x10083)")


def opensm_log():
    first, second = trap(9, 128, "Link state change", 29, LEAF1, thread="11"), trap(9, 128, "Link state change", 31, SPINE1, thread="22")
    return "".join([
        line(0, 3, "OpenSM 3.3.24"), line(0, 0x80, "OpenSM 3.3.24"),
        line(0, 2, f"osm_opensm_bind: Setting IS_SM on port {N1:#018x}"),
        line(1, 0x80, "Entering MASTER state"), line(1, 2, "SUBNET UP"),
        line(2, 0x10, "mcmr_rcv_join_mgrp: ["), line(2, 0x20, "SMP dump:\n\t\t\t\tm_key...................0x00000000deadbeef"),
        membership(2, N2, "joining", "osm_mgrp_add_port"),
        line(2, 2, f'log_notice: Reporting Informational Notice "New mcast group created", MGID:{GROUP}'),
        membership(3, N3, "joining", "osm_mgrp_add_port"), membership(4, N2, "leaving", "osm_mgrp_remove_port"),
        refusal(5, N3, "n3 mlx5_0"), refusal(6, N3, "n3 mlx5_0"),
        first[0], second[0], second[1], first[1],
        unlink(10), unlink(20, (SPINE1, 1), (LEAF1, 5)), unlink(30),
        *trap(31, 129, "Local Link integrity threshold reached", 30, LEAF2, port=2),
        timeout(40, "0,1,3"), timeout(41, "0,1,3"),
        line(42, 2, f'log_notice: Reporting Informational Notice "GID out of service", GID:fe80::2:c903:0:1700'),
        unlink(42, (N3, 1), (LEAF1, 3)),
        line(42, 2, f"drop_mgr_remove_port: Removed port with GUID:{N3:#018x} LID range [23, 23] of node:n3 mlx5_0"),
        line(50, 1, "some_function: ERR 7F42: The frobnicator gave 17"), line(51, 1, "some_function: ERR 7F42: The frobnicator gave 18"),
        line(60, 0x80, "Entering STANDBY state")])


MPI_JOB = """\
solver 2.1 starting
[n2:11] select: init of component openib returned success
 3: --------------------------------------------------------------------------
 3: WARNING: There was an error initializing an OpenFabrics device.
 3: 
 3:   Local host:   n3.example.org
 3:   Local device: mlx5_1
 3: --------------------------------------------------------------------------
[1,0]<stderr>:[n1:10] mca: bml: Using self btl for send to [[5,1],0] on node n1
[1,0]<stderr>:[n1:10] mca: bml: Using openib btl for send to [[5,1],1] on node n2
[1,0]<stderr>:[n1:10] mca: bml: Not using tcp btl for send to [[5,1],1] on node n2 because openib btl has higher exclusivity (1024 > 100)
Mon Mar  5 10:00:00 2029[1,0]<stderr>:[n1.example.org:10] mca: bml: Using tcp btl to [[5,1],2] on node n3
[N3:12] mca: bml: Using tcp btl for send to [[5,1],0] on node n1.example.org
"""
