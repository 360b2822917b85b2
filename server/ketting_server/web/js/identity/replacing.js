// The questions before this browser keeps another name than it does now.

import { t } from "../language/text.js";
import { isSame, keyring } from "../net/keyring.js";
import { confirm } from "../ui/dialog.js";

/** @import { Identity } from "../net/cookie.js" */

/**
 * Resolves to whether the browser's name may go. It asks again if another tab changes that name.
 * @param {string} name the new one
 * @param {Identity | null} expendable a name that needs no question
 * @returns {Promise<boolean>}
 */
export async function mayReplace(name, expendable = null) {
  const kept = keyring.identity;
  if (!kept || isSame(kept, expendable)) return true;
  const consequence = t(
    "This browser will forget {name}. Unless that name is on another device too, it is lost for good.",
    { name: kept.name },
  );
  const title = t("Play as {name}?", { name });
  const agreed = await confirm(title, consequence, t("Replace my name"), ".lasting");
  return Boolean(agreed) && mayReplace(name, kept);
}

/** @param {string} name one that was found in a cookie which can't be vouched for */
export async function isOwnName(name) {
  const hint = t("This browser has a note of that name. Take it only if it is yours.");
  return Boolean(await confirm(t("Play as {name}?", { name }), hint, t("Use this name")));
}
