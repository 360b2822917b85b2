// Handing in a file or a folder, by dropping it anywhere on the page or by picking it, and how it
// fared.

import { connection, session } from "../app.js";
import { ensureName } from "../identity/naming.js";
import { translateRefusal } from "../language/refusals.js";
import { t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { randomHex } from "../net/random.js";
import { sendInPieces } from "../net/upload.js";
import { href } from "../router.js";
import { openCommand, ownCommand } from "../ui/command.js";
import { InvalidInput } from "../ui/dialog.js";
import { button, h, live } from "../ui/dom.js";
import { ordinal, sentence } from "../ui/format.js";
import { asOneFile, dropped, picked, someOf } from "./folder.js";
import { kitLinks } from "./kits.js";
import { organises } from "./organising.js";
import { openLog } from "./versions.js";
import { ratingOf } from "./words.js";

/**
 * @import { Item } from "./folder.js"
 * @import { League, Row, Version } from "./types.js"
 */

/**
 * @param {string} code
 * @param {AbortSignal} signal
 */
export function handIn(code, signal) {
  const note = h("p", { role: "alert" });
  const take = async (/** @type {Item[]} */ items) => {
    if (zone.ariaBusy || !items.length) return;
    zone.ariaBusy = "true";
    note.className = "muted";
    try {
      await send(code, items, (news) => note.replaceChildren(news));
    } catch (error) {
      const isUnreadable = error instanceof DOMException;
      if (!(isUnreadable || error instanceof Refusal || error instanceof InvalidInput)) throw error;
      note.className = "problem";
      const cause = isUnreadable
        ? t("the file has changed or is gone; pick it again")
        : error.message;
      note.textContent = sentence(cause);
      if (note.textContent === parts.advice.textContent) note.replaceChildren();
    } finally {
      zone.ariaBusy = null;
    }
  };
  const zone = h(
    "div.drop-zone",
    h("p", t("Drop a source file, a folder or a zip here")),
    h(
      "div.actions",
      picker(t("Choose a file"), { multiple: true }, take, ".primary"),
      picker(t("Choose a folder"), { webkitdirectory: true }, take),
    ),
  );
  acceptDrops(zone, take, signal);

  const parts = { outcome: h("div.stack", { role: "status" }), advice: h("div.stack") };
  const command = h("div.stack");
  const terminal = h("details", h("summary", t("From a terminal")), command);
  const [title, kits] = [h("h2", t("Your entry")), kitLinks()];
  const element = h(
    "section.card.stack",
    title,
    parts.outcome,
    zone,
    parts.advice,
    note,
    kits,
    terminal,
  );
  const showOutcome = live(parts.outcome, (/** @type {[Row, Version, boolean] | null} */ own) =>
    own ? describe(code, ...own) : null,
  );
  const showAdvice = live(
    parts.advice,
    (/** @type {string} */ text) => text && h("p.muted.small", text),
  );
  const showCommand = live(command, (/** @type {string} */ name) => [
    name
      ? ownCommand(t("Command"), `ketting submit bot.py --wait --league ${code}`)
      : openCommand(t("Command"), "ketting submit bot.py --wait --league", { league: code }),
    h("p.muted.small", t("Put your own file or folder in place of bot.py.")),
  ]);

  /** @param {League} league */
  const show = async (league) => {
    const row = league.rows.find(({ name }) => name === session.name);
    zone.hidden = kits.hidden = terminal.hidden = !league.hand_in.open;
    element.hidden = zone.hidden && !row && (league.status !== "open" || organises(league));
    const advice = adviceFor(league, row);
    showAdvice(advice);
    if (note.textContent === advice) note.replaceChildren();
    showCommand(session.name);
    const asked = row && { league: code, name: row.name, version: row.latest };
    const [newest] = asked ? (await connection.request("versions", asked)).versions : [];
    showOutcome(newest && [row, { ...newest, log: null }, league.status === "over"]);
  };
  return { element, show };
}

/**
 * @param {string} league
 * @param {Item[]} items
 * @param {(news: string) => void} tell
 */
async function send(league, items, tell) {
  const { file, leftOut } = await asOneFile(items, session.welcome.limits.entry_bytes);
  if (!(await ensureName())) return;
  tell(t("Sending {file}…", { file: file.name }));
  await sendInPieces("submit", file, { league, key: randomHex(12), file: file.name });
  tell(leftOut.length ? t("Left out: {files}.", { files: someOf(leftOut) }) : "");
}

/**
 * @param {string} label
 * @param {object} attributes of the file input
 * @param {(items: Item[]) => unknown} take
 */
function picker(label, attributes, take, classes = "") {
  const onchange = () => {
    take(picked([...input.files]));
    input.value = "";
  };
  const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
  return [button(label, () => input.click(), classes), input];
}

/**
 * @param {League} league
 * @param {Row | undefined} row
 */
function adviceFor({ status, hand_in, roster_size, group }, row) {
  if (status !== "open" || row?.status === "removed") return "";
  if (!hand_in.open) return sentence(translateRefusal({ code: "not_allowed", ...hand_in }));
  if (hand_in.late)
    return t("You have no entry that works, so you can still hand in. It counts as late.");
  const isUnknown = roster_size && !row && !group;
  return isUnknown ? t("Use your first and last name, as your teacher has them.") : "";
}

/**
 * The whole page takes a drop, since a browser would open a file that lands beside the zone.
 * @param {HTMLElement} zone
 * @param {(items: Item[]) => unknown} take
 * @param {AbortSignal} signal
 */
function acceptDrops(zone, take, signal) {
  /** @param {DragEvent} event */
  const follow = (event) => {
    const { type, dataTransfer } = event;
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
    if (type === "drop" && !zone.hidden) take(dropped(dataTransfer));
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, follow, { signal });
  }
}

/**
 * @param {string} code
 * @param {Row} row
 * @param {Version} newest
 * @param {boolean} isOver
 */
function describe(code, row, newest, isOver) {
  const n = { n: String(newest.version) };
  const all = href({ league: code, entrant: row.name });
  const link = h("a", { href: all }, t("Your versions and games"));
  if (row.status === "removed") return [h("p.problem", t("Removed from the league")), link];
  if (isOver && row.place) {
    return [h("p.good", t("You came {place}.", { place: ordinal(row.place) })), link];
  }
  if (newest.status === "good") {
    return [h("p.good", t("Version {n} is playing.", n)), h("p.rating", ratingOf(newest)), link];
  }
  const hasFailed = newest.status === "failed";
  return [
    hasFailed
      ? h("p.problem", t("Version {n} did not build or start.", n))
      : h("p", t("Version {n} is handed in, and waits to be built.", n)),
    newest.problem && h("p.small", { lang: "en" }, sentence(newest.problem)),
    hasFailed && button(t("Show the log"), () => openLog(code, row.name, newest.version)),
    row.place && h("p.muted", t("Version {n} plays on.", { n: String(row.version) })),
    link,
  ];
}
