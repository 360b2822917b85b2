"""`ketting bot`"""

from typing import Annotated

import typer
from typer import Option

from ketting_client.bots.bot_process import log_to_console, run_until_stopped
from ketting_client.bots.runner import BadCall, run_bot
from ketting_client.cli.duration_option import millis
from ketting_client.cli.logins import LoginOptions, login_for
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import GameName, number, switch, valued
from ketting_client.cli.player_options import PLAYER_HELP, Trust, explained
from ketting_client.games import DEFAULT_GAME


@with_option_sets
def command(
    *,
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=PLAYER_HELP)] = "max",
    room: Annotated[
        list[str] | None, valued("ROOM", "A room's id or invitation; may be repeated.", "--room")
    ] = None,
    tournament: Annotated[str | None, valued("CODE", "A tournament's code or invitation.")] = None,
    accept: Annotated[bool, switch("--accept", "Be available, and play challenges.")] = False,
    game: Annotated[GameName, Option(help="The game to queue for.")] = DEFAULT_GAME,
    seats: Annotated[int, number("The number of seats to queue for.", max=64)] = 2,
    games: Annotated[int | None, number("Take no more than this many games.")] = None,
    concurrency: Annotated[int, valued("K", "Play this many quick games at once.", min=1)] = 1,
    think_ms: Annotated[int | None, millis("Time to think, if the clock allows it.")] = None,
    pace_ms: Annotated[int, millis("Take at least this long a move, for spectators.", min=0)] = 0,
    trust: Trust = False,
    login: LoginOptions,
) -> None:
    """Run a bot: in the rooms named, in a tournament, on challenge, or from the queue."""
    log_to_console()
    server = login.server
    if invitation := tournament or next((each for each in room or () if "?" in each), None):
        login, _ = login_for(invitation, login, "tournament" if tournament else "room")
    work = run_bot(
        player,
        server=server,
        name=login.name,
        token=login.token,
        password=login.password,
        rooms=room or (),
        tournament=tournament,
        game=game,
        seats=seats,
        games=games,
        concurrency=concurrency,
        think_ms=think_ms,
        pace_ms=pace_ms,
        trust=trust,
        accept=accept,
    )
    try:
        with explained(player):
            run_until_stopped(work)
    except BadCall as error:
        raise typer.BadParameter(str(error)) from None
