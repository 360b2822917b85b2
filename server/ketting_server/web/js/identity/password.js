// Asks for the server's password, in place of whichever view was asked for.

import { session } from "../app.js";
import { useSlip } from "../group/joining.js";
import { t } from "../language/text.js";
import { form, InvalidInput } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { openImport } from "./import.js";

export function startPasswordGate() {
  const password = textField(t("Server password"), { type: "password", required: true });
  const unlock = async () => {
    if (await session.unlock(password.value)) return;
    password.input.select();
    throw new InvalidInput(t("that is not this server’s password"));
  };
  const slip = textField(t("Or the code on your slip"), { required: true, autocapitalize: "off" });
  const gate = h(
    "section.gate.card.stack",
    { role: "main" },
    h("h1", t("This server has a password")),
    h(
      "p.muted",
      t("Ask your host for it. This browser remembers it."),
      " ",
      button(t("I have a name on another device"), openImport, ".link"),
    ),
    form(password.element, t("Continue"), unlock),
    form(slip.element, t("Go to my class"), () => useSlip(slip.value)),
  );
  session.on("locked", () => {
    if (gate.isConnected) return;
    for (const dialog of document.querySelectorAll("dialog")) {
      if (!dialog.matches(".lasting")) dialog.close();
    }
    if (document.fullscreenElement) document.exitFullscreen();
    document.querySelector("main")?.before(gate);
    password.input.focus();
  });
  session.on("welcome", () => {
    gate.remove();
    password.input.value = slip.input.value = "";
  });
}
