"""`ketting bot`"""

from typing import Annotated

import typer
from typer import Option

from ketting_client.bots.bot_process import log_to_console, run_until_stopped
from ketting_client.bots.runner import BadCall, run_bot
from ketting_client.cli.groups import with_groups
from ketting_client.cli.logins import LoginOptions, login_for
from ketting_client.cli.options import GameName
from ketting_client.cli.player_options import PLAYER_HELP, Trust, explained
from ketting_client.games import DEFAULT_GAME


@with_groups
def command(
    *,
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=PLAYER_HELP)] = "max",
    room: Annotated[
        list[str] | None,
        Option("--room", metavar="ROOM", help="A room's id or invitation; may be repeated."),
    ] = None,
    tournament: Annotated[
        str | None, Option(metavar="CODE", help="A tournament's code or invitation.")
    ] = None,
    game: Annotated[GameName, Option(help="The game to queue for.")] = DEFAULT_GAME,
    seats: Annotated[
        int, Option(min=1, max=64, metavar="N", help="The number of seats to queue for.")
    ] = 2,
    games: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop queueing after this many games.")
    ] = None,
    concurrency: Annotated[
        int, Option(min=1, metavar="K", help="Queue until this many games run at once.")
    ] = 1,
    think_ms: Annotated[
        int | None, Option(min=1, metavar="MS", help="Time to think, if the clock allows it.")
    ] = None,
    pace_ms: Annotated[
        int, Option(min=0, metavar="MS", help="Take at least this long a move, for spectators.")
    ] = 0,
    trust: Trust = False,
    login: LoginOptions,
) -> None:
    """Run a bot: in the rooms named, in a tournament, or else against whoever queues."""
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
    )
    try:
        with explained(player):
            run_until_stopped(work)
    except BadCall as error:
        raise typer.BadParameter(str(error)) from None
