"""The dialogs that make a plan: a new room, a challenge, or a place in the queue."""

import csv
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, HorizontalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Select, Static

from ketting.chain import MAPS
from ketting.chain.board import MAX_SEATS, check_seats
from ketting.durations import duration, read_duration
from ketting.errors import InvalidInput
from ketting.protocol import Welcome
from ketting.protocol.challenges import Challenge
from ketting.protocol.groups import GroupSummary
from ketting.puzzles import LANGUAGES, LEVELS, WORD_KINDS
from ketting_client.games import DEFAULT_GAME, GAMES, board_of, games_with_option, title_of
from ketting_client.terminal.session.room_plans import (
    DEFAULT_BOT_LEVEL,
    Challenging,
    Hosting,
    Queueing,
)
from ketting_client.terminal.session.room_session import RoomPlan
from ketting_client.terminal.settings import size_settings
from ketting_client.terminal.tui.dialogs import Dialog
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.wording import sentence

_CLOCK = ("move_ms", "bank_ms", "increment_ms")
_NO_WALLS = _MIXED = ""


def _field(label: str, control: Widget) -> Widget:
    """Label a control, which is shown for the games with the option that its id names."""
    games = games_with_option(control.id or "") or GAMES
    return HorizontalGroup(Label(label), control, classes=" ".join(["field", *games]))


def _select(id_: str, choices: Iterable[tuple[str, Any]], value: Any) -> Select[Any]:
    options = [(literal(label), choice) for label, choice in choices]
    return Select(options, value=value, allow_blank=False, compact=True, id=id_)


def _one_of(id_: str, choices: Iterable[object], value: object) -> Select[Any]:
    return _select(id_, ((str(choice), choice) for choice in choices), value)


def _number(id_: str, value: int) -> Input:
    return Input(str(value), restrict=r"[0-9]{0,2}", compact=True, id=id_)


def _time(id_: str, ms: int) -> Input:
    hint = "such as 90s or 3d" if ms else "none"
    return Input(duration(ms) if ms else "", hint, compact=True, id=id_)


