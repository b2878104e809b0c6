"""Real nodes on one database and one bus."""

import asyncio
from collections import defaultdict

from tests.rig.server import Server
from tests.rig.services import free_port, rows
from tests.rig.wire import PATIENCE, eventually


class Cluster:
    """Use it in a `with` statement. Options are those of `Server`, for every node."""

    def __init__(self, folder, db, bus, **options):
        self.db = db
        self.nodes = []
        self._folder = folder
        self._options = {"db": db, "bus": bus} | options

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            if node.process:
                node.kill()

    async def grow(self, count=1, **options):
        """Start more nodes, all at once, and return them when every node knows of them."""
        added = []
        for number in range(len(self.nodes), len(self.nodes) + count):
            settings = self._options | {"port": free_port()} | options
            added.append(Server(self._folder / f"node-{number}", **settings))
        self.nodes += added
        await self.start(*added)
        return added

    async def start(self, *nodes):
        await asyncio.gather(*(asyncio.to_thread(node.start) for node in nodes))
        await self.whole()

    def running(self):
        return [node for node in self.nodes if node.answers]

    async def whole(self):
        """Wait until the running nodes are all ready, know each other, and have a matchmaker."""

        def is_whole():
            nodes = self.running()
            return (
                all(node.metric("fracas_ready") for node in nodes)
                and all(node.metric("fracas_nodes") == len(nodes) for node in nodes)
                and sum(node.metric("fracas_matchmaker") for node in nodes) == 1
            )

        await eventually(is_whole)

    def matchmaker(self):
        return next(node for node in self.running() if node.metric("fracas_matchmaker"))

    async def holdings(self):
        """The fights that are leased to each running node."""
        by_name = defaultdict(set)
        for name, fight in await rows(self.db, "SELECT node, fight FROM leases"):
            by_name[name].add(fight)
        return {node: by_name[name_of(node)] for node in self.running()}

    async def fights_of(self, node):
        """Wait until a node holds some fights. Under load, it is now and then between two."""
        async with asyncio.timeout(PATIENCE):
            while not (fights := (await self.holdings())[node]):
                await asyncio.sleep(0.05)
        return fights

    async def owner(self, fight):
        return next((node for node, own in (await self.holdings()).items() if fight in own), None)

    def expulsions(self):
        return sum(len(node.logged("node expelled")) for node in self.nodes)

    def tracebacks(self):
        lines = (line for node in self.nodes for line in node.log_file.read_text().splitlines())
        return [line for line in lines if "Traceback" in line]


def name_of(node):
    return node.logged("in touch")[-1]["node"]
