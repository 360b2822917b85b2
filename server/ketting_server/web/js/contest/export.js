// Standings as files.

import { shownName } from "../room/names.js";
import { studentNumbers } from "../room/roster.js";
import { csvText } from "../ui/csv.js";

const COLUMNS = [
  ...["place", "name", "bot", "points", "tiebreak", "wins", "games", "forfeits", "byes", "status"],
  ...["crashes", "timeouts", "illegal", "mean_ms", "longest_ms"],
];

export async function toCsv(standings) {
  const numbers = await studentNumbers({ now: standings });
  const hasNumbers = [...(numbers?.values() ?? [])].some(Boolean);
  const columns = hasNumbers ? COLUMNS.toSpliced(2, 0, "student_id") : COLUMNS;
  const placed = standings.rows.map((row) => ({
    ...row,
    name: shownName(row),
    student_id: numbers?.get(row.name),
    place: row.place || null,
  }));
  return csvText([columns, ...placed.map((row) => columns.map((column) => row[column]))]);
}

export function toJson(standings) {
  // These two belong to the message, not to the standings.
  const file = { ...standings, id: undefined, type: undefined };
  return `${JSON.stringify(file, null, 2)}\n`;
}
