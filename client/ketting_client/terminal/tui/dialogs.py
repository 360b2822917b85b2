"""Small questions that come up over a screen. Escape answers each with None."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.tui.page import Layer

T = TypeVar("T")


class Dialog(Layer[T | None], ModalScreen[T | None]):
    BINDINGS = [Binding("escape", "dismiss(None)", "Cancel")]


class Choose(Dialog[T], Generic[T]):
    def __init__(self, question: str, choices: Mapping[str, T], first: int = 0) -> None:
        super().__init__()
        self._question, self._choices, self._first = question, choices, first

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(literal(self._question), classes="question")
            yield OptionList(*map(literal, self._choices), compact=True)

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = self._first

    @on(OptionList.OptionSelected)
    def _answer(self, event: OptionList.OptionSelected) -> None:
        self.dismiss([*self._choices.values()][event.option_index])


def confirmation(question: str, deed: str) -> Choose[bool]:
    """Ask whether to go ahead. The safe answer is first, so one Enter too many does no harm."""
    return Choose(question, {"Go back": False, deed: True})


class Ask(Dialog[str]):
    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(literal(self._question), classes="question")
            yield Input(compact=True)

    @on(Input.Submitted)
    def _answer(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)


class Tell(Dialog[None]):
    BINDINGS = [Binding("enter,space,question_mark", "dismiss(None)")]

    def __init__(self, heading: str, *lines: str) -> None:
        super().__init__()
        self._heading, self._lines = heading, lines

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog wide"):
            yield Static(literal(self._heading), classes="question")
            yield Static(literal(*self._lines))
            yield Static("Enter closes this.", classes="hint")

    def on_click(self) -> None:
        self.dismiss(None)
