// Asks for a name at the moment that one is needed.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { form, InvalidInput, openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { openImport } from "./import.js";
import { mayReplace } from "./replacing.js";

/** Resolves to whether you have a name, after asking for one if need be. */
export async function ensureName() {
  await session.catchUp();
  if (!session.name) await openDialog(t("Pick a name"), nameForm);
  return Boolean(session.name);
}

function nameForm(close, signal) {
  const name = textField(t("Your name"), { required: true, autofocus: true });
  // The name may also come from another tab, or on a connection that was made since.
  session.on("welcome", () => session.name && close(), signal);

  const claim = async () => {
    await session.catchUp();
    // The browser may keep a name that the server refuses for now, as under a ban.
    if (session.name || !(await mayReplace(name.value.trim())) || session.name) return;
    try {
      await session.claim(name.value.trim());
    } catch (error) {
      if (error.code !== "bad_token") throw error;
      throw new InvalidInput(t("that name is taken; pick another"));
    }
  };

  const elsewhere = button(t("I have a name on another device"), openImport, ".link");
  const hint = h("p.muted", t("No account needed: this browser remembers you."), " ", elsewhere);
  return form([name.element, hint], t("Continue"), claim);
}
