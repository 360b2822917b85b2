// The solutions of the rounds that are over: the last one under the puzzle, and all at the end.

import { t } from "../language/text.js";
import { h, live } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";
import { describeMiss, KINDS } from "./kinds.js";
import { roundsOf } from "./rounds.js";

export function review(room, history, results, signal) {
  const element = h("div.review");
  const show = live(element, (cards) => cards.map(([round, own]) => solutionCard(round, own)));
  const render = () => {
    const { status, seat, players } = room.now;
    const own = seat ? results.of(players[seat - 1].name) : [];
    const scored = scoredRounds(room, history, results);
    const shown = status === "over" ? scored : scored.slice(-1);
    show(shown.map((round) => [round, own.find((row) => row.round === round.number)]));
  };
  history.on("change", render, signal);
  results.on("change", render, signal);
  return element;
}

/** Where the server knows no solution, an answer that solved the puzzle is one. */
export function scoredRounds({ now }, history, results) {
  const found = (number) => results.rows.find((row) => row.round === number && row.miss === 0);
  return roundsOf(history.events)
    .filter((round) => round.points)
    .map(({ puzzle, misses, solution }, index) => ({
      number: index + 1,
      puzzle,
      solution: solution ?? found(index + 1)?.answer,
      wasSolved: misses.includes(0),
      isWithheld: Boolean(now.tournament && now.own_puzzles),
    }));
}

/** How somebody did in a scored round, in a few words. */
export function resultOf(puzzle, miss, points) {
  const verdict = miss == null ? t("no answer") : describeMiss(puzzle, miss);
  return `${verdict}, ${t("{n} {n|point|points}", { n: points })}`;
}

/** With somebody's `result` in that round, it has their answer under the `label`. */
export function solutionCard(round, result, label = t("Your answer")) {
  const { number, puzzle } = round;
  const look = result?.miss === 0 ? "span.good" : "span.muted";
  return h(
    "details.card.solution",
    { open: true },
    h(
      "summary",
      t("Round {number}: a solution", { number }),
      result && h(look, capitalised(resultOf(puzzle, result.miss, result.points))),
    ),
    comparison(round, result, label),
  );
}

export function solutionOf({ puzzle, solution, wasSolved, isWithheld }) {
  if (solution != null) return KINDS[puzzle.kind].solution(puzzle, solution);
  if (isWithheld) return h("p.muted", t("Other tables get this puzzle too, so no solution is shown."));
  const why = wasSolved ? t("The host can show a solution.") : t("No solution is known.");
  return h("p.muted", why);
}

function comparison(round, result, label) {
  if (result?.miss == null) return solutionOf(round);
  if (result.miss === 0) return solutionOf({ ...round, solution: result.answer });
  const { attempt, solution } = KINDS[round.puzzle.kind];
  return h(
    "div.compared",
    h("div", h("h3", label), (attempt ?? solution)(round.puzzle, result.answer)),
    h("div", h("h3", t("A solution")), solutionOf(round)),
  );
}
