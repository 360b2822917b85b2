// Takes over an identity from a link, or from a pasted name and token.

import { t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { keyring } from "../net/keyring.js";
import { PROTOCOL } from "../net/session.js";
import { form, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { reload } from "../ui/reload.js";
import { storage } from "../ui/storage.js";
import { mayReplace } from "./replacing.js";
import { fromLink } from "./transfer.js";
import { onTrial } from "./trial.js";

/** `opened` resolves once the browser's own name is back, which a link must not replace unasked. */
export function acceptIdentityLinks(opened) {
  const accept = async () => {
    const identity = fromLink(location.hash);
    if (!identity) return;
    history.replaceState(null, "", location.pathname + location.search);
    await opened;
    await adopt(identity);
  };
  addEventListener("hashchange", accept);
  accept();
}

export function openImport() {
  return openDialog(t("Use a name from another device"), () => {
    const name = textField(t("Name"), { required: true, autofocus: true });
    const token = textField(t("Token"), { required: true, autocapitalize: "off" });
    const oninput = ({ target }) => {
      const pasted = fromLink(target.value);
      if (pasted) [name.input.value, token.input.value] = [pasted.name, pasted.token];
    };
    const hint = h("p.muted", t("Paste your name and token, or the link that holds both."));
    return form(
      h("div.stack", { oninput }, hint, name.element, token.element),
      t("Use this name"),
      () => adopt({ name: name.value.trim(), token: token.value.trim() }),
    );
  });
}

async function adopt(identity) {
  if (!(await mayReplace(identity.name, identity))) return;
  const replaced = keyring.identity;
  const { name, token } = await verify(identity);
  // Another tab may have taken a name in the meantime.
  if (!(await mayReplace(name, replaced))) return;
  storage.set("saved", name);
  await keyring.keep({ name, token });
  reload();
}

/** Try the identity on a connection of its own, so that a wrong one replaces nothing. */
function verify(identity) {
  const hello = { protocol: PROTOCOL, ...identity, password: keyring.password, resume: true };
  // A server with a password answers a wrong name or token with `bad_password`.
  const wrong = new Refusal({ code: "bad_token", message: "that name and token don’t go together" });
  const explain = (error) => Promise.reject(error.code === "bad_password" ? wrong : error);
  return onTrial((send) => send("hello", hello)).catch(explain);
}
