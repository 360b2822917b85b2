from dataclasses import dataclass
from typing import Annotated

import typer
from typer.testing import CliRunner

from ketting_client.cli.option_sets import given_options, with_option_sets


@dataclass
class Clock:
    move_ms: Annotated[int | None, typer.Option(min=1)] = None
    bank_ms: int | None = None


@dataclass(kw_only=True)
class Room:
    seats: int = 2
    clock: Clock


def invoke(*args):
    @with_option_sets
    def command(*, first: int = 0, room: Room, last: int = 0):
        print(first, given_options(room), last)

    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(command)
    return CliRunner().invoke(app, args)


def test_a_command_gets_its_sets_filled_in():
    assert invoke("--bank-ms", "0", "--last", "7").stdout == "0 {'seats': 2, 'bank_ms': 0} 7\n"


def test_an_option_in_a_group_keeps_its_limits():
    assert invoke("--move-ms", "0").exit_code == 2


def test_help_lists_a_sets_options_in_its_place():
    flags = [word for word in invoke("--help").stdout.split() if word.startswith("--")]
    assert flags == ["--first", "--seats", "--move-ms", "--bank-ms", "--last", "--help"]
