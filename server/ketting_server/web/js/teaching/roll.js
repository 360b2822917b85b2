// Every name in a race on one screen, with who is done; or counts and leaders, if they don't fit.

import { t } from "../language/text.js";
import { MOST_RACERS } from "../net/mirror.js";
import { doneSeats, isInBreak, LEADERS } from "../race/progress.js";
import { mayRemove, removeButton } from "../room/removal.js";
import { h } from "../ui/dom.js";

/** @import { History, Room } from "../race/types.js" */

/**
 * @typedef {object} Line
 * @property {string} name
 * @property {string} shown
 * @property {number} place
 * @property {"right" | "done" | null} stand
 * @property {number} [score]
 * @property {boolean} away
 * @property {boolean} removable
 */

const LONGEST_COLUMN = 16;
const SHORTEST_COLUMN = 10;
const MOST_COLUMNS = 3;
const SIGNS = { right: ["✓", t("solved")], done: ["●", t("done")] };

/**
 * @typedef {object} Roll
 * @property {Line[]} lines
 * @property {{ title: string, counts: [number, string][] }} [crowd] if those are only a few of them
 */

/**
 * @param {Room} room
 * @param {History} history
 * @returns {Roll}
 */
export function rollOf(room, history) {
  const lines = linesOf(room, history);
  if (lines.length <= MOST_RACERS) return { lines: byName(lines) };
  const count = (/** @type {(line: Line) => unknown} */ holds) => lines.filter(holds).length;
  /** @type {[number, string][]} */
  const counts = [[lines.length, t("in the room")]];
  if (room.now.status === "playing" && !isInBreak(room))
    counts.push([count((it) => it.stand), t("done")]);
  if (isInBreak(room)) counts.push([count((it) => it.stand === "right"), t("solved")]);
  if (!room.now.result) counts.push([count((it) => it.away), t("away")]);
  if (!lines.some(({ score }) => score))
    return {
      lines: lines.slice(-LEADERS).reverse(),
      crowd: { title: t("Last to arrive"), counts },
    };
  const leaders = byName(lines).sort(
    (a, b) => a.place - b.place || Number(b.score) - Number(a.score),
  );
  const [shown, last] = [leaders.slice(0, LEADERS), leaders[LEADERS - 1].score];
  const n = leaders.slice(LEADERS).filter(({ score }) => score === last).length;
  const title = n ? t("In the lead, with {n} more on the same score", { n }) : t("In the lead");
  return { lines: shown, crowd: { title, counts } };
}

/**
 * By name, so that nobody has to look for theirs twice; at the end by place.
 * @param {Line[]} lines
 */
function byName(lines) {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return lines.sort((a, b) => a.place - b.place || compare(a.shown, b.shown));
}

/**
 * @param {Room} room
 * @param {History} history
 * @returns {Line[]}
 */
function linesOf(room, history) {
  const { state, result, online, status } = room.now;
  const done = state && !isInBreak(room) ? doneSeats(room, history) : new Set();
  // While attempts are limited, the server only tells who is done.
  const standOf = (/** @type {number} */ seat) => {
    if (status !== "playing") return null;
    if (state.misses[seat - 1] === 0) return "right";
    return done.has(seat) ? "done" : null;
  };
  return room.present.map((/** @type {{ name: string, seat: number }} */ { name, seat }) => ({
    name,
    shown: room.listedAs(name),
    place: result?.places[seat - 1] ?? 0,
    stand: standOf(seat),
    score: state?.scores[seat - 1],
    away: state?.resigned.includes(seat) || (!result && !online.includes(name)),
    removable: mayRemove(room) && seat !== room.now.seat,
  }));
}

/**
 * @param {Room} room
 * @param {Roll} roll
 */
export function rollView(room, { lines, crowd }) {
  if (!crowd) return rollList(room, lines);
  const counts = crowd.counts.map(([n, label]) => h("p", h("b", n), label));
  return h(
    "div.crowd",
    h("div.counts", counts),
    h("h3", crowd.title),
    h("div.names", rollList(room, lines)),
  );
}

/**
 * @param {Room} room
 * @param {Line[]} lines
 */
function rollList(room, lines) {
  const columns = Math.min(Math.ceil(lines.length / LONGEST_COLUMN) || 1, MOST_COLUMNS);
  const rows = Math.max(Math.ceil(lines.length / columns), SHORTEST_COLUMN);
  const item = (/** @type {Line} */ { name, shown, place, stand, score, away, removable }) => {
    const [sign, label] = stand ? SIGNS[stand] : [];
    return h(
      "li",
      { class: { right: stand === "right", done: stand === "done", away } },
      h("span.sign", { role: label && "img", "aria-label": label }, place || sign),
      h("bdi", shown),
      h("b", score ?? ""),
      removable && removeButton(room, name),
    );
  };
  return h("ol.roll", { style: { "--columns": columns, "--rows": rows } }, lines.map(item));
}
