"""The wiring of --demo=RADIX[,PODS], for each kind of fabric that the tests build."""


class TreeShape:
    """Two tiers are one pod without cores. Nodes of a tier are counted pod by pod."""

    def __init__(self, radix, pods=0):
        self.half = radix // 2
        self.pods = max(pods, 1)
        self.leaves_a_pod = self.half if pods else radix
        self.leaves = self.pods * self.leaves_a_pod
        self.hosts = self.leaves * self.half
        self.spines = self.pods * self.half
        self.cores = self.half * self.half if pods else 0

    def cables(self, hosts, leaves, spines, cores):
        """Yields (node, port, node, port) over the caller's nodes, the lower tier first."""
        half = self.half
        for number, host in enumerate(hosts):
            yield host, 1, leaves[number // half], number % half + 1
        for up in range(half):
            for number, leaf in enumerate(leaves):
                pod, place = divmod(number, self.leaves_a_pod)
                yield leaf, half + up + 1, spines[pod * half + up], place + 1
            for number, spine in enumerate(spines if cores else []):
                pod, place = divmod(number, half)
                yield spine, half + up + 1, cores[place * half + up], pod + 1
