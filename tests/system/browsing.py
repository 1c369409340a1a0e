"""Small fabrics for the browser's tests."""


def fabric_text(names=None, rates=None):
    """Two spines and two leaves with four hosts each, as ibnetdiscover prints them.

    `names` renames nodes, and `rates` changes the rate of a host's cable.
    """
    hosts = [f"n{number} mlx5_0" for number in (1, 2, 3, 4, 9, 10, 11, 12)]
    switches = ["leaf1", "leaf2", "spine1", "spine2"]
    cables = [(switches[i // 4], i % 4 + 1, host, 1) for i, host in enumerate(hosts)]
    cables += [(leaf, 5 + s, spine, 1 + l) for l, leaf in enumerate(switches[:2]) for s, spine in enumerate(switches[2:])]
    lids = {node: 21 + i for i, node in enumerate(hosts + switches)}

    def tag(node):
        return f'"{"S" if node in switches else "H"}-0002c90300{lids[node]:04x}00"'

    def name(node):
        return f'"{(names or {}).get(node, node)}"'

    lines = []
    for node in switches + hosts:
        lines.append(f"\nSwitch\t8 {tag(node)}\t\t# {name(node)} enhanced port 0 lid {lids[node]} lmc 0" if node in switches
                     else f"\nCa\t1 {tag(node)}\t\t# {name(node)}")
        for near, port, far, far_port in cables + [(c, d, a, b) for a, b, c, d in cables]:
            if near == node:
                own = "" if node in switches else f"lid {lids[node]} lmc 0 "
                rate = (rates or {}).get(near) or (rates or {}).get(far) or "4xEDR"
                lines.append(f"[{port}]\t{tag(far)}[{far_port}]\t\t# {own}{name(far)} lid {lids[far]} {rate}")
    return "\n".join(lines) + "\n"
