// The link that brings a name back, and the prompt to keep it somewhere.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { openDialog } from "../ui/dialog.js";
import { button, h, live } from "../ui/dom.js";
import { copyBox, download, serverAddress } from "../ui/share.js";
import { toFragment } from "./transfer.js";

/**
 * A line that asks to save the link, and is empty once that is done.
 * @param {AbortSignal} signal
 */
export function recoveryPrompt(signal) {
  const element = h("div.reminder");
  const save = async () => {
    await openRecovery();
    render();
  };
  const show = live(
    element,
    (/** @type {boolean} */ isDue) =>
      isDue && [
        h("p", t("Only this browser knows your name.")),
        button(t("Save your recovery link"), save, ".small"),
      ],
  );
  const render = () => show(Boolean(session.name) && !session.isSaved);
  session.on("welcome", render, signal);
  render();
  return element;
}

export function openRecovery() {
  return openDialog(t("Your recovery link"), (/** @type {() => void} */ close) => {
    const done = () => {
      session.isSaved = true;
      close();
    };
    return [
      h(
        "p",
        t(
          "This link brings your name and your games back, in any browser. Whoever has it can play as you, so keep it to yourself.",
        ),
      ),
      recoveryLink(),
      h("footer", button(t("I have saved it"), done, ".primary")),
    ];
  });
}

export function recoveryLink() {
  const link = serverAddress() + toFragment(session.welcome);
  const save = () => download("ketting.txt", "text/plain", `${session.name}\n${link}\n`);
  return h(
    "div.stack",
    copyBox(t("Recovery link"), link),
    h("div.actions", button(t("Download it as a file"), save)),
  );
}
