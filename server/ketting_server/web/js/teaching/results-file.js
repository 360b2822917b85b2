// A race's results as a CSV file, in the teacher's language.

import { t } from "../language/text.js";
import { studentNumbers } from "../room/roster.js";
import { csvText } from "../ui/csv.js";
import { GAMES } from "../ui/format.js";
import { download } from "../ui/share.js";

/** @import { Result, Room } from "../race/types.js" */
/** @typedef {[heading: string, cell: (row: Result) => unknown]} Column */

/** @type {Column[]} */
const COLUMNS = [
  [t("round#column"), (row) => row.round],
  [t("answer#column"), ({ answer }) => (answer === null ? null : JSON.stringify(answer))],
  [t("miss#column"), (row) => row.miss],
  [t("attempts#column"), (row) => row.attempts],
  [t("took_ms#column"), (row) => row.took_ms],
  [t("points#column"), (row) => row.points],
];

/**
 * @param {Room} room
 * @param {Result[]} rows
 */
export async function exportResults(room, rows) {
  const numbers = await studentNumbers(room);
  /** @type {Column[]} */
  const columns = [[t("name#column"), ({ name }) => room.listedAs(name)]];
  if (numbers) columns.push([t("student_id#column"), ({ name }) => numbers.get(name)]);
  columns.push(...COLUMNS);
  const lines = rows.map((row) => columns.map(([, cell]) => cell(row)));
  download(fileName(room), "text/csv", csvText([columns.map(([heading]) => heading), ...lines]));
}

/**
 * The title, and the day and time on which the room was opened.
 * @param {Room} room
 */
function fileName({ now }) {
  const title = now.title || GAMES[/** @type {keyof typeof GAMES} */ (now.game)];
  const opened = new Date(now.opened_at || Date.now());
  const local = new Date(opened.getTime() - opened.getTimezoneOffset() * 60_000).toISOString();
  const words = title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${[...words, local.slice(0, 10), local.slice(11, 16).replace(":", "")].join("-")}.csv`;
}
