// A race for the wall of a classroom: the way in, the puzzle or its solution, and every name.

import { rooms } from "../app.js";
import { t } from "../language/text.js";
import { History } from "../net/history.js";
import { raceStatus } from "../race/headlines.js";
import { KINDS } from "../race/kinds.js";
import { hasFreeSeat, headcount, isInBreak } from "../race/progress.js";
import { Results } from "../race/results.js";
import { scoredRounds, solutionOf } from "../race/review.js";
import { roundsOf } from "../race/rounds.js";
import { outcomeStatus } from "../room/outcome.js";
import { roomPage } from "../room/page.js";
import { statusBar } from "../room/status.js";
import { href } from "../router.js";
import { h, icon, live } from "../ui/dom.js";
import { describeSettings, GAMES } from "../ui/format.js";
import { setTitle } from "../ui/title.js";
import { followHost } from "./again.js";
import { paceButtons } from "./controls.js";
import { invitation } from "./invitation.js";
import { rollList, rollOf } from "./roll.js";

/** @import { Puzzle, Room } from "../race/types.js" */

const LARGEST_ZOOM = 1.6;

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function projectorPage(id, signal) {
  /** @type {Room} */
  const room = await rooms.view(id, signal);
  if (signal.aborted) return null;
  if (room.now.game === "chain") return roomPage(id, signal);
  const history = new History(room, signal);
  const results = new Results(room, signal);
  const status = statusBar(room, room.now.settings.round_ms, signal);
  const count = h("strong.headcount", { role: "status" });
  const [entrance, board, names] = [invitation(room.id), h("div.showing"), h("div.names")];
  const showBoard = live(board, boardContent);
  const showNames = live(names, rollList);

  const render = () => {
    const { state, status: stage, players } = room.now;
    status.show(state ? raceStatus(room, roundsOf(history.events)) : waitingStatus(room));
    const isOn = stage === "playing";
    count.textContent = isOn
      ? headcount(room, history)
      : t("{n} {n|player|players}", { n: players.length });
    entrance.hidden = !hasFreeSeat(room);
    const isScored = stage === "over" || isInBreak(room);
    showBoard(
      isScored ? scoredRounds(room, history, results).at(-1) : state && { puzzle: state.puzzle },
    );
    showNames(rollOf(room, history));
  };
  for (const source of [room, history, results]) source.on("change", render, signal);
  render();
  followHost(room, signal);
  keepFitted(board, signal);
  setTitle(t("Projector view"));

  const controls = paceButtons(room, (next) => href({ projector: next }), signal);
  return h(
    "div.projector",
    h("header", status.element, count, closeLink(room)),
    h("div.front", board, entrance, controls),
    names,
  );
}

/** @param {Room} room */
function waitingStatus({ now }) {
  if (now.result) return outcomeStatus(now);
  const game = GAMES[/** @type {keyof typeof GAMES} */ (now.game)];
  return {
    headline: t("Scan the square, or type the code at this address"),
    detail: `${game} · ${describeSettings(now.game, now.settings)}`,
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
