"""The list of players beside the board."""

from collections.abc import Collection, Sequence

from rich.table import Column, Table
from rich.text import Text

from ketting.chain import Game, Result
from ketting.protocol import Player
from ketting_client.terminal.session.chain_moves import holdings
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.tui.tiles import SEAT_COLOURS
from ketting_client.terminal.wording import clock

_PLACES = {1: "1st", 2: "2nd", 3: "3rd"}


def seat_table(
    players: Sequence[Player],
    game: Game | None,
    result: Result | None = None,
    own_seat: int = 0,
    away: Collection[str] = (),
    seats: int = 0,
    bank_seconds: Sequence[float] = (),
) -> Table:
    """Tabulate who sits where, and with what. Up to `seats`, the free ones are listed too."""
    table = Table(
        Column(no_wrap=True, width=2),
        Column(no_wrap=True, ratio=1),
        Column("place" if result and result.places else "cells pts", no_wrap=True, justify="right"),
        box=None,
        expand=True,
        padding=(0, 0, 0, 1),
        pad_edge=False,
        show_header=game is not None,
        header_style="dim not bold",
    )
    if bank_seconds:
        table.add_column("bank", no_wrap=True, justify="right")
    for seat, player in enumerate(players, 1):
        to_move = game is not None and game.next == seat and not result
        is_out = game is not None and seat not in game.alive
        style = SEAT_COLOURS[seat - 1] + " bold" * to_move + " dim" * is_out
        note = "you" if seat == own_seat else "bot" * player.bot
        if result and result.places:
            place = result.places[seat - 1]
            note = _PLACES.get(place, f"{place}th")
        elif is_out:
            note = "out"
        elif game:
            note = "{:>3} {:>3}".format(*holdings(game.owners, game.points, seat))
        name = literal(player.name, style=style)
        if seat == own_seat:
            name.stylize("underline")
        is_missed = player.name in away and not (is_out or result)
        number = Text(f"{'▶' if to_move else ' '}{seat}", style)
        bank = map(clock, bank_seconds[seat - 1 : seat])
        table.add_row(number, _marked_away(name) if is_missed else name, note, *bank)
    for seat in range(len(players) + 1, seats + 1):
        table.add_row(f" {seat}", "free", "", style="dim")
    return table


def _marked_away(name: Text) -> Table:
    """Mark a name as away. A long name gives way to the mark."""
    line = Table.grid(Column(no_wrap=True, ratio=1), Column(style="dim"), expand=True)
    line.add_row(name, " away")
    return line
