"""A room without a server around it."""

import json
from random import Random

import msgspec

from ketting import protocol as wire
from ketting.protocol import Player, Refused
from ketting.protocol.codec import to_json
from ketting_server import access
from ketting_server.access import Asker
from ketting_server.rooms import views
from ketting_server.rooms.decisions import decide
from ketting_server.rooms.games import check_settings
from ketting_server.rooms.records import Joined, Opened, Record
from ketting_server.rooms.room import Room
from ketting_server.rooms.thing import room_as_thing

ID = "room"


def plain(message):
    """A message as a client gets it."""
    return json.loads(to_json(message))


class Driver:
    """Keeps a room's log in its stored form, and every event that was shown."""

    def __init__(self, game, settings, host="ann", seed=0, **opened):
        opened = Opened(game, check_settings(game, settings), host, **opened)
        self.stored = [to_json(opened)]
        self.room = Room.replay(ID, self.log)
        self.room.deal = list(self.room.settings.deal(Random(seed)))
        self.events = []

    @property
    def log(self):
        return [msgspec.json.decode(text, type=Record) for text in self.stored]

    def ask(self, name, kind, *fields):
        """The reply, or the code of the refusal."""
        try:
            request = kind(ID, *fields)
            access.check(Asker(name), room_as_thing(self.room.opened, self.room), request)
            record, reply = decide(self.room, Player(name, False), request)
        except Refused as refusal:
            return refusal.code
        self.happen([record] if record else [])
        return plain(reply) if reply else self.snapshot(name)

    def seat(self, *names):
        for name in names:
            assert self.ask(name, wire.Join)["seat"]
        return self

    def opened_with(self, *names):
        """Seat players all at once, as the server does when it opens a room for them."""
        self.happen([Joined(name, False) for name in names])
        return self

    def time_up(self):
        self.happen(self.room.time_up())

    def happen(self, records=()):
        for record in records:
            self._apply(record)
        while record := self.room.follow_up():
            self._apply(record)

    def snapshot(self, name=""):
        return plain(views.snapshot(self.room, name, 0))

    def last(self, type_):
        return next(event for event in reversed(self.events) if event["type"] == type_)

    def _apply(self, record):
        self.stored.append(to_json(record))
        event = self.room.apply(record)
        if self.room.match:
            views.add_state(event, self.room, self.room.match.stage[1])
        self.events.append(plain(event))
