// The server as a whole: its health, an announcement, and deleting a group.

import { connection, session } from "../app.js";
import { t } from "../language/text.js";
import { confirm, form } from "../ui/dialog.js";
import { button, h, live } from "../ui/dom.js";
import { numberField, textField } from "../ui/fields.js";
import { toast } from "../ui/toast.js";
import { codeIn, moment } from "./parts.js";

const POLL_MS = 5000;
const MINUTE_MS = 60_000;

/** @param {AbortSignal} signal */
export function serverView(signal) {
  const card = (/** @type {string} */ title, /** @type {unknown} */ content) =>
    h("section.card.stack", h("h2", title), content);
  return h(
    "div.stack",
    card(t("Health"), health(signal)),
    card(t("Announcement"), announcing()),
    card(t("Delete a group"), deletingGroup()),
  );
}

/** @param {AbortSignal} signal */
function health(signal) {
  const [verdict, counts] = [h("p", { role: "status" }), h("div.stack")];
  const show = live(counts, figures);
  // Over HTTP, since a server that can't store anything answers no request.
  const probe = async () => {
    const status = await fetch("healthz").then(
      (reply) => reply.status,
      () => 0,
    );
    const trouble =
      status === 503 ? t("Moves can’t be stored now.") : t("The server doesn’t answer.");
    verdict.className = status === 200 ? "good" : "bad";
    verdict.textContent = status === 200 ? t("Moves are being stored.") : trouble;
  };
  let isAsking = false;
  const poll = async () => {
    probe();
    if (isAsking) return;
    isAsking = true;
    show(await connection.request("get_health").finally(() => (isAsking = false)));
  };
  const timer = setInterval(poll, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  poll();
  return [verdict, counts];
}

/** @param {Record<string, number>} now */
function figures(now) {
  const list = (/** @type {[string, string | number][]} */ pairs) =>
    h(
      "dl.figures",
      pairs.map(([label, value]) => h("div", h("dt.muted.small", label), h("dd", value))),
    );
  return [
    list([
      [t("Players"), now.players],
      [t("Unfinished rooms"), now.rooms],
      [t("Reports"), now.reports],
      [t("Nodes"), now.nodes],
    ]),
    h("h3", t("This node, since {time}", { time: moment(now.started_at) })),
    list([
      [t("Version"), session.welcome.version],
      [t("Connections"), now.connections],
      [t("Moves"), now.moves],
      [t("Mean time to store"), t("{n} ms", { n: now.commit_ms })],
      [t("Mean delay"), t("{n} ms", { n: now.lag_ms })],
    ]),
  ];
}

function announcing() {
  const text = textField(t("Message"), { maxlength: 300, spellcheck: "true" });
  const limits = { required: false, min: 0, max: 1440 };
  const restart = numberField(t("Minutes until a restart, if there is one"), limits);
  const announce = async (/** @type {{ text?: string, restart_ms?: number }} */ fields) => {
    await connection.request("announce", fields);
    const isEmpty = !fields.text && fields.restart_ms === undefined;
    toast(isEmpty ? t("The announcement is taken back.") : t("Everybody has been told."));
  };
  const send = () =>
    announce({ text: text.value.trim(), restart_ms: restart.value && restart.value * MINUTE_MS });
  const takeBack = button(t("Take the last one back"), () => announce({}), ".link");
  return [form([text.element, restart.element], t("Tell everybody"), send), h("p", takeBack)];
}

function deletingGroup() {
  const code = textField(t("A group’s code or link"), { required: true, autocapitalize: "off" });
  const remove = async () => {
    const consequence = t("Its roster, events, entries and marks go for good.");
    if (!(await confirm(t("Delete this group?"), consequence, t("Delete")))) return;
    await connection.request("delete_group", { group: codeIn(code.value, "group") });
    code.input.value = "";
    toast(t("The group is deleted."));
  };
  return form(code.element, t("Delete"), remove);
}
