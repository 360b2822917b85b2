"""A replay told from start to finish."""

from collections.abc import Iterator
from itertools import pairwise

from ketting.replay import ChainReplay, RaceReplay, Replay
from ketting_client.games import title_of
from ketting_client.terminal.console import columns
from ketting_client.terminal.departures import departures
from ketting_client.terminal.plain import board
from ketting_client.terminal.plain.puzzle_input import input_for
from ketting_client.terminal.plain.race import miss_in_words
from ketting_client.terminal.session import event_text
from ketting_client.terminal.session.replays import moments
from ketting_client.terminal.wording import counted, tagged


def describe(replay: Replay) -> Iterator[str]:
    yield f"A game of {title_of(replay.game)}. It keeps to the rules."
    for seat, player in enumerate(replay.players, 1):
        yield f"Seat {seat}: {tagged(player.name, player.bot)}"
    yield from _turns(replay) if isinstance(replay, ChainReplay) else _rounds(replay)
    if isinstance(replay, RaceReplay) and len(replay.players) == 1:
        score, rounds = replay.scores[0], len(replay.rounds)
        yield from event_text.solo_ending(replay.players[0], replay.result, score, rounds)
    else:
        yield from event_text.ending(replay.players, replay.result)
        yield from departures(replay) if isinstance(replay, ChainReplay) else ()


def _turns(replay: ChainReplay) -> Iterator[str]:
    story = moments(replay)
    for before, after in pairwise(story):
        yield f"Turn {before.game.turn}: {' '.join(after.news)}"
    yield from board.draw(story[-1].game)


def _rounds(replay: RaceReplay) -> Iterator[str]:
    for number, round_ in enumerate(replay.rounds, 1):
        puzzle = input_for(round_.puzzle)
        yield from ["", f"Round {number}", *puzzle.question(), *puzzle.working()]
        if round_.solution is not None:
            yield f"A solution: {puzzle.spelled(round_.solution)}"
        for seat in round_.resigned:
            action = "is removed" if seat in round_.removed else "resigns"
            yield f"{replay.players[seat - 1].name} {action}."
        results = zip(replay.players, round_.misses, round_.points, strict=False)
        yield from columns(
            (player.name, miss_in_words(round_.puzzle, miss), counted(points, "point"))
            for player, miss, points in results
        )
    yield ""
