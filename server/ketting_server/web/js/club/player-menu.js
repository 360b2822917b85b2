// What you can do about another player: on their page, or behind their name in a room.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { shownName } from "../room/names.js";
import { href } from "../router.js";
import { openDialog } from "../ui/dialog.js";
import { button, fill, h, icon } from "../ui/dom.js";
import { isOther, openChallengeForm } from "./challenge-form.js";
import { blockedPlayers, openReport, setBlocked, WHAT_A_BLOCK_DOES } from "./peace.js";
import { isAmong } from "./rivals.js";

/** @import { Person } from "./types.js" */

/**
 * @param {Person} person
 * @param {string} [room] where you met them
 */
export async function playerActions(person, room) {
  if (!isOther(person)) return null;
  const element = h("div.actions");
  const open = () => openChallengeForm([person]);
  const challenge = button([icon("swords"), t("Challenge#verb")], open, ".primary");
  let isBlocked = false;

  const load = async () => {
    isBlocked = isAmong(await blockedPlayers(), person);
    block.textContent = isBlocked ? t("Unblock") : t("Block");
    challenge.hidden = isBlocked;
  };
  const block = button("", () => setBlocked(person, !isBlocked).then(load));
  const report = button(t("Report#verb"), () => openReport(person, room, isBlocked).then(load));
  if (session.name) await load();
  fill(element, challenge, session.name && [block, report]);
  return element;
}

/**
 * @param {Person} person
 * @param {string} room
 */
export async function openPlayerMenu(person, room) {
  const actions = await playerActions(person, room);
  const page = h("a", { href: href({ player: person.name }) }, t("Ratings and recent games"));
  await openDialog(shownName(person), () => [
    !person.listed_as && page,
    actions,
    h("p.muted.small", WHAT_A_BLOCK_DOES),
  ]);
}

/**
 * A name as it is shown in a room, made into the way to its player's menu.
 * @param {Node} shown
 * @param {Person} person
 * @param {string} [room] none for a replay's file
 */
export function withMenu(shown, person, room) {
  if (!room || !session.name || !isOther(person)) return shown;
  const opener = button(shown, () => openPlayerMenu(person, room), ".name");
  opener.ariaHasPopup = "dialog";
  return opener;
}
