"""What travels between a league and its clients: rules, entries and played games."""

import base64
import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ketting import replay
from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused
from ketting.protocol import leagues as wire
from ketting_client.connection import Connection
from ketting_client.matches.conduct import NotedFault, PlayerConduct
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.rules import Rules
from ketting_client.players.budget import TimeControl

_OF_RULES = ("seats", "start_ms", "memory_mb", "walls", "opening")
_OF_TIME = ("move_ms", "think_ms", "bank_ms", "increment_ms")
_GAME_LOG_BYTES = 8_000
_TRIES = 5


def settings_of(rules: Rules) -> dict[str, Any]:
    return {name: getattr(rules, name) for name in _OF_RULES} | vars(rules.time)


def rules_of(league: wire.League) -> Rules:
    time = TimeControl(**{name: league.settings[name] for name in _OF_TIME})
    others = {name: league.settings[name] for name in _OF_RULES}
    return Rules(time=time, boards=tuple(league.boards), **others)


async def submit(connection: Connection, code: str, name: str, content: bytes) -> int:
    """Upload an entry in pieces, and return its version's number."""
    if len(content) > (most := connection.welcome.limits["entry_bytes"]):
        raise InvalidInput(f"an entry takes at most {most / 2**20:g} MB here, as a zip")
    key = secrets.token_hex(12)
    *first, (last, data) = _pieces(content)
    for offset, piece in first:
        await connection.request(wire.Submit(code, key, name, piece, offset, more=True))
    return (
        await connection.request(wire.Submit(code, key, name, data, last), wire.Submitted)
    ).version


async def download(connection: Connection, code: str, entry: str) -> tuple[str, bytes]:
    """Download the file as it was handed in, with its name."""
    content = bytearray()
    while True:
        piece = await connection.request(wire.Download(code, entry, len(content)), wire.Piece)
        content += base64.b64decode(piece.data)
        if not piece.more:
            return piece.file, bytes(content)


async def report_game(connection: Connection, code: str, key: str, game: PlayedGame) -> bool:
    """Upload a game, and return whether it counted. A connection takes one at a time."""
    file = replay.write(game.replay)
    file = file if len(file) <= wire.MAX_REPLAY_BYTES else b""
    outcomes = list(map(_outcome, game.places, game.conduct))
    share = min(_GAME_LOG_BYTES, wire.MAX_LOG_BYTES // len(outcomes))
    logs = [game_log(conduct, share) for conduct in game.conduct]

    async def send() -> bool:
        for offset, data in _pieces(file) if file else ():
            piece = wire.ReportGame(code, key, game.number, data=data, offset=offset, more=True)
            await connection.request(piece)
        rest = wire.ReportGame(code, key, game.number, outcomes, logs, offset=len(file))
        return (await connection.request(rest, wire.Counted)).counted

    for _ in range(_TRIES - 1):
        try:
            return await send()
        except Refused as refusal:  # a new connection knows nothing of the earlier pieces
            if refusal.code != Code.BAD_MESSAGE:
                raise
    return await send()


def conduct_of(outcome: wire.Outcome, log: str) -> PlayerConduct:
    """Rebuild a seat's conduct from a report. In a log, only faults start with a bracket."""
    faults, printed = [], defaultdict[str, str](str)
    for line in log.split("\n"):
        if line.startswith("["):
            fault = NotedFault.parse(line[1:-1])
            faults.append(replace(fault, output=printed.pop(str(fault.when), "")))
        else:
            when, _, text = line.partition(" | ")
            printed[when] += f"{text}\n"
    counts = (outcome.crashes, outcome.timeouts, outcome.illegal, outcome.turns)
    return PlayerConduct(*counts, outcome.total_ms, outcome.longest_ms, log=log, faults=faults)


def start_of(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore")


def game_log(conduct: PlayerConduct, size: int) -> str:
    """Cut a seat's log to size, keeping its faults, what came just before each, and the end."""
    if len(whole := conduct.log.encode(errors="replace")) <= size:
        return whole.decode()
    spare = size // 2 - sum(len(f"[{fault}]\n".encode()) for fault in conduct.faults)
    told = (f"{_last_words(it, spare // len(conduct.faults))}[{it}]\n" for it in conduct.faults)
    faults = start_of("".join(told), size // 2)
    faults = faults[: faults.rfind("\n") + 1]
    end = whole[-(size // 2) :].decode(errors="ignore").split("\n")[1:]
    return faults + "\n".join(line for line in end if not line.startswith("["))


def _last_words(fault: NotedFault, size: int) -> str:
    """Give the last lines that were printed before a fault, as many as fit."""
    kept = ""
    for line in reversed(fault.output.splitlines()):
        if len((more := f"{fault.when} | {line}\n{kept}").encode()) > size:
            break
        kept = more
    return kept


def _outcome(place: int, conduct: PlayerConduct) -> wire.Outcome:
    counts = (conduct.crashes, conduct.timeouts, conduct.illegal, conduct.turns)
    return wire.Outcome(place, *counts, round(conduct.total_ms), round(conduct.longest_ms))


def _pieces(content: bytes) -> Iterator[tuple[int, str]]:
    for offset in range(0, len(content) or 1, wire.PIECE_BYTES):
        yield offset, base64.b64encode(content[offset : offset + wire.PIECE_BYTES]).decode()
