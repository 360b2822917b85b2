// The dialog behind your name.

import { session } from "../app.js";
import { openBlocks } from "../club/peace.js";
import { t } from "../language/text.js";
import { openNotifications } from "../push/switch.js";
import { href } from "../router.js";
import { ownCommand } from "../ui/command.js";
import { confirm, openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { reload } from "../ui/reload.js";
import { copyBox, linkBox, serverAddress } from "../ui/share.js";
import { openImport } from "./import.js";
import { openRecovery } from "./recovery.js";
import { openSwitch } from "./switching.js";
import { toFragment } from "./transfer.js";

export function openAccount() {
  const identity = session.welcome;
  return openDialog(identity.name, () => [
    h("a", { href: href({ player: identity.name }) }, t("Your recent games")),
    // Folded, because this screen may be on a projector.
    h(
      "details",
      h("summary", t("Move to another device or the terminal")),
      h(
        "div.stack",
        h("p.muted", t("Whoever has one of these can play as you, so keep them to yourself.")),
        linkBox(t("Open this link on the other device"), toFragment(identity)),
        ownCommand(t("Or run this in a terminal"), "ketting identity import", serverAddress()),
        copyBox(t("Your token"), identity.token),
      ),
    ),
    h(
      "div.actions",
      button(t("Recovery link"), openRecovery),
      button(t("Switch to a new name"), openSwitch),
      button(t("Notifications"), openNotifications),
      button(t("Blocked players"), openBlocks),
    ),
    h("footer", button(t("Use another name"), openImport), button(t("Forget me"), forget)),
  ]);
}

async function forget() {
  const consequence = t("Unless this name is on another device too, it is lost for good.");
  if (
    !(await confirm(
      t("Forget {name}?", { name: session.name }),
      consequence,
      t("Forget this name"),
    ))
  )
    return;
  await session.forget();
  reload();
}
