// Hands a shared computer over to the next person.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { reload } from "../ui/reload.js";
import { ensureName } from "./naming.js";
import { recoveryLink } from "./recovery.js";

export function openSwitch() {
  const { name } = session;
  const proceed = async () => {
    history.replaceState({ switching: true }, "");
    await session.forget();
    reload();
  };
  return openDialog(t("Switch to a new name"), (/** @type {() => void} */ close) => [
    h(
      "p",
      t("This browser will forget {name}, who needs the recovery link to come back.", { name }),
    ),
    // Folded, because the next person may be the one who is looking.
    h("details", h("summary", t("Show the recovery link")), recoveryLink()),
    h(
      "footer",
      button(t("Cancel"), () => close()),
      button(t("Forget and switch"), proceed, ".danger"),
    ),
  ]);
}

/** After the reload, ask who is there now: in this tab, and not in the others that reload. */
export async function finishSwitch() {
  if (!history.state?.switching) return;
  history.replaceState(null, "");
  await session.greeted;
  await ensureName();
}
