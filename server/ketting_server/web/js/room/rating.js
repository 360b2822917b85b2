// Whether a room's game is rated, and afterwards what it did to the ratings.

import { t } from "../language/text.js";
import { fill, h } from "../ui/dom.js";
import { isolated, signed } from "../ui/format.js";

const MOST_LISTED = 9;

/**
 * @typedef {import("../net/room.js").Room} Room
 * @typedef {{ before: number, after: number }} Change
 */

/**
 * A `tag` for the room's title, and a `note` for under it.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function ratingOf(room, signal) {
  const tag = h("span.tag", t("rated"));
  const note = h("p.rating", { role: "status", hidden: true });
  let isAsked = false;

  const update = async () => {
    const { rated, result } = room.now;
    tag.hidden = !rated;
    if (isAsked || !rated || !result) return;
    isAsked = true;
    const reply = await room.request("rating_changes", {});
    fill(note, inWords(reply.changes, room));
    note.hidden = !note.textContent;
  };
  room.on("change", update, signal);
  void update();
  return { tag, note };
}

/** @param {Change} change */
export function gain({ before, after }) {
  return h(after > before ? "span.good" : "span.muted", signed(after - before));
}

/**
 * A player is told of their own rating, and a spectator of everybody's.
 * @param {Change[]} changes
 * @param {Room} room
 */
function inWords(changes, room) {
  const line = (/** @type {string} */ label, /** @type {Change} */ change) =>
    h("span", label, " ", h("strong", change.after), " ", gain(change));
  /** @type {number[]} */
  const unrated = room.now.unrated ?? [];
  if (unrated.includes(room.now.seat)) return null;
  const own = changes[room.now.seat - 1];
  if (own) return line(t("Your rating"), own);
  if (changes.length > MOST_LISTED) return null;
  return changes.map(
    (change, index) =>
      !unrated.includes(index + 1) && line(isolated(room.nameOf(index + 1)), change),
  );
}
