"""This node as a gateway: its connections in rooms that other nodes run."""

import asyncio
import itertools
from collections.abc import Container
from time import monotonic
from typing import cast

from msgspec import Struct

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.codec import decode_message
from ketting.protocol.requests import RoomRequest
from ketting_server.availability import Availability
from ketting_server.cluster.bus import Bus
from ketting_server.cluster.messages import (
    CheckTimeout,
    ConfirmTimeout,
    Forward,
    Forwarded,
    ForwardedReply,
    Interrupted,
    Presence,
)
from ketting_server.sessions.call import Call, OpenCalls, unavailable
from ketting_server.sessions.session import Session
from ketting_server.sessions.subscriptions import Subscriptions
from ketting_server.store import rooms
from ketting_server.store.store import Store
from ketting_server.tasks import spawn

_ANSWER_SECONDS = 3.0
_OVERDUE_SECONDS = 0.25
_IN_TRANSIT_SECONDS = 0.1
_ROOMS_PER_QUERY = 2_000
_BUSY_REQUESTS = 8


class _Asked(Struct, gc=False):
    call: Call
    room: str
    owner: str
    at: float
    done: asyncio.Future[None]


class Forwarding:
    def __init__(
        self,
        bus: Bus,
        store: Store,
        availability: Availability,
        subscriptions: Subscriptions,
        open_calls: OpenCalls,
        own_rooms: Container[str],
    ) -> None:
        self._bus = bus
        self._store = store
        self._availability = availability
        self._subscriptions = subscriptions
        self._open_calls = open_calls
        self._own_rooms = own_rooms
        self.owners: dict[str, str] = {}
        #: The nodes that have yet to be told that requests for them went astray.
        self.interrupted: set[str] = set()
        self._loop = asyncio.get_running_loop()
        self._ids = itertools.count()
        self._asked: dict[int, _Asked] = {}

    def forward(self, owner: str, call: Call, request: RoomRequest) -> asyncio.Future[None]:
        if owner in self._bus.silent:
            raise self._no_answer(request.room, owner)
        id_ = next(self._ids)
        done: asyncio.Future[None] = self._loop.create_future()
        self._asked[id_] = _Asked(call, request.room, owner, self._loop.time(), done)
        send = self._bus.send if len(self._asked) < _BUSY_REQUESTS else self._bus.send_soon
        send(
            owner,
            Forward(id_, call.player, cast(Forwarded, request), call.round_trip_ms, call.address),
        )
        return done

    def take_reply(self, sender: str, message: ForwardedReply) -> None:
        if (asked := self._asked.get(message.id)) is None:
            return
        call, room = asked.call, asked.room
        reply = wire.Ok(room) if message.reply is None else decode_message(message.reply)
        assert isinstance(reply, wire.Reply)
        sent = self._subscriptions.sent_to(call.session, room)
        if isinstance(reply, wire.Snapshot) and reply.seq < sent:
            # Events from the log have overtaken it, and they must not be shown twice.
            again = Forward(
                message.id, call.player, wire.Watch(room), call.round_trip_ms, call.address
            )
            self._bus.send(sender, again)
            return
        del self._asked[message.id]
        if message.seconds:
            call.book(message.seconds)
        if isinstance(reply, wire.Error):
            if reply.code == Code.UNAVAILABLE:
                self.owners.pop(room, None)
            call.refuse(Refused.of(reply))
        else:
            self.owners[room] = sender
            if call.leaves:  # after the `left` event, which is next in the bundle
                self._loop.call_soon(call.reply, reply)
            else:
                call.reply(reply)
        asked.done.set_result(None)

    def answer_timeout_check(self, sender: str, check: CheckTimeout) -> None:
        """Confirm that the players here had a fair turn. Without that, the clock restarts."""
        if self._subscriptions.is_behind(check.room, check.seq):
            self._subscriptions.catch_up(check.room, check.seq)
        elif waiting := {call.session for call in self._open_calls if call.room == check.room}:
            spawn(self._confirm_unless_stuck(sender, check, waiting))
        else:
            self._confirm(sender, check)

    def give_up_overdue(self) -> None:
        too_old = monotonic() - _ANSWER_SECONDS
        for id_, asked in list(self._asked.items()):
            if asked.at < too_old or asked.owner in self._bus.silent:
                self._give_up(id_)
        self.report_interruption()

    def report_interruption(self) -> None:
        while self.interrupted:
            self._bus.send(self.interrupted.pop(), Interrupted())

    def forget_node(self, gone: str) -> None:
        for id_ in [id_ for id_, asked in self._asked.items() if asked.owner == gone]:
            self._give_up(id_)
        self.owners = {room: owner for room, owner in self.owners.items() if owner != gone}
        self.interrupted.discard(gone)

    def report_presence(self, room: str) -> None:
        if owner := self.owners.get(room):
            names = self._subscriptions.names(room)
            here = None if names is None else frozenset(names)
            self._bus.send(owner, Presence(room, here, len(self._subscriptions.sessions(room))))

    async def catch_up_from_log(self) -> None:
        """Find the rooms' owners, and the events that never arrived, also the very last one."""
        remote = [room for room in self._subscriptions.unfinished() if room not in self._own_rooms]
        for room in self.owners.keys() - remote:
            del self.owners[room]
        for start in range(0, len(remote), _ROOMS_PER_QUERY):
            found = await self._store.reader.read(
                rooms.whereabouts, remote[start : start + _ROOMS_PER_QUERY]
            )
            for room, owner, *_ in found:
                if owner and owner != self._store.journal.node:
                    self.owners[room] = owner
                    self.report_presence(room)
                else:
                    self.owners.pop(room, None)
            await asyncio.sleep(_IN_TRANSIT_SECONDS)
            for each in found:
                self._subscriptions.catch_up(each.id, each.seq)

    async def _confirm_unless_stuck(
        self, sender: str, check: CheckTimeout, waiting: set[Session]
    ) -> None:
        """Confirm a timeout, unless a move may be lost or be held up by a failed node."""
        called = monotonic()
        await self._store.journal.stored()
        await asyncio.sleep(_OVERDUE_SECONDS)
        if not any(
            asked.at <= called and asked.call.session in waiting for asked in self._asked.values()
        ):
            self._confirm(sender, check)

    def _confirm(self, sender: str, check: CheckTimeout) -> None:
        if self._availability.holds() and sender not in self.interrupted:
            self._bus.send(sender, ConfirmTimeout(check.id))

    def _give_up(self, id_: int) -> None:
        asked = self._asked.pop(id_)
        asked.call.refuse(self._no_answer(asked.room, asked.owner))
        asked.done.set_result(None)

    def _no_answer(self, room: str, owner: str) -> Refused:
        self.owners.pop(room, None)
        self.interrupted.add(owner)
        return unavailable("the node that runs this room does not answer")
