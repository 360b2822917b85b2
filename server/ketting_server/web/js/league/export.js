// A league as a zip to grade from: what `ketting league export` writes, but for what takes an
// engine. Like that, it is in English.

import { connection } from "../app.js";
import { csvText } from "../ui/csv.js";
import { distinctNames, printable, printableLines } from "../ui/file-names.js";
import { Zip } from "../ui/zip.js";
import { addStudent } from "./export-student.js";

/**
 * @import { Game, League, Result, Student } from "./types.js"
 */

const COLUMNS = [
  "place",
  "name",
  "points",
  "score",
  "games",
  "wins",
  "crashes",
  "timeouts",
  "illegal",
  "language",
  "problem",
  "student_id",
  "late",
  "same_as",
  "note",
  "tiebreak",
  "byes",
  "bye_points",
  "version",
  "latest",
  "rating",
  "margin",
  "listed_as",
  "player",
];

/**
 * Null if it was broken off.
 * @param {string} league
 * @param {(done: number, total: number) => unknown} tell
 * @param {AbortSignal} signal
 */
export async function exported(league, tell, signal) {
  /** @type {{ rows: Result[] }} */
  const { rows } = await connection.request("league_results", { league });
  const folders = distinctNames(rows.map(({ name }) => name));
  const students = rows.map((row, at) => ({ ...row, folder: `entries/${folders[at]}` }));
  const zip = new Zip();
  await zip.add("results.csv", csvText([COLUMNS, ...rows.map(cellsOf)]));
  const steps = [
    ...students.map((student) => () => addStudent(zip, league, student)),
    ...(await gamesOf(league)).map((game) => () => addGame(zip, league, game, students)),
  ];
  for (const [done, step] of steps.entries()) {
    if (signal.aborted) return null;
    tell(done, steps.length);
    await step();
  }
  return zip.finish();
}

/** @param {Result} row */
function cellsOf(row) {
  const cells = COLUMNS.map((column) => row[column]);
  return cells.map((cell) => (typeof cell === "string" ? printable(cell) : cell));
}

/**
 * The final's games, or else all that are kept.
 * @param {string} league
 */
async function gamesOf(league) {
  /** @type {League} */
  const { total } = await connection.request("league", { league });
  const found = [];
  for (let after; ; ) {
    /** @type {{ games: Game[], next: string | null }} */
    const { games, next } = await connection.request("league_games", { league, after });
    const wanted = games.filter(({ round }) => round || total === null);
    found.push(...wanted);
    if (!next || wanted.length < games.length) return found.reverse();
    after = next;
  }
}

/**
 * @param {Zip} zip
 * @param {string} league
 * @param {Game} game
 * @param {Student[]} students
 */
async function addGame(zip, league, { number, names }, students) {
  const { replay, logs } = await connection.request("league_game", { league, number });
  const seated = names.map((name) => students.find(({ player }) => player === name));
  const stem = `game-${String(number).padStart(4, "0")}`;
  if (replay) {
    const file = JSON.parse(replay);
    for (const [at, student] of seated.entries())
      file.players[at].name = student?.name ?? names[at];
    await zip.add(`games/${stem}.json`, `${JSON.stringify(file)}\n`);
  }
  for (const [at, student] of seated.entries()) {
    if (student && logs[at])
      await zip.add(`${student.folder}/${stem}.log`, printableLines(logs[at]));
  }
}
