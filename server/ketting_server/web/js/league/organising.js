// What an organiser can do to a league.

import { connection, session } from "../app.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { ownCommand } from "../ui/command.js";
import { confirm, form, openDialog } from "../ui/dialog.js";
import { button, h, live } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { download, linkBox } from "../ui/share.js";
import { exported } from "./export.js";
import { awaited, openFinal, openReopening } from "./final.js";
import { openSettings } from "./settings.js";

/**
 * @import { ListedNames } from "../group/names.js"
 * @import { League, Unbuilt } from "./types.js"
 * @typedef {{ status: string, unbuilt: Unbuilt[], name: string }} Stage
 */

/** @param {League} league */
export function organises({ organiser, co_organisers }) {
  return [organiser, ...co_organisers].includes(session.name);
}

/**
 * @param {League} first
 * @param {ListedNames} names
 */
export function organiserCard(first, names) {
  const { league: code, group } = first;
  let latest = first;
  const element = h("div");
  const render = (/** @type {Stage} */ { status, unbuilt }) =>
    h(
      "section.card.stack",
      h("h2", t("For the organiser")),
      awaited(code, unbuilt, names),
      h(
        "div.actions.even",
        status === "open"
          ? button(t("Play the final"), () => openFinal(code, names), ".primary")
          : button(t("Reopen"), () => openReopening(latest)),
        button(t("Settings"), () => openSettings(latest)),
        button(t("Export"), () => openExport(code), status === "over" ? ".primary" : ""),
      ),
      // A group's members find it by themselves.
      !group && linkBox(t("Link for the class"), href({ league: code })),
      status !== "over" && ownCommand(t("Run a worker"), `ketting league work ${code}`),
    );
  const showStage = live(element, (/** @type {Stage | false} */ stage) => stage && render(stage));
  const show = (/** @type {League} */ league) => {
    latest = league;
    const unbuilt = league.status === "closed" ? (league.unbuilt ?? []) : [];
    showStage(organises(league) && { status: league.status, unbuilt, name: session.name });
  };
  return { element, show };
}

/**
 * The button that disqualifies an entrant, or undoes that.
 * @param {string} league
 * @param {{ name: string, listed_as: string, isRemoved: boolean }} entrant
 */
export function removalButton(league, { name, listed_as, isRemoved }) {
  const change = (/** @type {object} */ fields) =>
    connection.request("change_league", { league, ...fields });
  if (isRemoved) return button(t("Readmit"), () => change({ readmit: name }));
  const remove = async () => {
    const question = t("Remove {name}?", { name: isolated(listed_as) });
    const consequence = t("They get no place, and lose their remaining games in a final.");
    if (await confirm(question, consequence, t("Remove"))) await change({ remove: name });
  };
  return button(t("Remove from the league"), remove);
}

/** @param {string} code */
function openExport(code) {
  const progress = h("progress", { hidden: true, "aria-label": t("Export") });
  /** @type {(done: number, max: number) => unknown} */
  const tell = (value, max) => Object.assign(progress, { hidden: false, max, value });
  const content = [
    h("p", t("The zip has the results, everything that was handed in, the logs and the replays.")),
    h(
      "details",
      h("summary", t("With a report and feedback pages, from a terminal")),
      h("div.stack", ownCommand(t("Command"), `ketting league export ${code} grades`)),
    ),
    h("div.progress", progress),
  ];
  /** @type {(close: () => void, signal: AbortSignal) => HTMLElement} */
  const render = (close, signal) =>
    form(content, t("Download the zip"), async () => {
      const zip = await exported(code, tell, signal);
      if (zip) download(`league-${code}.zip`, zip.type, zip);
      close();
    });
  return openDialog(t("Export"), render);
}
