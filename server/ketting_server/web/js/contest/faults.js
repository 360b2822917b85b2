// Each entrant's faults and times.

import { t } from "../language/text.js";
import { asShown } from "../room/names.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { playerName } from "../ui/people.js";
import { table } from "../ui/table.js";

/** @typedef {import("./types.js").Row} Row */

/** @param {number | null} ms */
const seconds = (ms) => (ms === null ? "" : t("{n} s", { n: Math.round(ms / 10) / 100 }));
/** @type {[string, (row: Row) => string | number][]} */
const FIGURES = [
  [t("Crashes"), (row) => row.crashes],
  [t("Timeouts"), (row) => row.timeouts],
  [t("Illegal moves"), (row) => row.illegal],
  [t("Mean turn"), (row) => seconds(row.mean_ms)],
  [t("Longest turn"), (row) => seconds(row.longest_ms)],
];

/** @param {Row[]} rows */
export function openFaults(rows) {
  const player = (/** @type {Row} */ row) => playerName(asShown(row));
  const columns = [
    { title: t("Player"), kind: ".name", cell: player },
    ...FIGURES.map(([title, cell]) => ({ title, cell, kind: ".number" })),
  ];
  const title = t("Faults and times");
  openDialog(title, () => h("div.faults", { tabindex: 0 }, table(title, columns, rows)), ".wide");
}
