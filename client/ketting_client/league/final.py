"""Seeing a league's final through, which leaves nobody out without the organiser's word."""

import asyncio
from collections.abc import Awaitable, Callable

from ketting.errors import KettingError
from ketting.protocol import leagues as wire
from ketting_client.connection import Connection
from ketting_client.league import standings
from ketting_client.terminal.console import remark
from ketting_client.terminal.roster_names import RosterNames

Confirm = Callable[[str], Awaitable[bool]]

_WAITS = (
    "the hand-in is closed, and the final waits. Run this again on a machine that can build "
    "those entries, or with --yes to play without them; `ketting league reopen` opens the hand-in"
)


class FinalWatch:
    def __init__(self, connection: Connection, code: str, confirm: Confirm) -> None:
        self._connection, self._code, self._confirm = connection, code, confirm

    async def look(self) -> wire.League:
        """Fetch the league. If only versions that no worker can build hold it up, ask."""
        league = await self._connection.request(wire.GetLeague(self._code), wire.League)
        if league.status == "open":
            built = sum(row.status == "playing" for row in league.rows)
            cause = "it needs two entries that build" if built < 2 else "the league was reopened"
            raise KettingError(f"there is no final, as {cause}. The hand-in is as it was before")
        if league.unbuilt and all(each.stuck for each in league.unbuilt):
            await self._go_on_without(league)
        return league

    async def until_over(self) -> wire.League:
        told = None
        while (league := await self.look()).status != "over":
            news = standings.progress(league) if league.working else standings.NO_WORKER
            if news != told:
                remark(told := news)
            await asyncio.sleep(1)
        return league

    async def _go_on_without(self, league: wire.League) -> None:
        names = await RosterNames.fetch(self._connection, league.group)
        remark(*(_what_it_costs(names.of(each.name), each) for each in league.unbuilt))
        if not await self._confirm("Play the final without those versions?"):
            raise KettingError(_WAITS)
        without = [each.name for each in league.unbuilt]
        await self._connection.request(wire.StartFinal(self._code, without=without))


def _what_it_costs(name: str, unbuilt: wire.Unbuilt) -> str:
    fate = f"play with version {unbuilt.instead}" if unbuilt.instead else "be left out"
    return f"{name} would {fate}, as version {unbuilt.version} is not built: {unbuilt.problem}"
