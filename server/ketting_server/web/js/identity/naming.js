// Asks for a name at the moment that one is needed.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { form, InvalidInput, openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { openImport } from "./import.js";

/** Resolves to whether you have a name, after asking for one if need be. */
export async function ensureName() {
  await session.catchUp();
  if (!session.name) await openDialog(t("Pick a name"), nameForm);
  return Boolean(session.name);
}

function nameForm(close) {
  const name = textField(t("Your name"), { required: true, autofocus: true });
  const password = textField(t("Server password"), { type: "password" });
  password.element.hidden = true;

  const claim = async () => {
    try {
      // The name may have come through after all, on a connection that was made since.
      if (!session.name) await session.claim(name.value.trim(), password.value || undefined);
      close();
    } catch (error) {
      throw explained(error);
    }
  };

  const explained = (error) => {
    if (error.code === "bad_token") return new InvalidInput(t("that name is taken; pick another"));
    if (error.code !== "bad_password") return error;
    password.element.hidden = false;
    password.input.focus();
    if (password.value) return new InvalidInput(t("that is not this server’s password"));
    return new InvalidInput(t("a new name needs this server’s password; ask your host"));
  };

  const elsewhere = button(t("I have a name on another device"), openImport, ".link");
  const hint = h("p.muted", t("No account needed: this browser remembers you."), " ", elsewhere);
  return form([name.element, password.element, hint], t("Continue"), claim);
}
