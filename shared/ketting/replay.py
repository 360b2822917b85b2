"""A finished game as a small JSON file, which is checked against the rules when it is read."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap, zip_longest
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from ketting import protocol as wire
from ketting.chain import PASS, Board, Cell, Game, NotPlaying, Result
from ketting.chain.drawing import outline
from ketting.chain.position import Start
from ketting.errors import InvalidInput, located
from ketting.games import CHAIN, GAMES, MAX_SEAT_NUMBER, Miss
from ketting.protocol.codec import MAX_INTEGER, explain
from ketting.puzzles import KINDS_BY_GAME, MAX_ROUNDS, Puzzle, SortedPuzzle
from ketting.scoring import places_by, race_places, solving_points
from ketting.text import decode_text, quoted

__all__ = ["ChainReplay", "Detail", "RaceReplay", "Replay", "Step", "from_room", "read", "write"]

FORMAT = "ketting-replay"
VERSION = 1
MAX_FILE_BYTES = 8 * 2**20

_REASONS_IN_THE_RULES = ("last_standing", "nobody_left", "stalled")
_OPTIONAL = ("forfeits", "took_ms", "faults")

_Milliseconds = Annotated[int, msgspec.Meta(ge=0, le=MAX_INTEGER)]


class Resignation(Struct, frozen=True, omit_defaults=True):
    resign: int
    cause: str | None = None


Entry = Cell | Literal["timeout"] | Resignation


class Step(NamedTuple):
    """What a seat did. The outcome is `placed`, `pass`, `illegal`, `timeout` or `resigned`."""

    turn: int
    seat: int
    outcome: str
    x: int = 0
    y: int = 0


class Detail(NamedTuple):
    """What a replay may also know of a step, as the events `moved` and `resigned` have it."""

    took_ms: int | None = None
    fault: str | None = None
    cause: str | None = None


class _Replay(Struct, kw_only=True):
    game: str
    players: tuple[wire.Player, ...]
    settings: dict[str, Any] = {}
    result: Result
    forfeits: list[int] = []  # the seats that a referee gave no points, whatever their places


class ChainReplay(_Replay, kw_only=True):
    game: str = CHAIN.name
    board: tuple[str, ...]
    steps: list[Entry]
    took_ms: list[_Milliseconds | None] = []  # by step, or empty
    faults: list[str | None] = []  # by step, or empty

    def details(self) -> list[Detail]:
        """One for each step."""
        causes = (getattr(entry, "cause", None) for entry in self.steps)
        return list(starmap(Detail, zip_longest(self.took_ms, self.faults, causes)))

    def positions(self) -> Iterator[tuple[Step | None, Game]]:
        """Each position with the step that led to it, which is None for the first."""
        game = self._first_position()
        yield None, game
        for number, entry in enumerate(self.steps, 1):
            try:
                step, game = take_step(game, entry)
            except NotPlaying as error:
                raise InvalidInput(f"step {number}: {error}") from None
            yield step, game

    def turns(self) -> Iterator[tuple[Game, Cell]]:
        """Each turn's position and what was played there. A timeout counts as a pass."""
        for (_, game), (step, _) in pairwise(self.positions()):
            if step and step.outcome != "resigned":
                yield game, (step.x, step.y)

    def _first_position(self) -> Game:
        board, seats = Board.from_rows(self.board), len(self.players)
        if (setting := self.settings.get("position")) is None:
            return Game(board, seats)
        try:
            game = Game.from_state(msgspec.convert(setting, Start).to_state(seats), seats)
        except msgspec.ValidationError as error:
            raise InvalidInput(f"position: {explain(error)}") from None
        if game.board != board:
            raise InvalidInput("its position is on another board")
        return game

    def _check(self) -> None:
        for name, values in ("took_ms", self.took_ms), ("faults", self.faults):
            if len(values) not in (0, len(self.steps)):
                raise InvalidInput(f"`{name}` does not have one entry for each step")
        by_the_rules = None
        for _, game in self.positions():
            by_the_rules = game.result
        if by_the_rules is None and self.result.reason in _REASONS_IN_THE_RULES:
            raise InvalidInput("the steps stop before the game is over")
        if by_the_rules not in (None, self.result):
            raise InvalidInput("the result is not the one that the steps lead to")


