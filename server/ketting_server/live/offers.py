"""Telling a finished room's players that an offer of a rematch has gone."""

from ketting import protocol as wire
from ketting.protocol.names import house_level
from ketting_server.live.broadcast import Broadcast
from ketting_server.rooms.room import Room


def report_withdrawals(broadcast: Broadcast, rematch: Room, event: wire.Event) -> None:
    opened = rematch.opened
    if opened.rematch_of:
        audience = frozenset(opened.lineup) if opened.lesson else None
        for name in _no_longer_waiting(rematch, event):
            broadcast.notify(wire.RematchWithdrawn(opened.rematch_of, name), audience)


def _no_longer_waiting(rematch: Room, event: wire.Event) -> list[str]:
    if isinstance(event, wire.Left):
        return [event.name]
    is_called_off = isinstance(event, wire.Ended) and not rematch.match
    starts_early = isinstance(event, wire.Started) and not rematch.is_full
    seated = rematch.players if is_called_off or starts_early else ()
    return [player.name for player in seated if not house_level(player.name)]
