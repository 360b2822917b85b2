// Takes over an identity from a link, or from a pasted name and token.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { socketAddress } from "../net/addresses.js";
import { Connection } from "../net/connection.js";
import { PROTOCOL } from "../net/session.js";
import { confirm, form, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { storage } from "../ui/storage.js";
import { fromLink } from "./transfer.js";

export function acceptIdentityLinks() {
  const accept = () => {
    const identity = fromLink(location.hash);
    if (!identity) return;
    history.replaceState(null, "", location.pathname + location.search);
    adopt(identity);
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
  const { stored } = session;
  const isOther = stored && (stored.token !== identity.token || stored.name !== identity.name);
  if (isOther && !(await mayReplace(stored, identity))) return;
  const { name, token } = await verify(identity);
  session.stored = { name, token };
  storage.set("saved", name);
  location.reload();
}

function mayReplace(stored, identity) {
  const consequence = t(
    "This browser will forget {name}. Unless that name is on another device too, it is lost for good.",
    { name: stored.name },
  );
  return confirm(
    t("Play as {name}?", { name: identity.name }),
    consequence,
    t("Replace my name"),
    ".lasting",
  );
}

/** Try the identity on a connection of its own, so that a wrong one replaces nothing. */
function verify(identity) {
  const trial = new Connection(socketAddress(location.href));
  return new Promise((resolve, reject) => {
    trial.open((send) =>
      send("hello", { protocol: PROTOCOL, ...identity, resume: true }).then(resolve, reject),
    );
  }).finally(() => trial.close());
}