class RaceRound(Struct):
    """`attempts` has [seat, miss] in order. A round that was cut short has no points.

    `misses` and `points` leave out the seats that were taken later.
    """

    puzzle: Puzzle
    attempts: list[tuple[int, Miss]] = []
    resigned: list[int] = []
    misses: list[Miss] = []
    points: list[int] = []
    solution: Any = None
    removed: list[int] = []  # those of `resigned` that did not choose to
    absent: list[int] = []  # seats that counted for nobody's points, having been removed


class RaceReplay(_Replay, kw_only=True):
    rounds: list[RaceRound]

    @property
    def scores(self) -> list[int]:
        """Each seat's points over all rounds."""
        nothing_yet = [0] * len(self.players)
        by_round = (round_.points for round_ in self.rounds)
        return list(map(sum, zip_longest(nothing_yet, *by_round, fillvalue=0)))

    def _check(self) -> None:
        if len(self.players) > MAX_SEAT_NUMBER or len(self.rounds) > MAX_ROUNDS:
            raise InvalidInput(
                f"a race has at most {MAX_SEAT_NUMBER} seats and {MAX_ROUNDS} rounds"
            )
        for number, round_ in enumerate(self.rounds, 1):
            with located(round=number):
                _check_round(round_, self)
        resigned = list(dict.fromkeys(seat for round_ in self.rounds for seat in round_.resigned))
        # Release 1.0 placed those who resigned by their scores.
        by_score = places_by([(seat in resigned, -won) for seat, won in enumerate(self.scores, 1)])
        possible = race_places(self.scores, resigned), by_score
        if self.result.reason == "finished" and self.result.places not in possible:
            raise InvalidInput("the places do not follow from the scores")


Replay = ChainReplay | RaceReplay

_KINDS: dict[str, type[Replay]] = {
    CHAIN.name: ChainReplay,
    **{name: RaceReplay for name, game in GAMES.items() if game.is_race},
}


class _Header(Struct):
    format: Any = None
    version: Any = None
    game: Any = None


def from_room(room: wire.Snapshot, history: Iterable[wire.Event]) -> Replay:
    """The replay of a finished room. A challenge room's history has to come with its states."""
    if room.result is None:
        raise InvalidInput(f"room {quoted(room.room)} is not over yet")
    if room.state is None:
        raise InvalidInput(f"room {quoted(room.room)} ended before its game began")
    settings = {key: value for key, value in room.settings.items() if key != "board"}
    common: dict[str, Any] = {"players": room.players, "settings": settings, "result": room.result}
    if isinstance(room.state, wire.ChainState):
        board = tuple(outline(room.state.owners))
        events = final_line(history)
        return ChainReplay(
            board=board,
            steps=list(map(_entry, events)),
            took_ms=_by_step(events, "took_ms"),
            faults=_by_step(events, "fault"),
            **common,
        )
    return RaceReplay(game=room.game, rounds=_rounds(history), **common)


def final_line(history: Iterable[wire.Event]) -> list[wire.Moved | wire.Resigned]:
    """The steps in a history of chain reaction that were not taken back."""
    line: list[wire.Moved | wire.Resigned] = []
    for event in history:
        if isinstance(event, wire.Moved | wire.Resigned):
            line.append(event)
        elif isinstance(event, wire.TakenBack):
            while line and getattr(line.pop(), "turn", None) != event.turn:
                pass
    return line


def write(replay: Replay) -> bytes:
    """The file's content."""
    fields = {"format": FORMAT, "version": VERSION, **msgspec.structs.asdict(replay)}
    fields = {key: value for key, value in fields.items() if value or key not in _OPTIONAL}
    return msgspec.json.encode(fields) + b"\n"


def read(data: bytes | str) -> Replay:
    """The replay in a file's content. Raises `InvalidInput` unless it keeps to the rules."""
    if len(data) > MAX_FILE_BYTES:
        raise InvalidInput(f"a replay takes at most {MAX_FILE_BYTES // 2**20} MiB")
    text = decode_text(data)
    try:
        replay: Replay = msgspec.json.decode(text, type=_kind(text))
    except msgspec.ValidationError as error:
        raise InvalidInput(f"the replay is damaged: {explain(error)}") from None
    try:
        if len(replay.result.places) not in (0, len(replay.players)):
            raise InvalidInput("the result does not have one place for each player")
        replay._check()
    except InvalidInput as error:
        raise InvalidInput(f"the replay breaks the rules: {error}") from None
    return replay


