// A room for the wall of a classroom: the way in, the puzzle or its solution, and every name.

import { ChainGame } from "../chain/game.js";
import { t } from "../language/text.js";
import { History } from "../net/history.js";
import { isHall } from "../net/mirror.js";
import { raceStatus } from "../race/headlines.js";
import { KINDS } from "../race/kinds.js";
import { hasFreeSeat, headcount, isInBreak } from "../race/progress.js";
import { Results } from "../race/results.js";
import { scoredRounds, solutionOf } from "../race/review.js";
import { roundsOf } from "../race/rounds.js";
import { outcomeStatus } from "../room/outcome.js";
import { readmitButton } from "../room/removal.js";
import { viewRoom } from "../room/roster.js";
import { statusBar } from "../room/status.js";
import { href } from "../router.js";
import { fill, h, icon, live, singly } from "../ui/dom.js";
import { describeSettings, GAMES } from "../ui/format.js";
import { setTitle } from "../ui/title.js";
import { followHost } from "./again.js";
import { paceButtons } from "./controls.js";
import { invitation } from "./invitation.js";
import { rollOf, rollView } from "./roll.js";

/** @import { Puzzle, Room } from "../race/types.js" */
/** @import { Roll } from "./roll.js" */

const LARGEST_ZOOM = 1.6;
const ASK_MS = 3000;

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function projectorPage(id, signal) {
  const room = await viewRoom(id, signal);
  if (signal.aborted) return null;
  followHost(room, signal);
  if (isHall(room.now) && !room.moderates) keepAsking(room, signal);
  const controls = h(
    "div.actions",
    paceButtons(room, (next) => href({ projector: next }), signal),
    readmitButton(room, signal),
  );
  return projector(room, signal, { controls, exit: closeLink(room) });
}

/**
 * A hall doesn't tell an onlooker who joins and who is done.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
function keepAsking(room, signal) {
  const ask = singly(() => room.now.result || room.request("watch").catch(() => {}));
  const timer = setInterval(ask, ASK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** @typedef {{ controls?: HTMLElement, exit?: HTMLElement }} Extras */

/**
 * @param {Room} room
 * @param {AbortSignal} signal
 * @param {Extras} [extras]
 */
export function projector(room, signal, extras = {}) {
  const element = h("div.projector");
  const history = new History(room, signal);
  const roll = new AbortController();
  signal.addEventListener("abort", () => roll.abort());
  const showBoard = () => {
    roll.abort();
    const { stage, panel } = new ChainGame(room, history, signal, { hasReplay: false });
    element.classList.add("with-board");
    fill(element, stage, h("div.stack", extras.exit, panel, extras.controls));
  };
  if (hasBoard(room)) {
    showBoard();
  } else {
    room.on("change", () => hasBoard(room) && showBoard(), roll.signal);
    fill(element, rollAndPuzzle(room, history, extras, roll.signal));
  }
  setTitle(t("Projector view"));
  return element;
}

/** @param {Room} room */
function hasBoard({ now }) {
  return now.game === "chain" && Boolean(now.state);
}

/**
 * A race, or any room before its game.
 * @param {Room} room
 * @param {History} history
 * @param {Extras} extras
 * @param {AbortSignal} signal
 */
function rollAndPuzzle(room, history, { controls, exit }, signal) {
  const results = new Results(room, signal);
  const status = statusBar(room, room.now.settings.round_ms, signal);
  const count = h("strong.headcount", { role: "status" });
  const entrance = invitation(room.id, !room.now.group);
  const [board, names] = [h("div.showing"), h("div.names")];
  const showBoard = live(board, boardContent);
  const showNames = live(names, (/** @type {Roll} */ roll) => rollView(room, roll));

  const render = () => {
    if (hasBoard(room)) return;
    const { state, status: stage } = room.now;
    status.show(state ? raceStatus(room, roundsOf(history.events)) : waitingStatus(room));
    const isOn = stage === "playing";
    count.textContent = isOn
      ? headcount(room, history)
      : t("{n} {n|player|players}", { n: room.present.length });
    entrance.hidden = !hasFreeSeat(room);
    const isScored = stage === "over" || isInBreak(room);
    showBoard(
      isScored ? scoredRounds(room, history, results).at(-1) : state && { puzzle: state.puzzle },
    );
    showNames(rollOf(room, history));
  };
  for (const source of [room, history, results]) source.on("change", render, signal);
  render();
  keepFitted(board, signal);
  return [
    h("header", status.element, count, exit),
    h("div.front", board, entrance, controls),
    names,
  ];
}

/** @param {Room} room */
function waitingStatus({ now }) {
  if (now.result) return outcomeStatus(now);
  const game = GAMES[/** @type {keyof typeof GAMES} */ (now.game)];
  return {
    headline: now.group
      ? t("Scan the square, or find it on your page at this address")
      : t("Scan the square, or type the code at this address"),
    detail: [now.title, game, describeSettings(now.game, now.settings, now.own_puzzles)]
      .filter(Boolean)
      .join(" · "),
  };
}

/** @param {{ puzzle: Puzzle, number?: number, solution?: unknown } | null | undefined} round */
function boardContent(round) {
  if (!round) return null;
  if (round.number) {
    const title = t("Round {number}: a solution", { number: round.number });
    return h("div.fitted", h("p.question", title), solutionOf(/** @type {any} */ (round)));
  }
  /** @type {any} */
  const kind = KINDS[round.puzzle.kind];
  const editor = kind.editor(round.puzzle, null);
  const question = h("p.question", kind.question(round.puzzle));
  return h("div.fitted", question, h("fieldset", { disabled: true }, editor));
}

/**
 * Make whatever is on the board as large as fits.
 * @param {HTMLElement} board
 * @param {AbortSignal} signal
 */
function keepFitted(board, signal) {
  const fit = () => {
    const content = /** @type {HTMLElement | null} */ (board.firstElementChild);
    for (let zoom = LARGEST_ZOOM; content && zoom > 0.2; zoom *= 0.92) {
      content.style.setProperty("zoom", String(zoom));
      const isNarrowEnough = content.scrollWidth <= content.clientWidth;
      if (isNarrowEnough && board.scrollHeight <= board.clientHeight) break;
    }
  };
  const [resized, changed] = [new ResizeObserver(fit), new MutationObserver(fit)];
  resized.observe(board);
  changed.observe(board, { childList: true });
  signal.addEventListener("abort", () => resized.disconnect());
}

/** @param {Room} room */
function closeLink(room) {
  const onclick = () => document.fullscreenElement && document.exitFullscreen();
  const label = t("Back to the room");
  const attributes = { href: href({ room: room.id }), title: label, "aria-label": label, onclick };
  return h("a.button.plain.square", attributes, icon("close"));
}
