// Coming into a group with a slip, scanned or typed.

import { connection, session } from "../app.js";
import { recoveryLink } from "../identity/recovery.js";
import { mayReplace } from "../identity/replacing.js";
import { onTrial } from "../identity/trial.js";
import { t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { keyring } from "../net/keyring.js";
import { randomHex } from "../net/random.js";
import { PROTOCOL } from "../net/session.js";
import { go, href } from "../router.js";
import { openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { isolated, sentence } from "../ui/format.js";
import { reload } from "../ui/reload.js";
import { storage } from "../ui/storage.js";
import { ownGroups } from "./own.js";

export const INVITATION_LENGTH = 10;

/**
 * A fragment never reaches a server or its logs.
 * @param {string} invitation
 */
export function slipFragment(invitation) {
  return `#slip=${invitation}`;
}

export function acceptSlipLinks() {
  // By then it is known whether this browser has a name.
  const answered = new Promise((resolve) => {
    for (const answer of ["welcome", "locked"]) session.on(answer, resolve);
  });
  const accept = async () => {
    const invitation = new URLSearchParams(location.hash.slice(1)).get("slip");
    if (!invitation) return;
    history.replaceState(null, "", location.pathname + location.search);
    await answered;
    await useSlip(invitation);
  };
  addEventListener("hashchange", accept);
  accept();
}

/** @param {string} invitation */
export async function useSlip(invitation) {
  try {
    const kept = keyring.identity;
    const owner = session.name ? await askWhose() : "unasked";
    if (owner === "same") await joinAsYourself(invitation);
    else if (owner === "other") await joinAsNewcomer(invitation, kept);
    else if (owner === "unasked") await joinAsNewcomer(invitation, null);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const render = (/** @type {() => void} */ close) => [
      h("p", sentence(error.message)),
      h(
        "footer",
        button(t("Back"), () => close(), ".primary"),
      ),
    ];
    await openDialog(t("This slip did not work"), render, ".lasting");
  }
}

/** @returns {Promise<"same" | "other" | undefined>} */
async function askWhose() {
  await ownGroups.refresh();
  const name = isolated(ownGroups.yourName);
  const render = (/** @type {(owner: string) => void} */ close) => [
    h("p", t("This browser is in use by {name}.", { name })),
    h(
      "div.stack.answers",
      button(t("I am {name}, and it is my slip", { name }), () => close("same")),
      button(t("I am somebody else"), async () => (await mayForget(name)) && close("other")),
    ),
  ];
  return openDialog(t("Whose slip is this?"), render, ".lasting");
}

/** @param {string} name */
function mayForget(name) {
  const render = (/** @type {(agreed: boolean) => void} */ close) => [
    h(
      "p",
      t("This browser will forget {name}, who needs the recovery link to come back.", { name }),
    ),
    // Folded, because the next person may be the one who is looking.
    h("details", h("summary", t("Show the recovery link")), recoveryLink()),
    h(
      "footer",
      button(t("Cancel"), () => close(false)),
      button(t("Forget and switch"), () => close(true), ".danger"),
    ),
  ];
  return openDialog(t("Switch to a new name"), render, ".lasting");
}

/** @param {string} invitation */
async function joinAsYourself(invitation) {
  const { group } = await connection.request("join_group", { invitation });
  await ownGroups.refresh();
  go(href({ group }));
}

/**
 * Claim a name that says nothing, because a player's name shows outside the group too.
 * @param {string} invitation
 * @param {import("../net/cookie.js").Identity | null} expendable the browser's name, if that may go
 */
async function joinAsNewcomer(invitation, expendable) {
  const fresh = { name: t("Pupil {code}", { code: randomHex(4) }), token: randomHex(24) };
  const slip = invitation.toLowerCase().replace(/[^0-9a-z]/g, "");
  const identity = (storage.get("slip") === slip && keyring.claim) || fresh;
  if (!(await mayReplace(identity.name, expendable))) return;
  const replaced = keyring.identity;
  // Stored first, so that a page which is closed before the reply has not spent the slip.
  keyring.claim = identity;
  storage.set("slip", slip);
  const { group } = await onTrial(async (send) => {
    await send("hello", { protocol: PROTOCOL, ...identity, invitation });
    return send("join_group", { invitation });
  });
  // Another tab may have taken a name in the meantime, this one included.
  const isKept = keyring.identity?.token === identity.token;
  if (!isKept && !(await mayReplace(identity.name, replaced))) return;
  storage.set("drafts", null); // they were another pupil's
  storage.set("slip", null);
  await keyring.keep(identity);
  history.replaceState(null, "", href({ group }));
  reload();
}
