"""The dialogs that make a plan: a new room, or a place in the queue."""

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
from ketting.errors import InvalidInput
from ketting.protocol import Welcome
from ketting.protocol.groups import GroupSummary
from ketting.puzzles import LANGUAGES, LEVELS, WORD_KINDS
from ketting_client.games import DEFAULT_GAME, GAMES, games_with_option, title_of
from ketting_client.terminal.session.room_plans import DEFAULT_BOT_LEVEL, Hosting, Queueing
from ketting_client.terminal.session.room_session import RoomPlan
from ketting_client.terminal.settings import board_of, size_settings
from ketting_client.terminal.tui.dialogs import Dialog
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.wording import duration, sentence

_CLOCK = ("move_ms", "bank_ms", "increment_ms")
_TIMES_MS = (2_000, 5_000, 10_000, 30_000, 60_000, 120_000, 300_000, 3_600_000, 86_400_000)
_BANKS_MS = (30_000, 60_000, 180_000, 300_000, 600_000, 1_800_000)
_INCREMENTS_MS = (1_000, 2_000, 5_000, 10_000, 30_000)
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


def _time(id_: str, ms: int) -> Select[Any]:
    return _select(id_, ((duration(each), each) for each in _TIMES_MS), ms)


def _time_or_none(id_: str, choices: Iterable[int]) -> Select[Any]:
    return _select(id_, [("none", 0), *((duration(each), each) for each in choices)], 0)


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


class RoomForm(_Form):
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
        maps = [("no walls", _NO_WALLS), *((name, name) for name in MAPS)]
        yield _field("Map", _select("map", maps, _NO_WALLS))
        yield _field("Size", Input("10x10", compact=True, id="size"))
        yield _field("Time a move", _time("move_ms", 60_000))
        yield _field("Bank", _time_or_none("bank_ms", _BANKS_MS))
        yield _field("Increment", _time_or_none("increment_ms", _INCREMENTS_MS))
        kinds = [("mixed", _MIXED), *((kind, kind) for kind in (*WORD_KINDS, "numbers"))]
        yield _field("Puzzles", _one_of("level", LEVELS, "easy"))
        yield _field("Kind", _select("kind", kinds, _MIXED))
        yield _field("Language", _one_of("language", LANGUAGES, "en"))
        yield _field("Rounds", _number("rounds", 3))
        yield _field("Time a round", _time("round_ms", 120_000))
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
        is_race = GAMES[game].type.is_race
        settings = self._race_settings(game) if is_race else self._chain_settings(seats)
        level = self.value("strength") if bots else DEFAULT_BOT_LEVEL
        private = self.value("private")
        plan = Hosting(game, settings | {"seats": seats}, private, bots=bots, bot_level=level)
        if self._groups:
            plan.title, plan.group = self.value("title"), self.value("group") or None
            plan.play = plan.group is None
        return plan

    def _chain_settings(self, seats: int) -> dict[str, Any]:
        name = self.value("map")
        board = {"map": name} if name else size_settings(self.value("size"))
        check_seats(board_of(board), seats)
        return board | {key: ms for key in _CLOCK if (ms := self.value(key))}

    def _race_settings(self, game: str) -> dict[str, Any]:
        chosen = (
            key for key in ("level", "round_ms", "language", "kind") if key in GAMES[game].options
        )
        settings = {key: self.value(key) for key in chosen if self.value(key) != _MIXED}
        return settings | {"rounds": int(self.value("rounds") or 0)}


class QueueForm(_Form):
    heading = "Find a rated match"
    button = "Wait for one"

    def fields(self) -> ComposeResult:
        yield _field("Seats", _one_of("seats", range(2, MAX_SEATS + 1), 2))
        yield _field("Against", _select("bots", [("anybody", True), ("people only", False)], True))

    def plan(self) -> RoomPlan:
        return Queueing(self.value("game"), self.value("seats"), self.value("bots"))
