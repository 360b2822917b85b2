"""The lines that a bot logs about its games."""

from ketting.protocol import Judged, RaceState, Snapshot, Standings
from ketting.scoring import winner
from ketting.text import printable

_NAMED_RIVALS = 8


def line_for(room: Snapshot) -> str:
    """Say what the room's status means for this seat."""
    return printable(f"room {room.room}: {_status(room)}")


def verdict_line(round_: int, judged: Judged) -> str:
    verdict = f"missed by {judged.miss:.3g}" if judged.miss else "solved"
    return printable(f"room {judged.room}, round {round_}: {verdict}")


def output_lines(label: str, output: str) -> list[str]:
    """Label the lines that a player printed, and make them safe for a terminal."""
    return [printable(f"{label} | {line.expandtabs()}") for line in output.splitlines()]


def final_line(standings: Standings, name: str) -> str:
    for row in standings.rows:
        if row.name == name and row.status not in ("withdrawn", "removed"):
            end = f"was {standings.ending.replace('_', ' ')}" if standings.ending else "is over"
            news = f"place {row.place} of {len(standings.rows)}, with {row.points:g} points"
            return printable(f"tournament {standings.tournament} {end}: {news}")
    return printable(f"tournament {standings.tournament}: no longer among the entrants")


def _status(room: Snapshot) -> str:
    if not room.seat:
        return "no longer seated"
    if room.status == "waiting":
        return "seated, waiting for the start"
    if room.result is None:
        rivals = [player.name for seat, player in enumerate(room.players, 1) if seat != room.seat]
        listed = ", ".join(rivals) if len(rivals) <= _NAMED_RIVALS else f"{len(rivals)} others"
        company = f"against {listed}" if rivals else "alone"
        return f"playing {room.game} in seat {room.seat}, {company}"
    places, reason = room.result.places, room.result.reason.replace("_", " ")
    if len(places) < room.seat:
        return f"ended undecided ({reason})"
    if len(places) == 1 and isinstance(room.state, RaceState):
        return f"solved {room.state.scores[0]} of {room.state.round} ({reason})"
    place = places[room.seat - 1]
    verdict = "lost" if place != 1 else "won" if winner(places) else "drew"
    return f"{verdict}, place {place} of {len(places)} ({reason})"
