// Blocking and reporting a player, who is told of neither.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { shownName } from "../room/names.js";
import { form, openDialog } from "../ui/dialog.js";
import { button, fill, h } from "../ui/dom.js";
import { checkField } from "../ui/fields.js";
import { isolated } from "../ui/format.js";
import { toast } from "../ui/toast.js";

/** @import { Person } from "./types.js" */

const LONGEST_REPORT = 1000;

export const WHAT_A_BLOCK_DOES = t(
  "A blocked player’s challenges and chat don’t reach you, and you are never matched. They are not told.",
);

/** @returns {Promise<Person[]>} */
export async function blockedPlayers() {
  /** @type {{ names: string[] }} */
  const { names } = await connection.request("list_blocks");
  return names.map((name) => ({ name }));
}

/**
 * @param {Person} person
 * @param {boolean} blocked
 */
export async function setBlocked(person, blocked) {
  await connection.request("block", { name: person.name, blocked });
  const values = { name: isolated(shownName(person)) };
  toast(blocked ? t("You have blocked {name}.", values) : t("You have unblocked {name}.", values));
}

export async function openBlocks() {
  const list = h("div");
  const load = async () => {
    const lines = (await blockedPlayers()).map(line);
    fill(list, lines.length ? h("ul.lines", lines) : h("p.empty", t("You have blocked nobody.")));
  };
  /** @param {Person} person */
  const line = (person) => {
    const unblock = button(t("Unblock"), () => setBlocked(person, false).then(load), ".small");
    unblock.ariaLabel = t("Unblock {name}", { name: person.name });
    return h("li", h("span.who", h("bdi", person.name)), unblock);
  };
  await load();
  await openDialog(t("Blocked players"), () => [h("p.muted", WHAT_A_BLOCK_DOES), list]);
}

/**
 * @param {Person} person
 * @param {string | undefined} room whose chat goes with it
 * @param {boolean} isBlocked
 */
export function openReport(person, room, isBlocked) {
  const text = h("textarea", { required: true, rows: 4, maxlength: LONGEST_REPORT });
  const block = checkField(t("Block them too"), false);
  const reader = room
    ? t("Only the server’s operator reads this, with the room’s chat.")
    : t("Only the server’s operator reads this.");
  const content = [
    h("label.field", h("span", t("What happened?")), text),
    h("p.muted.small", reader),
    !isBlocked && block.element,
  ];
  const render = (/** @type {() => void} */ close) =>
    form(content, t("Send the report"), async () => {
      // The block goes first: if it is refused, trying again sends no second report.
      if (block.value) await setBlocked(person, true);
      await connection.request("report", { name: person.name, room, text: text.value.trim() });
      close();
      toast(t("Your report has been sent."));
    });
  // What was typed must outlast a call to another game.
  return openDialog(t("Report {name}", { name: isolated(shownName(person)) }), render, ".lasting");
}
