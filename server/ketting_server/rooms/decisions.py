"""What a request does in a room. Deciding changes nothing: it names the record to store."""

from collections.abc import Callable
from itertools import count
from typing import Any

from ketting import protocol as wire
from ketting.games import GAMES, MAX_RACERS, MAX_SEAT_NUMBER
from ketting.protocol import Code, Player, Refused
from ketting.protocol.challenges import Decline
from ketting.protocol.names import house_name, name_key
from ketting.protocol.requests import RoomRequest
from ketting.reasons import Reason
from ketting.text import printable
from ketting_server.rooms import records
from ketting_server.rooms.match import Decision
from ketting_server.rooms.room import Room

MAX_CHAT = 300


class Rewind(RoomRequest):
    """A `take_back` on its way to the room, with what was read from the log. No client sends it."""

    seen_turn: int  # the turn that the log had reached
    record: records.TakenBack


def decide(room: Room, player: Player, request: RoomRequest) -> Decision:
    """Judge a request that the access policy has let through, or raise `Refused`."""
    return _DECIDERS[type(request)](room, player, request)


def chat_text(request: wire.Say) -> str:
    """Tidy a line, and cut it to one character more than a line may have."""
    return printable(" ".join(request.text.split(maxsplit=MAX_CHAT))[: MAX_CHAT + 1])


def unseating(room: Room, name: str, by_choice: bool) -> records.Record | None:
    """What takes a player out of the room or its game; None if they are out already."""
    if room.result or not (seat := room.seat_of(name)):
        return None
    if room.is_open_challenge:
        return _refusal(room, name)
    if room.match is None:
        return records.Left(name, kicked=not by_choice)
    if room.race and room.is_managed and not by_choice:
        return room.race.remove(seat)
    try:
        room.match.decide(seat, wire.Resign(room.id))
    except Refused:
        return None
    return records.Resigned(seat, None if by_choice else "removed")


def group_change(room: Room, name: str, is_removed: bool) -> records.Record | None:
    """What keeps a player out of the room for as long as they are out of its group."""
    if room.result or not (seat := room.seat_of(name)):
        return None
    if not is_removed:
        absence = room.race.absent.get(seat) if room.race else None
        return (
            records.Readmitted(name) if absence and absence.by_group and not room.is_full else None
        )
    if room.race:
        return room.race.remove(seat, by_group=True)
    return unseating(room, name, by_choice=False) if room.match else records.Left(name)


def _play(room: Room, player: Player, request: wire.Move | wire.Answer | wire.Resign) -> Decision:
    if not (seat := room.seat_of(player.name)):
        raise _not_seated()
    if room.match is None or room.result:
        cause = Reason.GAME_OVER() if room.result else "the game has not started"
        raise Refused(Code.NOT_PLAYING, cause)
    return room.match.decide(seat, request)


def _rewind(room: Room, player: Player, request: Rewind) -> Decision:
    if request.seen_turn < room.resumed_turn:  # another has come first
        return None, None
    _check_unfinished(room)
    return request.record, None


def _draft(room: Room, player: Player, request: wire.Draft) -> Decision:
    if not room.seat_of(player.name):
        raise _not_seated()
    if room.race is None or room.result:
        raise Refused(Code.NOT_PLAYING, "only a race that is under way takes a draft")
    return None, wire.Ok(room.id)


def _watch(room: Room, player: Player, request: wire.Watch) -> Decision:
    return None, None


def _join(room: Room, player: Player, request: wire.Join) -> Decision:
    if room.seat_of(player.name):
        return None, None
    _check_free_seat(room, player.name)
    return records.Joined(player.name, player.bot), None


def _add_bot(room: Room, player: Player, request: wire.AddBot) -> Decision:
    names = (house_name(request.level, number) for number in count(1))
    name = next(name for name in names if not room.seat_of(name))
    _check_free_seat(room, name, invited=True)
    return records.Joined(name, bot=True), wire.Ok(room.id)


def _leave(room: Room, player: Player, request: wire.Leave) -> Decision:
    if not (room.seat_of(player.name) or (player.name == room.host and not room.host_left)):
        raise _not_seated()
    _check_waiting(room)
    step = _refusal(room, player.name) if room.opened.challenge else records.Left(player.name)
    return step, wire.Ok(room.id)


def _decline(room: Room, player: Player, request: Decline) -> Decision:
    if not (room.opened.challenge and player.name in room.opened.lineup):
        raise Refused(Code.NOT_SEATED, "this room is no challenge to you")
    if room.match:
        _check_waiting(room)
    return None if room.result else _refusal(room, player.name), wire.Ok(room.id)


def _refusal(challenge: Room, name: str) -> records.Ended:
    return records.Ended("withdrawn" if name == challenge.host else "declined")


def _kick(room: Room, player: Player, request: wire.Kick) -> Decision:
    if not room.is_managed:
        _check_waiting(room)
    if room.opened.tournament:
        raise Refused(Code.NOT_ALLOWED, Reason.SCHEDULE_DECIDES())
    for seated in room.players:
        if name_key(seated.name) == name_key(request.name):
            if seated.name == player.name:
                raise Refused(Code.NOT_ALLOWED, "to give up your own seat, leave")
            if room.race:
                return room.race.remove(room.seat_of(seated.name)), wire.Ok(room.id)
            return records.Left(seated.name, kicked=True), wire.Ok(room.id)
    raise Refused(Code.NOT_SEATED, Reason.NO_SEAT(name=request.name))


