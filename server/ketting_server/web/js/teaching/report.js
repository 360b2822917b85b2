// The host's table of results: each pupil in each round, with their answers and as a file.

import { t } from "../language/text.js";
import { isClass } from "../race/progress.js";
import { resultOf, scoredRounds, solutionCard } from "../race/review.js";
import { openDialog } from "../ui/dialog.js";
import { button, h, live } from "../ui/dom.js";
import { clockFace, isolated } from "../ui/format.js";
import { table } from "../ui/table.js";
import { exportResults } from "./results-file.js";

/** @import { History, Player, Puzzle, Result, Room } from "../race/types.js" */
/** @import { Results } from "../race/results.js" */
/** @typedef {{ number: number, puzzle: Puzzle }} Round */
/** @typedef {{ name: string, rows: Result[] }} Pupil */

/**
 * @param {Room} room
 * @param {History} history
 * @param {Results} results
 * @param {AbortSignal} signal
 */
export function classReport(room, history, results, signal) {
  const element = h("section.card.stack.report");
  const save = async () => exportResults(room, await results.read());
  const show = live(
    element,
    (/** @type {[Pupil[], Round[]]} */ [pupils, rounds]) =>
      rounds.length > 0 && [
        h("header", h("h2", t("Results")), button(t("Export CSV"), save)),
        h("div.sideways", resultsTable(pupils, rounds)),
      ],
  );
  const render = () => {
    const { players, status } = room.now;
    const isShown = room.moderates && (isClass(room) || (status === "over" && players.length > 1));
    /** @type {Pupil[]} */
    const pupils = players
      // Whoever is only out of the group keeps the results that they have.
      .filter((/** @type {Player} */ { name }) => !room.hasRemoved(name) || results.of(name).length)
      .map((/** @type {Player} */ { name }) => ({
        name: room.listedAs(name),
        rows: results.of(name),
      }));
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    pupils.sort((a, b) => compare(a.name, b.name));
    show(isShown ? [pupils, scoredRounds(room, history, results)] : [[], []]);
  };
  for (const source of [room, history, results]) source.on("change", render, signal);
  return element;
}

/**
 * @param {Pupil[]} pupils
 * @param {Round[]} rounds
 */
function resultsTable(pupils, rounds) {
  const columnFor = (/** @type {Round} */ { number, puzzle }) => {
    const resultIn = (/** @type {Pupil} */ { rows }) => rows.find((row) => row.round === number);
    const rows = pupils.flatMap((pupil) => resultIn(pupil) ?? []);
    const solved = rows.filter((row) => row.miss === 0).length;
    return {
      title: [t("Round {number}", { number }), h("small", `${solved}/${rows.length} ✓`)],
      kind: ".mark",
      cell: (/** @type {Pupil} */ pupil) => mark(puzzle, resultIn(pupil)),
    };
  };
  const name = (/** @type {Pupil} */ pupil) =>
    button(h("bdi", pupil.name), () => openAnswers(pupil, rounds), ".link");
  const score = (/** @type {Pupil} */ { rows }) =>
    h(
      "strong",
      rows.reduce((total, row) => total + row.points, 0),
    );
  const columns = [
    { title: t("Player"), cell: name },
    { title: t("Score"), kind: ".number", cell: score },
    ...rounds.map(columnFor),
  ];
  return table(t("Results"), columns, pupils);
}

/**
 * @param {Puzzle} puzzle
 * @param {Result | undefined} result
 */
function mark(puzzle, result) {
  if (!result) return null;
  const { miss, points, took_ms: took } = result;
  const [look, sign] = miss === null ? ["muted", "–"] : miss ? ["bad", "✗"] : ["good", "✓"];
  const verdict = resultOf(puzzle, miss, points);
  return [
    h(`span.${look}`, { role: "img", title: verdict, "aria-label": verdict }, sign),
    took !== null && h("small.muted", ` ${clockFace(took)}`),
  ];
}

/**
 * @param {Pupil} pupil
 * @param {Round[]} rounds
 */
function openAnswers({ name, rows }, rounds) {
  const card = (/** @type {Result} */ row) => {
    const label = t("Best of {n} {n|attempt|attempts}", { n: row.attempts });
    return rounds[row.round - 1] && solutionCard(rounds[row.round - 1], row, label);
  };
  return openDialog(isolated(name), () => h("div.review", rows.map(card)), ".wide");
}
