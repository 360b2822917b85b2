// An entrant's versions. The server gives the files and the logs only to whom they concern.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { openDialog } from "../ui/dialog.js";
import { button, h, live } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { download } from "../ui/share.js";
import { table } from "../ui/table.js";
import { logOf, moment, ratingOf } from "./words.js";

/** @import { Version } from "./types.js" */

const STATUSES = {
  waiting: t("Waits to be built"),
  good: t("Built"),
  failed: t("Did not build or start"),
  skipped: t("Replaced before it was built"),
};

/**
 * @param {string} league
 * @param {string} name
 */
export function versionList(league, name) {
  const element = h("section.card.roomy.versions");
  /** @type {(title: string, kind: string, cell: (version: Version) => unknown) => object} */
  const column = (title, kind, cell) => ({ title, kind, cell });
  const columns = [
    column(t("Version"), ".number", ({ version }) => version),
    column(
      t("Handed in"),
      ".grow",
      ({ submitted_at, late, status, problem, version, entry, file }) => [
        h(status === "failed" ? "span.problem" : "span", STATUSES[status]),
        problem && h("small", { lang: "en" }, sentence(problem)),
        h("small.muted", moment(submitted_at), late && ` · ${t("late")}`),
        h(
          "div.actions",
          file !== null && button(t("Show the log"), () => openLog(league, name, version), ".link"),
          entry && button(h("bdi", file), () => save(league, entry), ".link"),
        ),
      ],
    ),
    column(t("Rating"), ".number", ratingOf),
    column(t("Games"), ".number.optional", ({ status, games }) => status === "good" && games),
  ];
  const show = live(element, (/** @type {Version[]} */ all) => table(t("Versions"), columns, all));
  const refresh = async () =>
    show((await connection.request("versions", { league, name })).versions);
  return { element, refresh };
}

/**
 * @param {string} league
 * @param {string} name
 * @param {number} version
 */
export async function openLog(league, name, version) {
  const [found] = (await connection.request("versions", { league, name, version })).versions;
  const problem = found?.problem && h("p.problem", { lang: "en" }, sentence(found.problem));
  const title = t("The log of version {n}", { n: String(version) });
  openDialog(title, () => [problem, logOf(found?.log)], ".wide.log");
}

/**
 * @param {string} league
 * @param {string} entry
 */
async function save(league, entry) {
  const file = await handedIn(league, entry);
  download(file.name, "application/octet-stream", file);
}

/**
 * A version's file, as it was handed in.
 * @param {string} league
 * @param {string} entry
 */
export async function handedIn(league, entry) {
  let content = "";
  for (;;) {
    const piece = await connection.request("download", { league, entry, offset: content.length });
    content += atob(piece.data);
    if (piece.more) continue;
    const bytes = Uint8Array.from(content, (char) => char.charCodeAt(0));
    return new File([bytes], piece.file);
  }
}
