// What the operator can do about one player.

import { connection } from "../app.js";
import { toFragment } from "../identity/transfer.js";
import { t } from "../language/text.js";
import { confirm, form, openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { selectField, textField } from "../ui/fields.js";
import { isolated } from "../ui/format.js";
import { copyBox, serverAddress } from "../ui/share.js";
import { toast } from "../ui/toast.js";
import { moment } from "./parts.js";

/** @typedef {{ name: string, bot: boolean, banned: boolean, created_at: number }} Account */
/** @typedef {(name: string) => Promise<string | undefined>} Action resolves to what it has done */

const HOUR_MS = 3_600_000;

/** @param {Account} account */
export function describeAccount({ bot, banned, created_at }) {
  return [banned && t("banned"), bot && t("bot"), t("since {time}", { time: moment(created_at) })];
}

/**
 * Resolves when the dialog closes.
 * @param {string} name
 */
export async function openPlayer(name) {
  const account = await find(name);
  if (!account) return toast(t("there is no such player"));
  const render = (/** @type {() => void} */ close) => {
    const offer = (/** @type {string} */ label, /** @type {Action} */ action) =>
      button(label, async () => {
        const done = await action(name);
        if (!done) return;
        close();
        toast(done);
      });
    return [
      h("p.muted", describeAccount(account).filter(Boolean).join(" · ")),
      h(
        "div.stack",
        account.banned ? offer(t("Unban"), unban) : offer(t("Ban"), ban),
        offer(t("Shut their address"), shut),
        offer(t("Rename"), rename),
        offer(t("Reset token"), resetToken),
        offer(t("Erase"), erase),
      ),
    ];
  };
  await openDialog(name, render);
}

/**
 * @param {string} name
 * @returns {Promise<Account | undefined>}
 */
async function find(name) {
  for (let after = ""; after !== null; ) {
    const { players, next } = await connection.request("list_players", { search: name, after });
    const found = players.find((/** @type {Account} */ each) => each.name === name);
    if (found) return found;
    after = next;
  }
}

/** @type {Action} */
async function ban(name) {
  const consequence = t(
    "They are kept out, and their chat is hidden. Their tournaments stop for good.",
  );
  const question = t("Ban {name}?", { name: isolated(name) });
  if (!(await confirm(question, consequence, t("Ban")))) return;
  await connection.request("ban", { name });
  return t("The name is banned.");
}

/** @type {Action} */
async function unban(name) {
  await connection.request("ban", { name, banned: false });
  return t("The name is welcome again.");
}

/** @type {Action} */
function shut(name) {
  const days = [1, 7, 30].map((n) => [n * 24 * HOUR_MS, t("{n} {n|day|days}", { n })]);
  const options = [[HOUR_MS, t("{n} h", { n: 1 })], ...days];
  const length = selectField(t("For how long"), options, 24 * HOUR_MS);
  const effect = t(
    "Nobody can claim a name where this player last signed in, which may be a whole school. The names that are there go on working, and so do invitations to a group.",
  );
  return ask(t("Shut their address"), [h("p", effect), length.element], t("Shut"), async () => {
    await connection.request("shut_address", { name, duration_ms: length.value });
    return t("The address is shut.");
  });
}

/** @type {Action} */
function rename(name) {
  const to = textField(t("New name"), { required: true, autofocus: true });
  const effect = h("p", t("It changes in all their games too. Their browser or bot follows."));
  return ask(t("Rename"), [effect, to.element], t("Rename"), async () => {
    await connection.request("rename", { name, to: to.value });
    return t("The name is changed.");
  });
}

/** @type {Action} */
async function resetToken(name) {
  const question = t("Give {name} a new token?", { name: isolated(name) });
  const consequence = t("The old one stops working, on all their devices.");
  if (!(await confirm(question, consequence, t("Reset token")))) return;
  const identity = await connection.request("reset_token", { name });
  await openDialog(name, () => [
    h("p", t("Give this link to the player alone. It is shown only once.")),
    copyBox(t("Recovery link"), serverAddress() + toFragment(identity)),
  ]);
  return t("The token is replaced.");
}

/** @type {Action} */
async function erase(name) {
  const consequence = t(
    "The name goes for good, with its chat, ratings, entries and reports, and its address is no longer shut. Its games stay.",
  );
  const question = t("Erase {name}?", { name: isolated(name) });
  if (!(await confirm(question, consequence, t("Erase")))) return;
  await connection.request("erase", { name });
  return t("The name is erased. Earlier backups and logs still have it.");
}

/**
 * Open a form in a dialog, and resolve to what `submit` gives.
 * @param {string} title
 * @param {Node[]} content
 * @param {string} action
 * @param {() => Promise<string>} submit
 */
function ask(title, content, action, submit) {
  return openDialog(title, (/** @type {(done: string) => void} */ close) =>
    form(content, action, async () => close(await submit())),
  );
}
