// Handing in a file, by dropping it anywhere on the page or by picking it, and how it fared.

import { connection, session } from "../app.js";
import { ensureName } from "../identity/naming.js";
import { t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { randomHex } from "../net/random.js";
import { sendInPieces } from "../net/upload.js";
import { href } from "../router.js";
import { InvalidInput } from "../ui/dialog.js";
import { button, h, live } from "../ui/dom.js";
import { ordinal, sentence } from "../ui/format.js";
import { copyBox, serverAddress } from "../ui/share.js";
import { shellCommand } from "../ui/shell.js";
import { openLog } from "./versions.js";
import { ratingOf, takesEntries } from "./words.js";

/** @import { League, Row, Version } from "./types.js" */

/**
 * @param {string} code
 * @param {AbortSignal} signal
 */
export function handIn(code, signal) {
  const note = h("p", { role: "alert" });
  const picker = h("input", {
    type: "file",
    hidden: true,
    onchange: () => take([...picker.files]),
  });
  const zone = h(
    "div.drop-zone",
    h("p", t("Drop a source file or a zip here")),
    button(t("Choose a file"), () => picker.click(), ".primary"),
    picker,
  );
  const link = serverAddress() + href({ league: code });
  const terminal = h(
    "details",
    h("summary", t("From a terminal")),
    copyBox(t("Command"), shellCommand("ketting", "submit", "bot.py", "--wait", "--league", link)),
  );
  const roster = h("p.muted.small", t("Use your first and last name, as your teacher has them."));
  const outcome = h("div.stack", { role: "status" });
  const element = h("section.card.stack", h("h2", t("Your entry")), outcome, zone, roster, note);
  element.append(terminal);
  const showOutcome = live(outcome, (/** @type {[Row, Version, boolean] | null} */ own) =>
    own ? describe(code, ...own) : null,
  );

  /** @type {(files: File[], hasFolder?: boolean) => Promise<void>} */
  const take = async (files, hasFolder = false) => {
    picker.value = "";
    if (zone.ariaBusy || !files.length) return;
    zone.ariaBusy = "true";
    note.className = "muted";
    try {
      check(files, hasFolder);
      if (!(await ensureName())) return;
      note.textContent = t("Sending {file}…", { file: files[0].name });
      const fields = { league: code, key: randomHex(12), file: files[0].name };
      await sendInPieces("submit", files[0], fields);
      note.textContent = "";
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof InvalidInput)) throw error;
      note.className = "problem";
      note.textContent = sentence(error.message);
    } finally {
      zone.ariaBusy = null;
    }
  };
  acceptDrops(zone, take, signal);

  /** @param {League} league */
  const show = async (league) => {
    const row = league.rows.find(({ name }) => name === session.name);
    zone.hidden = terminal.hidden =
      !takesEntries(league) && !(league.late_entry && league.status === "open");
    roster.hidden = zone.hidden || !league.roster_size || Boolean(row || league.group);
    element.hidden = zone.hidden && !row;
    const asked = row && { league: code, name: row.name, version: row.latest };
    const [newest] = asked ? (await connection.request("versions", asked)).versions : [];
    showOutcome(newest && [row, { ...newest, log: null }, league.status === "over"]);
  };
  return { element, show };
}

/**
 * @param {File[]} files
 * @param {boolean} hasFolder
 */
function check(files, hasFolder) {
  if (hasFolder || files.length > 1) {
    throw new InvalidInput(t("put a folder or several files into one zip first"));
  }
  const most = session.welcome.limits.entry_bytes;
  if (files[0].size > most) {
    throw new InvalidInput(t("the file is larger than {n} MiB", { n: most / 2 ** 20 }));
  }
}

/**
 * The whole page takes a drop, since a browser would open a file that lands beside the zone.
 * @param {HTMLElement} zone
 * @param {(files: File[], hasFolder: boolean) => unknown} take
 * @param {AbortSignal} signal
 */
function acceptDrops(zone, take, signal) {
  /** @param {DragEvent} event */
  const follow = (event) => {
    const { type, dataTransfer } = event;
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
    if (type !== "drop" || zone.hidden) return;
    const hasFolder = [...dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    take([...dataTransfer.files], hasFolder);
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
