"""The options that open an event for a group, perhaps with puzzles that it keeps."""

from dataclasses import dataclass, replace
from typing import Annotated

import msgspec
import typer

from ketting import protocol as wire
from ketting.protocol.groups import GetPuzzles
from ketting_client.cli.logins import LoginOptions, login_for, run_signed_in
from ketting_client.cli.options import valued
from ketting_client.cli.room_options import GameOptions, bad_settings_as_usage_error
from ketting_client.terminal.settings import WireSettings

GroupOption = Annotated[str | None, valued("CODE", "Open it for that group alone.", "--group")]


def located(group: str | None, login: LoginOptions) -> tuple[LoginOptions, str | None]:
    """Get the login and the group's code, which may have been given as a link."""
    return login_for(group, login, "group") if group is not None else (login, None)


@dataclass(frozen=True)
class ForGroup:
    group: GroupOption = None
    kept: Annotated[str | None, valued("TITLE", "Puzzles that the group keeps.", "--set")] = None

    def __post_init__(self) -> None:
        if self.kept and not self.group:
            raise typer.BadParameter("name the --group that keeps it", param_hint="--set")

    def located(self, login: LoginOptions) -> tuple[LoginOptions, str | None]:
        return located(self.group, login)

    def game_and_settings(
        self, described: GameOptions, login: LoginOptions, group: str | None
    ) -> tuple[str, WireSettings]:
        if not (self.kept and group):
            return described.chosen_game(), described.settings()
        described.refuse("--set", "table", "tables", "words", "language")
        request = GetPuzzles(group, self.kept)
        with bad_settings_as_usage_error():
            kept = run_signed_in(login, lambda it: it.request(request, wire.Puzzles))
        own: WireSettings = {"words": kept.words}
        if not kept.words:  # of which the server would make fresh puzzles
            described.refuse("a set of puzzles", "rounds", "level", "kind")
            own = {"puzzles": msgspec.to_builtins(kept.puzzles)}
        game = "sums" if not kept.words and own["puzzles"][0]["kind"] == "sums" else "words"
        if described.game not in (None, game):
            raise typer.BadParameter(f"that set is for --game {game}", param_hint="--set")
        described = replace(described, game=game)
        return described.chosen_game(), described.settings() | own
