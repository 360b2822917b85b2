"""Round trips from a room's link to its board, beside the latest release.

    ./dev python -m bench.page

Chromium loads the page through a relay that delays everything, and charges a round trip for each
new connection. A visit is timed at two delays, and the difference in time divided by that in delay
leaves the CPU's share out. The relay also counts the round trips, which a busy machine disturbs
less. A second visit has the first one's cache, and no connection open.
"""

import argparse
import asyncio
import json
from dataclasses import replace

from playwright.async_api import Browser, async_playwright

from bench.common import machine, running, scratch
from tests.server.web.conftest import FLAGS
from tests.server.web.peer import Peer, token_of
from tests.server.web.screen import AWAIT_BOARD
from tests.support.needs import program
from tests.support.releases import LATEST_RELEASE, environment_of
from tests.support.servers import Server
from tests.support.slow_line import Line, delayed

Visitor = tuple[str | None, str]  # a saved name, if any, and a language

VISITORS: list[Visitor] = [("Ann", "en"), ("Ann", "nl"), (None, "en"), (None, "nl")]


async def start_game(server: Server) -> str:
    ann, bob = [await (await Peer.open(server)).hello(n, token_of(n)) for n in ("Ann", "Bob")]
    room = await ann.create(move_ms=600_000)
    await bob.ok("join", room=room)
    if (await ann.look(room))["status"] == "waiting":
        await ann.ok("start", room=room)
    return room


async def two_visits(
    browser: Browser, server: Server, room: str, name: str | None, locale: str, delay: int
) -> list[tuple[float, Line]]:
    """For each, the ms until the board, and what had passed the line by then."""
    async with delayed(server.port, delay) as line:
        origin, visits = f"http://127.0.0.1:{line.port}", []
        identity = json.dumps({"name": name, "token": token_of(name)})
        stored = [{"name": "ketting:/:identity", "value": identity}] if name else []
        state = {"origins": [{"origin": origin, "localStorage": stored}]}
        async with await browser.new_context(locale=locale, storage_state=state) as context:
            await context.add_init_script(AWAIT_BOARD)
            for _ in range(2):
                line.connections = line.requests = line.bytes_down = line.round_trips = 0
                async with await context.new_page() as page:
                    await page.goto(f"{origin}/?room={room}", wait_until="commit", timeout=0)
                    visits.append((await page.evaluate("shown"), replace(line)))
                line.cut()
                await asyncio.sleep(0.1)
        return visits


async def measure(
    browser: Browser, label: str, server: Server, visitors: list[Visitor], delays: list[int]
) -> None:
    room = await start_game(server)
    await two_visits(browser, server, room, *visitors[0], delay=0)  # warms both ends up
    for name, locale in visitors:
        quick, slow = [await two_visits(browser, server, room, name, locale, ms) for ms in delays]
        for visit, (short, _), (long, line) in zip(("first", "second"), quick, slow, strict=True):
            print(
                f"| {label} | {'player' if name else 'newcomer'}, {locale} | {visit} "
                f"| {(long - short) / (delays[1] - delays[0]):.1f} | {line.round_trips} "
                f"| {line.requests} | {line.connections} | {line.bytes_down / 1000:.0f} |",
                flush=True,
            )


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delays", type=int, nargs=2, default=[200, 600], metavar="MS")
    delays = parser.parse_args().delays
    print(machine())
    print("| | who | visit | round trips, timed | counted | requests | connections | kB |")
    print("|---" * 8 + "|")
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with scratch() as folder:
        release = environment_of(LATEST_RELEASE, folder / "release")
        with (
            running(Server(folder / "now")) as now,
            running(Server(folder / "then", env=release)) as then,
        ):
            async with async_playwright() as playwright:
                browser = await playwright.chromium.launch(executable_path=chromium, args=FLAGS)
                await measure(browser, "now", now, VISITORS, delays)
                # It takes five times the round trips, and sends everybody the same files.
                shorter = [delay // 2 for delay in delays]
                await measure(browser, LATEST_RELEASE, then, VISITORS[:1], shorter)


if __name__ == "__main__":
    asyncio.run(main())
