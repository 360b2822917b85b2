// The solutions of the rounds that are over: the last one under the puzzle, and all at the end.

import { t } from "../language/text.js";
import { h, live } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";
import { describeMiss, KINDS } from "./kinds.js";
import { roundsOf } from "./rounds.js";

export function review(room, history, signal) {
  const element = h("div.review");
  const show = live(element, (rounds) => rounds.map((round) => solutionCard(round, room.now.seat)));
  const render = () => {
    const scored = roundsOf(history.events)
      .map((round, index) => ({ ...round, number: index + 1 }))
      .filter((round) => round.points);
    show(room.now.status === "over" ? scored : scored.slice(-1));
  };
  history.on("change", render, signal);
  return element;
}

/** How a seat did in a scored round, in a few words. */
export function resultOf({ puzzle, misses, points }, seat) {
  const miss = misses[seat - 1];
  const verdict = miss == null ? t("no answer") : describeMiss(puzzle, miss);
  return `${verdict}, ${t("{n} {n|point|points}", { n: points[seat - 1] })}`;
}

function solutionCard(round, seat) {
  const { number, puzzle, solution, misses } = round;
  const kind = KINDS[puzzle.kind];
  const look = misses[seat - 1] === 0 ? "span.good" : "span.muted";
  return h(
    "details.card.solution",
    { open: true },
    h(
      "summary",
      t("Round {number}: a solution", { number }),
      seat > 0 && h(look, capitalised(resultOf(round, seat))),
    ),
    solution == null ? h("p.muted", t("No solution is known.")) : kind.solution(puzzle, solution),
  );
}