def _readmit(room: Room, player: Player, request: wire.Readmit) -> Decision:
    if not room.is_managed:
        _check_waiting(room)
    for name in (*room.kicked, *(each.name for each in room.players)):
        if name_key(name) == name_key(request.name):
            return _readmission(room, name), wire.Ok(room.id)
    return None, wire.Ok(room.id)


def _readmission(room: Room, name: str) -> records.Record | None:
    race, seat = room.race, room.seat_of(name)
    if race and seat in race.absent and room.is_full:
        raise Refused(Code.ROOM_FULL, "every seat is taken")
    is_out = race.is_out(seat) if race and seat else name in room.kicked
    return records.Readmitted(name) if is_out else None


def _start(room: Room, player: Player, request: wire.Start) -> Decision:
    if room.opened.is_rematch and player.name != room.host and room.host in room.online:
        raise Refused(Code.NOT_HOST, "only the room's host can do that")
    _check_waiting(room)
    if room.opened.tournament:
        raise Refused(Code.NOT_ALLOWED, "a tournament's games start by themselves")
    if len(room.players) < (fewest := room.fewest_seats):
        cause = Reason.SEATS_EMPTY(seated=len(room.players), n=fewest)
        raise Refused(Code.TOO_FEW_PLAYERS, cause)
    return records.Started(room.deal), wire.Ok(room.id)


def _say(room: Room, player: Player, request: wire.Say) -> Decision:
    if room.seat_of(player.name) and not room.takes_part(player.name):
        raise Refused(Code.NOT_SEATED, Reason.CHAT_FOR_PLAYERS())
    if not room.chat:
        raise Refused(Code.NOT_ALLOWED, Reason.CHAT_OFF())
    if not 1 <= len(text := chat_text(request)) <= MAX_CHAT:
        raise Refused(Code.BAD_MESSAGE, Reason.CHAT_LENGTH(n=MAX_CHAT))
    return None if room.result else records.Said(player.name, text), wire.Ok(room.id)


def _set_chat(room: Room, player: Player, request: wire.SetChat) -> Decision:
    _check_unfinished(room)
    return None if request.on == room.chat else records.ChatSet(request.on), wire.Ok(room.id)


def _end(room: Room, player: Player, request: wire.EndRoom) -> Decision:
    _check_unfinished(room)
    return records.Ended("stopped"), wire.Ok(room.id)


def _stop(room: Room, player: Player, request: wire.Stop) -> Decision:
    _check_unfinished(room)
    return room.race.stop() if room.race else records.Ended("stopped"), wire.Ok(room.id)


def _pace(room: Room, player: Player, request: wire.EndRound | wire.NextRound) -> Decision:
    if not GAMES[room.opened.game].is_race:
        raise Refused(Code.BAD_MESSAGE, "only a race has rounds")
    if (race := room.race) is None:
        raise Refused(Code.NOT_PLAYING, "the game has not started")
    if room.result:
        return None, wire.Ok(room.id)
    step = race.end_round if isinstance(request, wire.EndRound) else race.next_round
    return step(request.round), wire.Ok(room.id)


def _not_seated() -> Refused:
    return Refused(Code.NOT_SEATED, "you have no seat in this room")


def _check_waiting(room: Room) -> None:
    if room.opened.challenge and room.result and not room.match:
        raise Refused(Code.ROOM_STARTED, Reason.CHALLENGE_OVER())
    if room.status != "waiting":
        cause = Reason.GAME_OVER() if room.result else "the game has started"
        raise Refused(Code.ROOM_STARTED, cause)


def _check_open(room: Room) -> None:
    if not room.takes_latecomers:
        _check_waiting(room)


def _check_unfinished(room: Room) -> None:
    if room.result:
        raise Refused(Code.NOT_PLAYING, Reason.GAME_OVER())


def _check_free_seat(room: Room, name: str, invited: bool = False) -> None:
    _check_open(room)
    if name in room.kicked and not invited:
        raise Refused(Code.NOT_ALLOWED, Reason.KICKED())
    if room.is_full or len(room.players) == (MAX_SEAT_NUMBER if room.is_hall else 2 * MAX_RACERS):
        raise Refused(Code.ROOM_FULL, "every seat is taken")
    if room.opened.lineup and name not in room.opened.lineup:
        raise Refused(Code.ROOM_FULL, Reason.SEATS_KEPT())


_DECIDERS: dict[type[RoomRequest], Callable[[Room, Player, Any], Decision]] = {
    wire.Move: _play,
    wire.Answer: _play,
    wire.Resign: _play,
    Rewind: _rewind,
    wire.Draft: _draft,
    wire.Watch: _watch,
    wire.Join: _join,
    wire.AddBot: _add_bot,
    wire.Leave: _leave,
    Decline: _decline,
    wire.Kick: _kick,
    wire.Readmit: _readmit,
    wire.Start: _start,
    wire.Say: _say,
    wire.SetChat: _set_chat,
    wire.EndRoom: _end,
    wire.Stop: _stop,
    wire.EndRound: _pace,
    wire.NextRound: _pace,
}
