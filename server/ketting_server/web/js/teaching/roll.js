// Every name in a race on one screen, with who is done.

import { t } from "../language/text.js";
import { doneSeats, isInBreak } from "../race/progress.js";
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
 * By name, so that nobody has to look for theirs twice; at the end by place.
 * @param {Room} room
 * @param {History} history
 * @returns {Line[]}
 */
export function rollOf(room, history) {
  const { state, result, online, status } = room.now;
  const done = state && !isInBreak(room) ? doneSeats(room, history) : new Set();
  // While attempts are limited, the server only tells who is done.
  const standOf = (/** @type {number} */ seat) => {
    if (status !== "playing") return null;
    if (state.misses[seat - 1] === 0) return "right";
    return done.has(seat) ? "done" : null;
  };
  /** @type {Line[]} */
  const lines = room.present.map(
    (/** @type {{ name: string, seat: number }} */ { name, seat }) => ({
      name,
      shown: room.listedAs(name),
      place: result?.places[seat - 1] ?? 0,
      stand: standOf(seat),
      score: state?.scores[seat - 1],
      away: state?.resigned.includes(seat) || (!result && !online.includes(name)),
      removable: mayRemove(room) && seat !== room.now.seat,
    }),
  );
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return lines.sort((a, b) => a.place - b.place || compare(a.shown, b.shown));
}

/**
 * @param {Room} room
 * @param {Line[]} lines
 */
export function rollList(room, lines) {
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
