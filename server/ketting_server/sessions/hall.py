"""The connections in a race of more than 64 seats, where most hear only of its rounds.

Those who lead it, and its projector, *follow* it: they get every event. Anybody else gets a
*recap* before the next event that concerns them, so that their `seq` has no gap. That is a
snapshot, which clients take in at any time. If one is lost between nodes, they see a gap after all,
and `watch` again.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from ketting import protocol as wire
from ketting.protocol.codec import to_msgpack
from ketting_server.net.frames import Outgoing, Template
from ketting_server.sessions.session import Session

_ABOUT_ONE_PLAYER = frozenset({"joined", "left", "progress", "resigned"})
_NOTICES_FOR_FOLLOWERS = frozenset({"online", "rematch_withdrawn"})


class Own(NamedTuple):
    """What a snapshot has for one player alone."""

    seat: int = 0
    attempts_left: int | None = None
    best: Any = None


class Recap(NamedTuple):
    """A room just before an event, for those whom that event concerns."""

    room: str
    seq: int
    snapshot: bytes
    own: dict[str, Own]  # by name
    is_for_all: bool  # so also for those without a seat


class _Head(msgspec.Struct, gc=False):
    type: str
    room: str
    seq: int = 0
    name: str = ""
    text: str = ""
    host: str | None = None
    kicked: bool = False
    cause: str | None = None

    @property
    def is_about_one_player(self) -> bool:
        """A removal is not: it hides their name and their chat from everybody."""
        return self.type in _ABOUT_ONE_PLAYER and not (self.kicked or self.cause)


_head_of = msgspec.msgpack.Decoder(_Head).decode


class Hall:
    """Is one subscriber of its room, and passes on each event to those who are to hear of it."""

    def __init__(self) -> None:
        self.sent: dict[Session, int] = {}
        self._followers: set[Session] = set()
        self._concerned: set[Session] = set()  # by the next event
        self._latest = 0

    def add(self, session: Session, seq: int, follows: bool) -> None:
        self.sent[session] = seq
        (self._followers.add if follows else self._followers.discard)(session)

    def remove(self, session: Session) -> None:
        del self.sent[session]
        self._followers.discard(session)
        self._concerned.discard(session)

    def recap(self, recap: Recap) -> None:
        fields, owns = msgspec.msgpack.decode(recap.snapshot), recap.own
        if recap.is_for_all:  # but a player's part may have been lost between nodes
            seated = {player["name"] for player in fields["players"]}
            owns = {
                it.player.name: Own() for it in self.sent if it.player.name not in seated
            } | owns
        concerned = [it for it in self.sent if it.player.name in owns]
        self._concerned.update(concerned)
        if behind := [each for each in concerned if self.sent[each] < recap.seq]:
            snapshot = Template({key: it for key, it in fields.items() if key not in Own._fields})
            for session in behind:
                self.sent[session] = recap.seq
                session.send_encoded(snapshot.filled(owns[session.player.name]._asdict()))

    def send_encoded(self, event: Outgoing) -> None:
        head, sent = _head_of(event.packed), self.sent
        hearers: Iterable[Session] = sent
        if head.type == "left":  # and somebody else may be the host now
            self._followers.update(it for it in sent if it.player.name == head.host)
        if head.is_about_one_player:
            hearers = self._followers | self._concerned
        elif head.type == "said":
            hearers = self._pass_on_line(head)
        for session in hearers:
            if sent[session] < head.seq:
                sent[session] = head.seq
                session.send_encoded(event)
        self._concerned, self._latest = set(), max(self._latest, head.seq)

    def hearers(self, notice: Outgoing) -> Iterable[Session]:
        is_for_followers = _head_of(notice.packed).type in _NOTICES_FOR_FOLLOWERS
        return self._followers if is_for_followers else self.sent

    def _pass_on_line(self, said: _Head) -> list[Session]:
        """Give chat as a notice to those who are behind, and return the others.

        With a recap before each line, a chatty class would fill its network.
        """
        notice = Outgoing(to_msgpack(wire.SaidAfter(said.room, said.name, said.text)))
        for session, seq in self.sent.items():
            if seq < said.seq - 1 and said.seq > self._latest:
                session.send_encoded(notice)
        return [session for session, seq in self.sent.items() if seq == said.seq - 1]