class _Form(Dialog[RoomPlan]):
    AUTO_FOCUS = "#go"
    BINDINGS = [
        Binding("up", "walk(False)", priority=True),
        Binding("down", "walk(True)", priority=True),
    ]
    heading: str
    button: str

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False):
            yield Static(self.heading, classes="question")
            titles = ((title_of(game), game) for game in GAMES)
            yield _field("Game", _select("game", titles, DEFAULT_GAME))
            yield from self.fields()
            yield Static(id="fault")
            with Horizontal(classes="buttons"):
                yield Button(self.button, "primary", id="go", compact=True)
                yield Button("Cancel", action="screen.dismiss(None)", compact=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Let the arrows go from field to field, unless a list of choices is open."""
        return action != "walk" or not any(select.expanded for select in self.query(Select))

    def action_walk(self, down: bool) -> None:
        (self.focus_next if down else self.focus_previous)()

    @abstractmethod
    def fields(self) -> ComposeResult: ...

    @abstractmethod
    def plan(self) -> RoomPlan: ...

    def value(self, id_: str) -> Any:
        control = self.query_one(f"#{id_}")
        assert isinstance(control, Input | Select)
        return control.value

    def times(self, *ids: str) -> dict[str, int]:
        """Read the durations that are filled in. Each needs its unit, as no label names one."""
        typed = {id_: text for id_ in ids if (text := self.value(id_).strip()) not in ("", "0")}
        return {id_: read_duration(text, bare=None) for id_, text in typed.items()}

    @on(Select.Changed)
    def _show_what_applies(self) -> None:
        for field in self.query(".field"):
            field.display = field.has_class(self.value("game"))
        for size in self.query("#size"):
            size.disabled = self.value("map") != _NO_WALLS

    @on(Button.Pressed, "#go")
    @on(Input.Submitted)
    def _submit(self) -> None:
        try:
            self.dismiss(self.plan())
        except InvalidInput as error:
            self.query_one("#fault", Static).update(literal(sentence(error)))


class _GameForm(_Form):
    """A form in which the board and the clock, or the puzzles, are chosen."""

    def game_fields(self) -> ComposeResult:
        maps = [("no walls", _NO_WALLS), *((name, name) for name in MAPS)]
        yield _field("Map", _select("map", maps, _NO_WALLS))
        yield _field("Size", Input("10x10", compact=True, id="size"))
        yield _field("Time a move", _time("move_ms", 60_000))
        yield _field("Bank", _time("bank_ms", 0))
        yield _field("Increment", _time("increment_ms", 0))
        kinds = [("mixed", _MIXED), *((kind, kind) for kind in (*WORD_KINDS, "numbers"))]
        yield _field("Level", _one_of("level", LEVELS, "easy"))
        yield _field("Kind", _select("kind", kinds, _MIXED))
        yield _field("Language", _one_of("language", LANGUAGES, "en"))
        yield _field("Puzzles", _number("rounds", 3))
        yield _field("Time a puzzle", _time("round_ms", 120_000))

    def settings(self, seats: int) -> dict[str, Any]:
        game = self.value("game")
        return (
            self._race_settings(game) if GAMES[game].type.is_race else self._chain_settings(seats)
        )

    def _chain_settings(self, seats: int) -> dict[str, Any]:
        name = self.value("map")
        board = {"map": name} if name else size_settings(self.value("size"))
        check_seats(board_of(board), seats)
        return board | self.times(*_CLOCK)

    def _race_settings(self, game: str) -> dict[str, Any]:
        chosen = (key for key in ("level", "language", "kind") if key in GAMES[game].options)
        settings = {key: self.value(key) for key in chosen if self.value(key) != _MIXED}
        return settings | self.times("round_ms") | {"rounds": int(self.value("rounds") or 0)}


class ChallengeForm(_GameForm):
    heading = "Challenge"
    button = "Send"

    def __init__(self, player: str) -> None:
        super().__init__()
        self._player = '"{}"'.format(player.replace('"', '""')) if {*player} & {*',"'} else player

    def fields(self) -> ComposeResult:
        yield _field("Players", Input(self._player, "Bob, Zoë", compact=True, id="names"))
        yield from self.game_fields()
        yield _field("Rated", _select("rated", [("no", False), ("yes", True)], False))

    def plan(self) -> RoomPlan:
        typed = next(csv.reader([self.value("names")], skipinitialspace=True), [])
        names = [name.strip() for name in typed if name.strip()]
        if not 0 < len(names) < MAX_SEATS:
            raise InvalidInput(f"name 1 to {MAX_SEATS - 1} players, with commas between them")
        settings = self.settings(len(names) + 1)
        return Challenging(Challenge(names, self.value("game"), settings, self.value("rated")))


class RoomForm(_GameForm):
    def __init__(
        self, welcome: Welcome, against_bots: bool, groups: Sequence[GroupSummary] = ()
    ) -> None:
        """Whoever organises `groups` can also open the room for one of them, and then hosts it."""
        super().__init__()
        self._groups = groups
        self._levels, self._against_bots = welcome.house_bots, against_bots
        self.heading = "Play the computer" if against_bots else "Open a room for friends"
        self.button = "Play" if against_bots else "Open"

    def fields(self) -> ComposeResult:
        if self._against_bots:
            yield _field("Opponents", _one_of("bots", range(1, MAX_SEATS), 1))
            yield _field("Strength", _one_of("strength", self._levels, DEFAULT_BOT_LEVEL))
        else:
            yield _field("Seats", _number("seats", 2))
        yield from self.game_fields()
        yield _field("Listed", _select("private", [("yes", False), ("no, private", True)], False))
        if self._groups:
            choices = [("anybody", ""), *((each.title, each.group) for each in self._groups)]
            yield _field("For", _select("group", choices, ""))
            yield _field("Title", Input(compact=True, id="title"))

    @on(Select.Changed, "#game, #group")
    def _seat_a_class(self) -> None:
        if self._groups and self.value("group"):
            self.query_one("#seats", Input).value = str(GAMES[self.value("game")].usual_seats(0))

    def plan(self) -> RoomPlan:
        game, bots = self.value("game"), self.value("bots") if self._against_bots else 0
        seats = bots + 1 if bots else int(self.value("seats") or 0)
        settings = self.settings(seats)
        level = self.value("strength") if bots else DEFAULT_BOT_LEVEL
        private = self.value("private")
        plan = Hosting(game, settings | {"seats": seats}, private, bots=bots, bot_level=level)
        if self._groups:
            plan.title, plan.group = self.value("title"), self.value("group") or None
            plan.play = plan.group is None
        return plan


class QueueForm(_Form):
    heading = "Find a rated match"
    button = "Wait for one"

    def fields(self) -> ComposeResult:
        yield _field("Seats", _one_of("seats", range(2, MAX_SEATS + 1), 2))
        yield _field("Against", _select("bots", [("anybody", True), ("people only", False)], True))

    def plan(self) -> RoomPlan:
        return Queueing(self.value("game"), self.value("seats"), self.value("bots"))
