// The players' reports, each with its chat.

import { connection } from "../app.js";
import { rich, t } from "../language/text.js";
import { confirm, openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { item, listing, moment, transcript } from "./parts.js";
import { openPlayer } from "./player.js";

/**
 * @typedef {object} Report
 * @property {string} report
 * @property {string} reporter
 * @property {string} name
 * @property {string | null} room
 * @property {string} text
 * @property {number} sent_at
 */

export function reportsView() {
  const source = { type: "list_reports", key: "reports", nothing: t("There are no reports.") };
  return listing(source, reportItem).element;
}

/**
 * @param {Report} report
 * @param {() => Promise<void>} refresh
 */
function reportItem({ report, reporter, name, room, text, sent_at }, refresh) {
  const player = (/** @type {string} */ who) =>
    button(h("bdi", who), () => openPlayer(who).then(refresh), ".link");
  const close = async () => {
    const consequence = t("It is deleted for good, with its copy of the chat.");
    if (!(await confirm(t("Close this report?"), consequence, t("Close report")))) return;
    await connection.request("close_report", { report });
    await refresh();
  };
  return item(
    rich("{reporter} reports {name}", { reporter: player(reporter), name: player(name) }),
    [moment(sent_at)],
    [room && button(t("Chat"), () => openChat(report)), button(t("Close report"), close)],
    h("p.complaint", h("bdi", text)),
  );
}

/** @param {string} id */
async function openChat(id) {
  const { report, chat } = await connection.request("get_report", { report: id });
  const render = () => [
    h("p.muted", t("As it was on {time}.", { time: moment(report.sent_at) })),
    transcript(chat, report.name),
  ];
  await openDialog(t("Report about {name}", { name: isolated(report.name) }), render, ".wide");
}
