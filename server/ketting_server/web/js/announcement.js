// The operator's announcement, above every view.

import { connection } from "./app.js";
import { t } from "./language/text.js";
import { h, iconButton, live } from "./ui/dom.js";

/** @typedef {{ type?: string, text?: string, restart_ms?: number }} Message */

const TICK_MS = 1000;

export function startAnnouncements() {
  const element = h("aside.announcement", { role: "status" });
  document.querySelector("#summons")?.before(element);
  let timer = 0;

  const dismiss = () => take({});
  const show = live(
    element,
    (/** @type {string[]} */ [restart, text]) =>
      Boolean(restart || text) && [
        h("p", restart && h("strong", restart, " "), h("bdi", text)),
        iconButton("close", t("Close"), dismiss),
      ],
  );

  /** @param {Message} announcement */
  const take = ({ text = "", restart_ms: restartMs }) => {
    const due = Date.now() + (restartMs ?? 0);
    const render = () => show([restartMs === undefined ? "" : warning(due - Date.now()), text]);
    clearInterval(timer);
    if (restartMs !== undefined) timer = setInterval(render, TICK_MS);
    render();
  };
  connection.on("message", (/** @type {Message} */ message) => {
    // After a welcome, the server repeats what still holds.
    if (message.type === "announcement" || message.type === "welcome") take(message);
  });
}

/** @param {number} ms */
function warning(ms) {
  const n = Math.ceil(ms / 60_000);
  const when =
    n > 0
      ? t("The server restarts in {n} {n|minute|minutes}.", { n })
      : t("The server is about to restart.");
  return `${when} ${t("Games go on afterwards.")}`;
}
