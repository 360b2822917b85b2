"""The page works out the waves between two boards itself, and must agree with the rules."""

import json

from playwright.async_api import expect

from ketting.chain import PASS, Board, Game
from tests.server.web.screen import READ_BOARD, board, board_of, heading, in_browser, own_turn
from tests.support.needs import vectors
from tests.support.wire import seated, unique

pytestmark = in_browser

GAMES = vectors("chain")["games"]

_WAVES = """async (games) => {
  const { cascade } = await import("./js/chain/cascade.js");
  const { gridOf } = await import("./js/chain/position.js");
  const { timeline } = await import("./js/chain/timeline.js");
  const text = ({ grid, owners, points }) => [owners, points].map((digits) =>
    grid.walls.map((wall, cell) => (wall ? "X" : digits[cell])).join("")).join(" ");
  return JSON.parse(games).map(({ rows, seats, events }) => {
    const steps = timeline(gridOf(rows), seats, events);
    const waves = steps.slice(1).map(({ move }, index) =>
      move ? [...cascade(steps[index].position, move)].slice(1) : []);
    return {
      waves: waves.map((each) => each.map(({ position }) => text(position))),
      end: text(steps.at(-1).position),
    };
  });
}"""

_FILM = f"""(grid) => {{
  const read = {READ_BOARD};
  window.film = [];
  new MutationObserver(() => {{
    const frame = read(grid)[1].join("/");
    if (frame !== film.at(-1)) film.push(frame);
  }}).observe(grid, {{ subtree: true, childList: true }});
}}"""


def text(owners, points):
    return f"{''.join(owners)} {''.join(points)}"


def as_played(case):
    """A vector as the page would hear of it, and the rules' board after each wave."""
    game = Game(Board(case["width"], case["height"], case["walls"]), case["seats"])
    events, waves = [], []
    for step in case["steps"]:
        if "resign" in step:
            events.append({"type": "resigned", "seat": step["resign"], **step})
            waves.append([])
            game = game.resign(step["resign"])
        else:
            x, y = step["move"] or PASS
            events.append({"type": "moved", "seat": game.next, "x": x, "y": y, **step})
            waves.append([text(wave.owners, wave.points) for wave in game.waves(x, y)])
            game = game.play(x, y)
    return {"rows": game.board.rows, "seats": case["seats"], "events": events}, waves


async def test_every_wave_of_every_vector(shared_server, visit):
    page = await visit(shared_server.url, from_source=True)
    games, waves = zip(*map(as_played, GAMES), strict=True)
    found = await page.evaluate(_WAVES, json.dumps(games))
    for case, expected, game in zip(GAMES, waves, found, strict=True):
        counts = [step.get("waves", 0) for step in case["steps"]]
        assert [len(each) for each in game["waves"]] == counts, case["name"]
        assert game["waves"] == expected, case["name"]
        assert game["end"] == text(case["owners"], case["points"]), case["name"]

    # However long a cascade is, it is over in seconds, and sooner when other moves wait.
    script = """async () => {
      const { pace } = await import("./js/chain/pace.js");
      const ms = (waves, tempo) => (tempo ? Math.ceil(waves / tempo.stride) * tempo.ms : 0);
      return [[5000, 0], [5, 0], [5, 2], [5, 9]].map(([n, behind]) => ms(n, pace(n, behind)));
    }"""
    longest, calm, behind, far_behind = await page.evaluate(script)
    assert 3000 > longest > calm > behind > far_behind == 0


async def test_a_cascade_is_drawn_wave_by_wave(shared_server, visit, peer):
    players = ann, bob = [await peer(shared_server, unique(name)) for name in ("Ann", "Bob")]
    room = await seated(players, width=3, height=3)
    page = await visit(
        f"{shared_server.url}/?room={room}", ann.name, reduced_motion="no-preference"
    )
    await own_turn(page)
    await page.get_by_role("grid").evaluate(_FILM)

    for player, x, y in [(ann, 1, 1), (bob, 3, 3), (ann, 2, 1), (bob, 3, 1), (ann, 2, 1)]:
        await player.move(room, x, y)
    await bob.move(room, 0, 0)
    await page.wait_for_function("() => film.at(-1) === '121/000/001'")
    assert await page.evaluate("film.splice(0)") == [
        *("100/000/000", "100/000/001", "110/000/001", "111/000/001", "121/000/001")
    ]

    await ann.move(room, 1, 1)
    await expect(heading(page, f"{bob.name}’s turn")).to_be_visible()
    await page.wait_for_function("() => film.at(-1) === '110/111/001'")
    # While a wave's orbs are in the air, its cells are empty.
    assert await page.evaluate("film") == [
        *("021/000/001", "001/100/001", "100/110/001", "110/111/001")
    ]
    assert await board(page) == board_of(await ann.look(room))
