// A tournament's table: in full, or spread over columns so that a whole class fits a projector.

import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { rounded } from "../ui/format.js";
import { table } from "../ui/table.js";
import { playerLink } from "./leaderboard.js";

const ROWS_PER_COLUMN = 16;
const MOST_COLUMNS = 4;

const figure = (title, key, kind = "") => ({
  title,
  kind: `.number${kind}`,
  cell: (row) => rounded(row[key]),
});
const ESSENTIALS = [
  {
    title: "#",
    kind: ".place",
    cell: ({ place, games }) => h("span", { "data-place": games > 0 && place }, place || "–"),
  },
  {
    title: t("Player"),
    kind: ".grow",
    cell: (row) => playerLink(row, { [row.status]: row.status !== "in" }),
  },
  figure(t("Points"), "points", ".lead"),
];
const DETAILS = [
  figure(t("Tie-break"), "tiebreak"),
  figure(t("Wins"), "wins", ".optional"),
  figure(t("Games"), "games", ".optional"),
  figure(t("Forfeits"), "forfeits", ".optional"),
  figure(t("Byes"), "byes", ".optional"),
];

export function standingsTables(rows, isProjected) {
  const wanted = Math.min(MOST_COLUMNS, Math.ceil(rows.length / ROWS_PER_COLUMN));
  const parts = isProjected ? wanted : 1;
  const length = Math.ceil(rows.length / parts);
  const columns = parts > 1 ? ESSENTIALS : [...ESSENTIALS, ...DETAILS];
  return Array.from({ length: parts }, (_, part) =>
    h(
      "section.card.roomy",
      { style: { "--rows": length, "--parts": parts } },
      table(t("Standings"), columns, rows.slice(part * length, (part + 1) * length)),
    ),
  );
}
