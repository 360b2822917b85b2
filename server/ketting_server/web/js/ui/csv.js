// Rows as a CSV file in which no spreadsheet takes anybody's text for a formula.

// Tells a spreadsheet that the file is UTF-8.
const BYTE_ORDER_MARK = "\ufeff";

/** @param {unknown[][]} rows */
export function csvText(rows) {
  return BYTE_ORDER_MARK + rows.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
}

/** @param {unknown} value */
function csvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  // An apostrophe keeps a spreadsheet from running a name as a formula.
  const text = /^\s*[=+\-@＝＋－＠]/.test(value) ? `'${value}` : value;
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
