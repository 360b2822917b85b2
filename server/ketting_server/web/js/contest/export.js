// Standings as files.

import { csvText } from "../ui/csv.js";

const COLUMNS = ["place", "name", "bot", "points", "tiebreak", "wins", "games", "forfeits", "byes"];

export function toCsv({ rows }) {
  return csvText([COLUMNS, ...rows.map((row) => COLUMNS.map((column) => row[column]))]);
}

export function toJson(standings) {
  // These two belong to the message, not to the standings.
  const file = { ...standings, id: undefined, type: undefined };
  return `${JSON.stringify(file, null, 2)}\n`;
}
