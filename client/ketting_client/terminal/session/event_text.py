"""What happened, in words, for whoever is in the room."""

from collections.abc import Sequence

from ketting import protocol as wire
from ketting.chain import Result
from ketting.games import is_hall
from ketting.protocol import Message, Snapshot
from ketting.protocol.challenges import Challenged
from ketting.replay import Detail, Step
from ketting_client.connection import Disconnected
from ketting_client.terminal.session.misses import Misses, has_last_chance
from ketting_client.terminal.wording import (
    challenge_in_words,
    counted,
    listing,
    ranking,
    verdict,
    why_ended,
)

_ACTIONS = {
    "placed": "plays {x} {y}",
    "pass": "passes",
    "illegal": "loses the turn by playing {x} {y}",
    "timeout": "runs out of time",
    "resigned": "resigns",
}
#: How many names stand for a class that is too large to show.
LEADERS = 10
REMOVED_YOURSELF = "The host has removed you from the lesson."
_REMOVED = "A player is removed."
_FAULTS = {
    "crash": "loses the turn: the program crashed",
    "timeout": "loses the turn: the program took too long",
}


def about(
    message: Message, before: Snapshot | None, room: Snapshot | None, misses: Misses
) -> list[str]:
    match message:
        case Disconnected():
            return ["The connection is lost. Reconnecting…"]
        case wire.Welcome():
            return ["Connected again."]
        case wire.Announcement():
            return announcement(message)
        case Challenged():
            return [challenge_in_words(message.name, message)]
    return _in_room(message, before, room, misses) if before and room else []


def _in_room(message: Message, before: Snapshot, room: Snapshot, misses: Misses) -> list[str]:
    match message:
        case wire.Joined():
            seated = sum(bool(player.name) for player in room.players)
            return [f"{message.name} joins ({seated}/{room.settings['seats']})."]
        case wire.Left():
            gone = _REMOVED if message.kicked else f"{message.name} leaves."
            return [gone] + [f"{room.host} is the host now."] * (room.host not in (before.host, ""))
        case wire.Started():
            return ["The game starts."]
        case wire.Moved():
            step = Step(message.turn, message.seat, message.outcome, message.x, message.y)
            detail, name = Detail(fault=message.fault), room.players[message.seat - 1].name
            warning = [f"One more in a row, and {name} is out."] * has_last_chance(room, step.seat)
            return of_step(step, detail, message.out, room.players, misses) + warning
        case wire.TakenBack():
            return [f"{room.players[message.seat - 1].name} takes a move back."]
        case wire.Readmitted():
            return [f"{message.name} is readmitted."]
        case wire.Resigned(seat=seat) if not room.players[seat - 1].name:
            return [REMOVED_YOURSELF if seat == room.seat else _REMOVED]
        case wire.Resigned():
            step, detail = Step(0, message.seat, "resigned"), Detail(cause=message.cause)
            count = room.settings.get("max_timeouts")
            return of_step(step, detail, message.out, room.players, misses, count)
        case wire.Ended():
            return room_ending(room, Result(message.reason, message.places))
        case wire.Said() | wire.SaidAfter():
            return [f"<{message.name}> {message.text}"] * bool(message.text)
        case wire.ChatSet():
            return [f"The host has switched chat {'on' if message.on else 'off'}."]
        case wire.RematchOffered():
            return [f"{message.name} offers a rematch."]
        case wire.RematchWithdrawn():
            return [f"{message.name} no longer waits for a rematch."]
    return []


def announcement(message: wire.Announcement) -> list[str]:
    lines = [f"The operator says: {message.text}"] * bool(message.text)
    if message.restart_ms is not None:
        minutes = max(1, round(message.restart_ms / 60_000))
        lines.append(f"The server restarts in about {minutes} min. Games go on afterwards.")
    return lines or ["The operator has taken the announcement back."]


def of_step(
    step: Step,
    detail: Detail,
    out: Sequence[int],
    players: Sequence[wire.Player],
    misses: Misses,
    max_timeouts: int | None = None,
) -> list[str]:
    """Word a step, and note it in `misses`."""
    if detail.cause == "timeouts":
        action = f"is {misses.in_words(step.seat, max_timeouts)}, and out of the game"
    elif detail.cause == "removed":
        action = "is removed"
    else:
        action = _FAULTS.get(detail.fault or "") or _ACTIONS.get(step.outcome, "moves")
        action = action.format(x=step.x, y=step.y)
    misses.note(step.seat, detail.fault or step.outcome)
    lines = [f"{players[step.seat - 1].name} {action}."]
    if out := [seat for seat in out if (seat, "resigned") != (step.seat, step.outcome)]:
        names = listing(players[seat - 1].name for seat in out)
        lines.append(f"{names} {'is' if len(out) == 1 else 'are'} out.")
    return lines


def room_ending(room: Snapshot, result: Result) -> list[str]:
    state = room.state
    if len(room.players) == 1 and room.players[0].name and isinstance(state, wire.RaceState):
        return solo_ending(room.players[0], result, state.scores[0], state.round)
    if room.challenge and state is None:
        return [why_ended(result)]
    return ending(room.players, result) + unrated(room)


def unrated(room: Snapshot) -> list[str]:
    """Say for whom a game that was to be rated is not."""
    if not room.unrated:
        return []
    names = listing(room.players[seat - 1].name for seat in room.unrated)
    return [f"{names} made no move, so the game is not rated{' for them' * room.rated}."]


def solo_ending(player: wire.Player, result: Result, score: int, rounds: int) -> list[str]:
    """Word the end of a race alone, which is only a win if every puzzle was solved."""
    closing = verdict([player], result) if score == rounds else why_ended(result)
    solved = f"{player.name} solved {score} of {counted(rounds, 'puzzle')}."
    return [f"Game over. {solved} {closing}".rstrip()]


def ending(players: Sequence[wire.Player], result: Result) -> list[str]:
    places = [f"{place}. {name}" for place, name in ranking(players, result)]
    if is_hall(len(places)):
        places[LEADERS:] = [f"And {len(places) - LEADERS} more."]
    return [f"Game over. {verdict(players, result)}", *(places if len(places) > 2 else [])]
