// Standings as files.

import { shownName } from "../room/names.js";
import { csvText } from "../ui/csv.js";

const COLUMNS = [
  ...["place", "name", "bot", "points", "tiebreak", "wins", "games", "forfeits", "byes", "status"],
  ...["crashes", "timeouts", "illegal", "mean_ms", "longest_ms"],
];

export function toCsv({ rows }) {
  const placed = rows.map((row) => ({ ...row, name: shownName(row), place: row.place || null }));
  return csvText([COLUMNS, ...placed.map((row) => COLUMNS.map((column) => row[column]))]);
}

export function toJson(standings) {
  // These two belong to the message, not to the standings.
  const file = { ...standings, id: undefined, type: undefined };
  return `${JSON.stringify(file, null, 2)}\n`;
}
