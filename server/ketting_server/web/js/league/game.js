// One game of a league, as a replay, with the logs that you may see.

import { connection } from "../app.js";
import { Board } from "../chain/board.js";
import { eventsOf } from "../chain/events.js";
import { Playback } from "../chain/playback.js";
import { emptyPosition, gridOf } from "../chain/position.js";
import { Replay } from "../chain/replay.js";
import { resultStatus } from "../chain/result.js";
import { chainSeats } from "../chain/seats.js";
import { t } from "../language/text.js";
import { Emitter } from "../net/emitter.js";
import { statusBar } from "../room/status.js";
import { href } from "../router.js";
import { button, h } from "../ui/dom.js";
import { download } from "../ui/share.js";
import { setTitle } from "../ui/title.js";
import { numberOf } from "./games.js";
import { faultsOf, logOf, titleOf } from "./words.js";

/** @import { ListedNames } from "../group/names.js" */
/** @import { Game, League } from "./types.js" */

const FAULTS_IN_A_ROW = 3; // after which the referee resigns a seat

/**
 * @param {League} league
 * @param {number} number
 * @param {ListedNames} names
 * @param {AbortSignal} signal
 */
export async function gamePage(league, number, names, signal) {
  const code = league.league;
  /** @type {{ game: Game, replay: string | null, logs: (string | null)[] }} */
  const { game, replay, logs } = await connection.request("league_game", { league: code, number });
  if (signal.aborted) return null;
  setTitle(numberOf(game));
  const { stage, panel } = replay
    ? viewer(renamed(JSON.parse(replay), names), { league: code, number }, signal)
    : { stage: h("p.empty", t("This game was too long to keep as a replay.")), panel: null };
  const save = () => download(`game-${number}.json`, "application/json", replay);
  return h(
    "div.room.league",
    h("div.room-stage", stage),
    h(
      "div.room-side",
      h(
        "header.about",
        h("h1", numberOf(game)),
        h("a", { href: href({ league: code }) }, h("bdi", titleOf(league))),
      ),
      panel,
      h(
        "section.card.stack.conduct",
        game.names.map((_, index) => entrant(code, game, index, logs[index], names)),
        replay && button(t("Download replay"), save),
      ),
    ),
  );
}

/**
 * @param {{ players: { name: string }[] }} replay
 * @param {ListedNames} names
 */
function renamed(replay, names) {
  return { ...replay, players: replay.players.map((it) => ({ ...it, name: names.of(it.name) })) };
}

/**
 * @param {any} replay as docs/replays.md has it
 * @param {{ league: string, number: number }} subject
 * @param {AbortSignal} signal
 */
function viewer(replay, subject, signal) {
  const settings = { ...replay.settings, max_timeouts: FAULTS_IN_A_ROW };
  // As much of a finished room as its views look at.
  const now = { ...replay, settings, status: "over", seat: 0, state: {} };
  const room = Object.assign(new Emitter(), {
    now,
    nameOf: (/** @type {number} */ seat) => replay.players[seat - 1].name,
    request: (/** @type {string} */ type, /** @type {object} */ fields) =>
      connection.request(`league_${type}`, { ...subject, ...fields }),
  });
  const grid = gridOf(replay.board);
  const onPick = (/** @type {number} */ cell) => controls.pick(cell);
  const board = new Board(grid, /** @type {object} */ ({ onPick }));
  const playback = new Playback(board, emptyPosition(grid));
  const events = eventsOf(replay);
  const history = { complete: async () => events };
  const controls = new Replay(room, history, playback, signal, board);
  const [status, seats] = [statusBar(room, 0, signal), chainSeats()];
  status.show(resultStatus(room.now, events));
  const showSeats = () =>
    seats.show(room.now, playback.shown, { alive: controls.alive, next: 0, banks: null });
  playback.on("change", showSeats, signal);
  const style = { "--columns": grid.width, "--rows": grid.height };
  return {
    stage: h("div.stage.chain", { style }, status.element, board.element),
    panel: h("div.panel", controls.element, seats.element),
  };
}

/**
 * @param {string} league
 * @param {Game} game
 * @param {number} index
 * @param {string | null} log
 * @param {ListedNames} roster
 */
function entrant(league, { names, versions, outcomes }, index, log, roster) {
  const details = [t("version {n}", { n: String(versions[index]) }), faultsOf(outcomes[index])];
  return h(
    "div",
    h("a", { href: href({ league, entrant: names[index] }) }, h("bdi", roster.of(names[index]))),
    h("small.muted", ` · ${details.filter(Boolean).join(" · ")}`),
    log !== null && h("details", h("summary", t("Faults and output")), logOf(log)),
  );
}
