"""How long a server takes to review 100 moves: `./dev python -m bench.review`."""

import asyncio
import time
from random import Random

from bench.common import machine, running, scratch
from tests.support.servers import Server
from tests.support.wire import Client, play, seated

MOVES = 100
SEATS = (2, 4, 9)


async def finished_game(players: list[Client], moves: int) -> str:
    room: str = await seated(players)
    await play(players, room, Random(1), moves)
    for player in players[1:]:
        await player.ok("resign", room=room)
    return room


async def review_seconds(asker: Client, room: str) -> tuple[float, float]:
    """Until the first turn comes, and until the last."""
    started, arrivals = time.perf_counter(), list[float]()
    while True:
        page = await asker.ok("review", room=room, after=len(arrivals))
        arrivals += [time.perf_counter() - started] * len(page["turns"])
        if "accuracy" in page:
            return arrivals[0], arrivals[-1]
        await asyncio.sleep(0.05)


async def measure(server: Server) -> None:
    players = [await (await Client.open(server)).hello(f"P{seat}") for seat in range(max(SEATS))]
    await review_seconds(players[0], await finished_game(players[:2], 2))  # loads the engine
    for seats in SEATS:
        first, last = await review_seconds(players[0], await finished_game(players[:seats], MOVES))
        print(f"{seats} seats: the first turn after {first:.2f} s, all {MOVES} after {last:.1f} s")
    for player in players:
        await player.socket.close()


if __name__ == "__main__":
    print(machine())
    with scratch() as folder, running(Server(folder, house_bots=True)) as server:
        asyncio.run(measure(server))
