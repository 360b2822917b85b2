"""A node among others."""

import asyncio
import logging
from collections.abc import Iterable

from ketting.protocol.requests import RoomRequest
from ketting_server.cluster import letters
from ketting_server.cluster.forwarding import Forwarding
from ketting_server.cluster.hosting import Hosting
from ketting_server.cluster.lease import RENEW_SECONDS, Lease
from ketting_server.cluster.post import Post
from ketting_server.net.frames import Outgoing
from ketting_server.node import Node
from ketting_server.peers import Peers, Topic
from ketting_server.rhythm import Rhythm
from ketting_server.sessions.call import Call
from ketting_server.store.database import Database

log = logging.getLogger(__name__)

_FOLLOW_SECONDS = 0.5


class Cluster(Peers):
    def __init__(self, node: Node, db: Database) -> None:
        self._node = node
        self._post = Post(node.id, self._receive, node.check_availability)
        self._lease = Lease(node.id, db)
        self._hosting = Hosting(node, self._post)
        self._forwarding = Forwarding(node, self._post, self._lease)
        self._renewing = Rhythm(RENEW_SECONDS, self._renew)
        self._claiming = Rhythm(60, self._claim)
        self._following = Rhythm(_FOLLOW_SECONDS, self._forwarding.follow_the_log)
        node.on_nudge[Topic.ORPHANS] = self._look_again

    @property
    def available(self) -> bool:
        return self._lease.held and self._post.works

    @property
    def nodes(self) -> Iterable[str]:
        return self._lease.others

    async def connect(self) -> None:
        await self._post.connect(self._node.config.nats or "")

    async def start(self) -> None:
        await self._renew()
        self.nudge(Topic.ORPHANS, "")
        log.info("node %s has joined %d others", self._node.id, len(self._lease.others))

    async def run(self) -> None:
        rhythms = (self._renewing, self._claiming, self._following, Rhythm(0.25, self._check))
        await asyncio.gather(self._post.run(), *(rhythm.run() for rhythm in rhythms))

    async def stop(self) -> None:
        """Hand this node's rooms over at once."""
        await self._lease.give_up()
        self.nudge(Topic.ORPHANS, "")
        await self._post.close()

    def owner_of(self, room: str) -> str | None:
        return self._forwarding.owners.get(room)

    def forward(self, node: str, call: Call, request: RoomRequest) -> asyncio.Future[None]:
        return self._forwarding.ask(node, call, request)

    def publish(self, node: str, room: str, seq: int, last: bool, event: bytes) -> None:
        self._post.send(node, letters.Publish(room, seq, last, event))

    def tell(self, node: str, room: str, notice: bytes) -> None:
        self._post.send(node, letters.Tell(room, notice))

    def nudge(self, topic: Topic, key: str) -> None:
        for node in self.nodes:
            self._post.send(node, letters.Nudge(topic, key))

    def report_presence(self, room: str) -> None:
        self._forwarding.report_presence(room)

    def _receive(self, sender: str, letter: letters.Letter) -> None:
        node = self._node
        match letter:
            case letters.Publish(room, seq, last, event):
                node.audiences.deliver(room, seq, last, Outgoing(event))
            case letters.Ask():
                self._hosting.ask(sender, letter)
            case letters.Answer():
                self._forwarding.answer(sender, letter)
            case letters.Tell(room, notice):
                node.audiences.tell(room, Outgoing(notice))
            case letters.Presence():
                self._hosting.presence(sender, letter)
            case letters.Nudge(topic, key) if topic in node.on_nudge:
                node.on_nudge[Topic(topic)](key)

    def _look_again(self, _: str) -> None:
        self._renewing.hurry()
        self._following.hurry()

    async def _renew(self) -> None:
        before = set(self._lease.others)
        if await self._lease.renew():
            self._claiming.hurry()
        if gone := before - self._lease.others.keys():
            log.warning("node %s has gone", ", ".join(gone))
            self._hosting.forget_nodes(gone)
        self._node.check_availability()

    async def _claim(self) -> None:
        if self._node.available:
            await self._node.owner.claim_orphans()
            self._node.nudge(Topic.ORPHANS)

    async def _check(self) -> None:
        """Nothing here waits for the database, which may be what has failed."""
        self._post.send(self._node.id, letters.Echo())
        self._forwarding.give_up_on_silent()
        self._hosting.forget_silent()
        self._node.check_availability()
