// Removing a player from a room, and letting them back in.

import { t } from "../language/text.js";
import { isClass } from "../race/progress.js";
import { href } from "../router.js";
import { armSoon } from "../ui/arming.js";
import { openDialog } from "../ui/dialog.js";
import { button, h, iconButton, live } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { confirmWhile } from "./confirm.js";

/** @import { Room } from "../race/types.js" */

/**
 * Whether you can remove and readmit players now.
 * @param {Room} room
 */
export function mayRemove(room) {
  const { status, tournament } = room.now;
  if (!room.moderates || tournament) return false;
  return status === "waiting" ? !room.isRematch : status === "playing" && isClass(room);
}

/**
 * It asks first, so the second half of a double tap can't take whoever moves up.
 * @param {Room} room
 * @param {string} player
 */
export function removeButton(room, player) {
  const title = t("Remove {name}", { name: isolated(room.listedAs(player)) });
  const consequence = t("Their name is gone from every screen, until you let them back in.");
  const question = { title, consequence, action: t("Remove") };
  const applies = () => mayRemove(room) && !room.hasRemoved(player);
  return iconButton("close", title, async () => {
    if (await confirmWhile(room, applies, question)) await room.request("kick", { name: player });
  });
}

/**
 * The way back for those who are out. Their names are behind it, as a class may see this screen.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function readmitButton(room, signal) {
  const title = t("Let somebody back in");
  const element = button(title, () => openDialog(title, absentList.bind(null, room)));
  const render = () => {
    element.hidden = !absentees(room).length;
  };
  room.on("change", render, signal);
  render();
  return element;
}

/** What a removed player sees in place of the room. */
export function removalNotice() {
  return h(
    "section.dead-end",
    h("h1", t("The host removed you from the room")),
    h("p.muted", t("If that was a mistake, stay here: they can let you back in.")),
    h("a.button", { href: href() }, t("Back to the lobby")),
  );
}

/**
 * The names of those who were removed or have resigned, if you can let them back in.
 * @param {Room} room
 * @returns {string[]}
 */
function absentees(room) {
  if (!mayRemove(room)) return [];
  const { removed = [], state, players } = room.now;
  /** @type {number[]} */
  const resigned = state?.resigned ?? [];
  return [...new Set([...removed, ...resigned.map((seat) => players[seat - 1].name)])];
}

/**
 * @param {Room} room
 * @param {() => void} close
 * @param {AbortSignal} signal
 */
function absentList(room, close, signal) {
  const list = h("ul.absentees");
  const line = (/** @type {string} */ name) => {
    const back = button(t("Let back in"), async () => {
      await room.request("readmit", { name });
      close();
    });
    back.ariaLabel = t("Let {name} back in", { name: room.listedAs(name) });
    armSoon([back]);
    const why = room.hasRemoved(name) ? t("removed") : t("resigned");
    return h("li", h("bdi", room.listedAs(name)), h("span.muted", why), back);
  };
  const show = live(list, (/** @type {string[]} */ names) => names.map(line));
  room.on("change", () => (mayRemove(room) ? show(absentees(room)) : close()), signal);
  show(absentees(room));
  return list;
}