def take_step(game: Game, entry: Entry) -> tuple[Step, Game]:
    """What an entry of `steps` amounts to, and the game after it."""
    if isinstance(entry, Resignation):
        return Step(game.turn, entry.resign, "resigned"), game.resign(entry.resign)
    if isinstance(entry, str):
        return Step(game.turn, game.next, "timeout"), game.play(*PASS)
    return Step(game.turn, game.next, game.outcome(*entry), *entry), game.play(*entry)


def _kind(text: str) -> type[Replay]:
    try:
        header = msgspec.json.decode(text, type=_Header)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        if FORMAT in text:
            raise InvalidInput(f"the replay is damaged: {error}") from None
        header = _Header()
    if header.format != FORMAT:
        raise InvalidInput(f'not a replay, which is a JSON file with "format": "{FORMAT}"')
    if type(header.version) is not int or header.version < 1:
        raise InvalidInput("the replay is damaged: its version is not a whole number from 1")
    if header.version > VERSION:
        raise InvalidInput(
            f"the replay has version {header.version}, and this Ketting reads up to {VERSION}: "
            "install a newer one"
        )
    if not isinstance(header.game, str) or header.game not in _KINDS:
        raise InvalidInput(f"the replay is damaged: its game is none of {', '.join(_KINDS)}")
    return _KINDS[header.game]


def _entry(event: wire.Moved | wire.Resigned) -> Entry:
    if isinstance(event, wire.Resigned):
        return Resignation(event.seat, event.cause)
    return "timeout" if event.outcome == "timeout" else (event.x, event.y)


def _by_step(events: Iterable[wire.Event], field: str) -> list[Any]:
    values = [getattr(event, field, None) for event in events]
    return values if any(value is not None for value in values) else []


def _rounds(history: Iterable[wire.Event]) -> list[RaceRound]:
    rounds: list[RaceRound] = []
    for event in history:
        match event:
            case wire.Started() | wire.Round():
                if not isinstance(event.state, wire.RaceState):
                    raise InvalidInput("a challenge's replay needs the history with its states")
                rounds.append(RaceRound(event.state.puzzle))
            case wire.Progress():
                rounds[-1].attempts.append((event.seat, event.miss))
            case wire.Resigned():
                rounds[-1].resigned.append(event.seat)
                if event.cause == "removed":
                    rounds[-1].removed.append(event.seat)
            case wire.Readmitted() if event.state:
                for each in rounds:
                    each.resigned = [it for it in each.resigned if it in event.state.resigned]
                    each.removed = [it for it in each.removed if it in event.state.resigned]
            case wire.Scored():
                last = rounds[-1]
                last.absent = event.state.absent if event.state else []
                last.misses, last.points, last.solution = event.misses, event.points, event.solution
    return rounds


def _check_round(round_: RaceRound, race: RaceReplay) -> None:
    puzzle, game, seats = round_.puzzle, race.game, len(race.players)
    if type(puzzle) not in KINDS_BY_GAME[game].values():
        raise InvalidInput(f"the puzzle does not belong in a game of {game}")
    puzzle.check()
    if round_.solution is not None and puzzle.miss(round_.solution):
        raise InvalidInput("the solution does not solve the puzzle")
    for seat in (*(seat for seat, _ in round_.attempts), *round_.resigned, *round_.removed):
        if not 1 <= seat <= seats:
            raise InvalidInput(f"there is no seat {seat}")
    if round_.points or round_.misses:
        fewest = 1 if race.settings.get("late_join") else seats
        if not fewest <= len(round_.points) == len(round_.misses) <= seats:
            raise InvalidInput("the misses and the points are not one for each player")
        misses = [None if at in round_.absent else it for at, it in enumerate(round_.misses, 1)]
        if race.settings.get("scoring") != "solved":
            _check_points(round_)
        elif round_.points != solving_points(misses):
            raise InvalidInput("the points are not one for each player who solved it")


def _check_points(round_: RaceRound) -> None:
    """Refuse points that the misses don't give. Equal ones, in hidden order, rank either way."""
    last = (None, 1) if isinstance(round_.puzzle, SortedPuzzle) else (None,)
    present = {at: it for at, it in enumerate(round_.misses, 1) if at not in round_.absent}
    ranks = {seat: math.inf if it is None or it in last else it for seat, it in present.items()}
    for seat, points in enumerate(round_.points, 1):
        rank, others = ranks.get(seat, math.inf), list(ranks.values())
        worse, level = sum(other > rank for other in others), max(others.count(rank), 1)
        if not worse <= points - (rank == 0) < worse + level:
            raise InvalidInput(f"the points of seat {seat} do not follow from the misses")
