// The dialog that sends a challenge, and the buttons that open it.

import { connection } from "../app.js";
import { ensureName } from "../identity/naming.js";
import { t } from "../language/text.js";
import { DAY_MS } from "../lobby/move-time.js";
import { gameSettings } from "../lobby/settings.js";
import { randomHex } from "../net/random.js";
import { isHouseBot } from "../room/house-bots.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { h, iconButton, singly } from "../ui/dom.js";
import { checkField } from "../ui/fields.js";
import { isYou, rivalsField } from "./rivals.js";

/** @import { Person } from "./types.js" */

/**
 * Whether you can challenge, block or report this player.
 * @param {Person} person
 */
export function isOther(person) {
  return !isYou(person) && !isHouseBot(person.name, true);
}

/**
 * A move takes a day unless it says otherwise, as a rival may not be there for hours.
 * @param {Person[]} rivals
 * @param {{ offered?: Person[], moveMs?: number, game?: string }} [usual]
 */
export async function openChallengeForm(rivals, { offered = [], moveMs = DAY_MS, game } = {}) {
  if (!(await ensureName())) return;
  const people = rivalsField(rivals.filter(isOther), offered.filter(isOther));
  const chosen = gameSettings({ challenge: true, moveMs, like: /** @type {any} */ ({ game }) });
  const rated = checkField(t("Count for the ratings"), false);
  const note = h("p.muted.small", t("Seats are drawn by lot. It starts once all have accepted."));
  const send = async () => {
    const wish = { ...chosen.read(), names: people.read(), rated: rated.value };
    const { room } = await connection.request("challenge", { ...wish, key: randomHex(12) });
    go(href({ room }));
  };
  const content = [people.element, chosen.element, rated.element, note];
  await openDialog(t("A challenge"), () => form(content, t("Send the challenge"), send), ".wide");
}

/**
 * The button in a player's row of a game's leaderboard.
 * @param {Person} person
 * @param {string} game
 */
export function challengeIcon({ name }, game) {
  const open = singly(() => openChallengeForm([{ name }], { game }));
  return isOther({ name }) && iconButton("swords", t("Challenge {name}", { name }), open);
}
