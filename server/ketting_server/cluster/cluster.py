"""A node among others."""

import asyncio
import logging
from collections.abc import Callable, Iterable

from ketting.protocol.requests import RoomRequest
from ketting_server.cluster import letters
from ketting_server.cluster.forwarding import Forwarding
from ketting_server.cluster.hosting import PRESENCE_SECONDS, Hosting
from ketting_server.cluster.lease import RENEW_SECONDS, Lease
from ketting_server.cluster.post import Post
from ketting_server.cluster.roll_call import RollCall, absent
from ketting_server.live.room import LiveRoom
from ketting_server.net.frames import Outgoing
from ketting_server.node import Node
from ketting_server.peers import Peers, Topic
from ketting_server.rhythm import Rhythm
from ketting_server.sessions.call import Call
from ketting_server.store.database import Database

log = logging.getLogger(__name__)

_BEAT_SECONDS = 0.25


class Cluster(Peers):
    def __init__(self, node: Node, db: Database) -> None:
        self._node = node
        self._others: set[str] = set()
        self._post = Post(node.id, node.config.nats or "", self._receive, self._lost_letters)
        self._lease = Lease(node.id, db)
        self._hosting = Hosting(node, self._post)
        self._forwarding = Forwarding(node, self._post)
        self._roll_call = RollCall(node, self._post)
        self._renewing = Rhythm(RENEW_SECONDS, self._renew)
        self._claiming = Rhythm(60, self._claim)
        self._following = Rhythm(PRESENCE_SECONDS / 4, self._forwarding.follow_the_log)
        self._nats_works = True
        self._evicted = False  # and it has taken no rooms since
        node.on_nudge[Topic.ORPHANS] = self._look_again
        node.on_fenced.append(self._fenced)

    @property
    def available(self) -> bool:
        return self._lease.held and self._post.works

    @property
    def nodes(self) -> Iterable[str]:
        return self._others

    async def connect(self) -> None:
        await self._post.connect()

    async def start(self) -> None:
        await self._renew()
        self.nudge(Topic.ORPHANS, "")
        log.info("node %s has joined %d others", self._node.id, len(self._others))

    async def run(self) -> None:
        rhythms = (
            *(self._renewing, self._claiming, self._following),
            Rhythm(_BEAT_SECONDS, self._beat),
            Rhythm(PRESENCE_SECONDS / 2, self._tidy),
            Rhythm(1, self._post.mend_line),
        )
        await asyncio.gather(self._post.run(), *(rhythm.run() for rhythm in rhythms))

    async def stop(self) -> None:
        """Hand this node's rooms over at once."""
        await self._lease.give_up()
        self.nudge(Topic.ORPHANS, "")
        await self._post.close()

    def interrupted(self) -> None:
        self._forwarding.hindered |= self._others
        self._forwarding.report_hindrance()
        self._following.hurry()

    def call_roll(self, live: LiveRoom, go_on: Callable[[], None]) -> None:
        self._roll_call.call(live, go_on)

    def owner_of(self, room: str) -> str | None:
        return self._forwarding.owners.get(room)

    def forward(self, node: str, call: Call, request: RoomRequest) -> asyncio.Future[None]:
        return self._forwarding.ask(node, call, request)

    def publish(self, node: str, room: str, seq: int, last: bool, event: bytes) -> None:
        self._post.send(node, letters.Publish(room, seq, last, event))

    def tell(self, node: str, room: str, notice: bytes) -> None:
        self._post.send(node, letters.Tell(room, notice))

    def nudge(self, topic: Topic, key: str) -> None:
        for node in self._others:
            self._post.send(node, letters.Nudge(topic, key))

    def report_presence(self, room: str) -> None:
        self._forwarding.report_presence(room)

    def _receive(self, sender: str, letter: letters.Letter) -> None:
        node = self._node
        match letter:
            case letters.Publish():
                node.audiences.deliver(letter.room, letter.seq, letter.last, Outgoing(letter.event))
            case letters.Ask():
                self._hosting.ask(sender, letter)
            case letters.Answer():
                self._forwarding.answer(sender, letter)
            case letters.Beat():
                node.check_availability()
            case letters.Tell(room, notice):
                node.audiences.tell(room, Outgoing(notice))
            case letters.Presence():
                self._hosting.presence(sender, letter)
            case letters.Reached(room, seq):
                node.audiences.catch_up(room, seq)
            case letters.Roll():
                self._forwarding.answer_roll(sender, letter)
            case letters.Aye(id_):
                self._roll_call.hear(sender, id_)
            case letters.Hindered():
                self._hosting.make_up_to(sender)
                self._following.hurry()
            case letters.Summon(room, name):
                for session in node.sessions:
                    if session.player.name == name and room not in session.rooms:
                        session.summon(room)
            case letters.Nudge(topic, key) if topic in node.on_nudge:
                node.on_nudge[Topic(topic)](key)

    def _lost_letters(self, sender: str) -> None:
        if sender != self._node.id:
            log.info("NATS has dropped messages from node %s; the log fills the gap", sender)
            self._receive(sender, letters.Hindered())
            self._forwarding.hindered.add(sender)

    def _look_again(self, _: str) -> None:
        self._renewing.hurry()
        self._following.hurry()

    def _fenced(self) -> None:
        self._evicted = True

    async def _renew(self) -> None:
        node = self._node
        # A node that has lost NATS lets its lease run out, so that those who haven't take over.
        if self._post.works:
            self._evicted = False
        elif not self._evicted:
            return
        renewal = await self._lease.renew()
        if not renewal.held:
            node.journal.confirm(lambda: None)  # which runs into the fence
        others = renewal.nodes - {node.id}
        gone, self._others = self._others - others, others
        for each in gone:
            self._forget(each)
        if renewal.orphans:
            self._claiming.hurry()
        node.check_availability()

    def _forget(self, gone: str) -> None:
        log.info("node %s has gone", gone)
        self._hosting.forget_node(gone)
        self._forwarding.forget_node(gone)
        self._post.forget(gone)
        for live in filter(absent, self._node.owner.rooms.values()):
            live.excuse()
        self._following.hurry()
        self._node.loop.call_later(1, self._summon_the_absent)

    def _summon_the_absent(self) -> None:
        """The queue may have matched a dead node's players after they had reconnected."""
        for live in self._node.owner.rooms.values():
            room = live.room
            if room.opened.rated and not room.opened.tournament:
                for name in absent(live):
                    for node in (self._node.id, *self._others):
                        self._post.send(node, letters.Summon(room.id, name))

    async def _claim(self) -> None:
        if self._node.available:
            await self._node.owner.claim_orphans()
            self._node.nudge(Topic.ORPHANS)

    async def _beat(self) -> None:
        """Nothing here waits for the database, which may be what has failed."""
        self._post.beat(self._others)
        if self._post.works != self._nats_works:
            self._nats_works = not self._nats_works
            if self._nats_works:
                log.info("NATS answers again")
            else:
                log.error("NATS does not answer, so all games are paused")
        self._forwarding.check()
        self._node.check_availability()

    async def _tidy(self) -> None:
        if self._node.available:
            self._hosting.forget_silent()
            for node in self._others:
                if not self._post.reaches(node):
                    log.error("node %s has the same database, but is not heard over NATS", node)
