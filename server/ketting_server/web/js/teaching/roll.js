// Every name in a race on one screen, with who is done.

import { doneSeats, isInBreak, removedSeats } from "../race/progress.js";
import { h } from "../ui/dom.js";

/** @import { History, Player, Room } from "../race/types.js" */
/** @typedef {{ name: string, place: number, sign: string, score?: number, away: boolean }} Line */

const LONGEST_COLUMN = 16;
const SHORTEST_COLUMN = 10;
const MOST_COLUMNS = 3;

/**
 * By name, so that nobody has to look for theirs twice; at the end by place.
 * @param {Room} room
 * @param {History} history
 * @returns {Line[]}
 */
export function rollOf(room, history) {
  const { players, state, result, online, status } = room.now;
  const done = state ? doneSeats(room, history) : new Set();
  const removed = removedSeats(history);
  const signOf = (/** @type {number} */ seat) => {
    if (status !== "playing") return "";
    return (isInBreak(room) ? state.misses[seat - 1] === 0 : done.has(seat)) ? "✓" : "";
  };
  /** @type {Line[]} */
  const lines = players.map((/** @type {Player} */ { name }, /** @type {number} */ index) => ({
    name,
    place: result?.places[index] ?? 0,
    sign: signOf(index + 1),
    score: state?.scores[index],
    away: state?.resigned.includes(index + 1) || (!result && !online.includes(name)),
  }));
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return lines
    .filter((_, index) => !removed.includes(index + 1))
    .sort((a, b) => a.place - b.place || compare(a.name, b.name));
}

/** @param {Line[]} lines */
export function rollList(lines) {
  const columns = Math.min(Math.ceil(lines.length / LONGEST_COLUMN) || 1, MOST_COLUMNS);
  const rows = Math.max(Math.ceil(lines.length / columns), SHORTEST_COLUMN);
  const item = (/** @type {Line} */ { name, place, sign, score, away }) =>
    h(
      "li",
      { class: { done: sign, away } },
      h("span.sign", place || sign),
      h("bdi", name),
      h("b", score ?? ""),
    );
  return h("ol.roll", { style: { "--columns": columns, "--rows": rows } }, lines.map(item));
}
