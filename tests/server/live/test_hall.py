"""What a hall's connections are sent when messages between nodes are lost."""

import msgpack

from ketting import protocol as wire
from ketting.protocol.codec import to_msgpack
from ketting_server.net.frames import Outgoing
from ketting_server.sessions.hall import Hall, Own, Recap

PLAYERS = (wire.Player("Ann", False), wire.Player("Bob", False))


class Listener:
    def __init__(self, hall, name):
        self.player, self.seen = wire.Player(name, False), []
        hall.add(self, 1, follows=False)

    def send_encoded(self, message):
        self.seen.append(msgpack.unpackb(message.packed))


def publish(hall, event):
    hall.send_encoded(Outgoing(to_msgpack(event)))


def test_a_player_whose_part_of_a_recap_is_lost_is_not_told_that_they_have_no_seat():
    hall = Hall()
    ann, bob, onlooker = (Listener(hall, name) for name in ("Ann", "Bob", "Cas"))
    snapshot = to_msgpack({"type": "snapshot", "seq": 5, "players": PLAYERS})
    hall.recap(Recap("r", 5, snapshot, {"Bob": Own(2)}, is_for_all=True))
    publish(hall, wire.Round("r", 6, 2))
    assert [it["type"] for it in ann.seen] == ["round"]  # a gap, at which a client asks again
    assert [it.seen[0]["seat"] for it in (bob, onlooker)] == [2, 0]


def test_a_removal_and_a_new_host_are_heard_of_without_a_recap_too():
    hall = Hall()
    ann, bob = Listener(hall, "Ann"), Listener(hall, "Bob")
    publish(hall, wire.Left("r", 2, "Dan", PLAYERS, "Host", False, False))
    publish(hall, wire.Left("r", 3, "Cas", PLAYERS, "Host", True, False))
    publish(hall, wire.Left("r", 4, "Host", PLAYERS, "Ann", False, False))
    publish(hall, wire.Resigned("r", 5, 3, (3,)))
    publish(hall, wire.Resigned("r", 6, 4, (4,), cause="removed"))
    assert [it["seq"] for it in ann.seen] == [3, 4, 5, 6]
    assert [it["seq"] for it in bob.seen] == [3, 6]
