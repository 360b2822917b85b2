// Standings as files.

const COLUMNS = ["place", "name", "bot", "points", "tiebreak", "wins", "games", "forfeits", "byes"];
// Tells a spreadsheet that the file is UTF-8.
const BYTE_ORDER_MARK = "\ufeff";

export function toCsv({ rows }) {
  const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => csvCell(row[column])))];
  return BYTE_ORDER_MARK + lines.map((cells) => `${cells.join(",")}\r\n`).join("");
}

export function toJson(standings) {
  // These two belong to the message, not to the standings.
  const file = { ...standings, id: undefined, type: undefined };
  return `${JSON.stringify(file, null, 2)}\n`;
}

function csvCell(value) {
  if (typeof value !== "string") return String(value);
  // An apostrophe keeps a spreadsheet from running a name as a formula.
  const text = /^\s*[=+\-@＝＋－＠]/.test(value) ? `'${value}` : value;
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
