// Find a value for each letter that gives every word its total.

import { fill, h } from "../ui/dom.js";
import { minus } from "../ui/format.js";
import { numberKeys, tiles, valuedWords } from "./tiles.js";
import { evaluate, faults, keyOf, tally, wrongTotals } from "./word-rules.js";

export const letters = {
  title: "Crack the letters",
  question: ({ low, high }) =>
    `Give each letter a different number from ${minus(low)} to ${minus(high)}, ` +
    "so that every word adds up to its total.",
  describeMiss: (miss) => `${miss} wrong`,
  editor,
  solution: (puzzle, values) => valuedWords(puzzle.words, keyOf(puzzle.alphabet, values)),
};

function editor(puzzle, best, submit) {
  const alphabet = [...puzzle.alphabet];
  const inputs = alphabet.map((letter, index) =>
    h("input", {
      ...numberKeys(puzzle.low < 0),
      "aria-label": `Value of ${letter}`,
      value: best?.[index],
      onfocus: ({ target }) => target.select(),
    }),
  );
  const problem = h("p.problem", { role: "status" });
  const clues = h("ul.word-list");

  /** Show the totals, and return the values if they make an answer. */
  const review = () => {
    const values = inputs.map((input) => evaluate(input.value));
    const found = faults(puzzle, values);
    inputs.forEach((input, index) => (input.ariaInvalid = String(found[index] !== null)));
    problem.textContent = explain(puzzle, found, alphabet);
    const key = keyOf(puzzle.alphabet, values);
    fill(
      clues,
      puzzle.words.map((word, index) => clue(word, puzzle.totals[index], key)),
    );
    return values.includes(null) || found.some(Boolean) ? null : values;
  };
  const oninput = () => {
    const values = review();
    if (values) submit(values, wrongTotals(puzzle, values));
  };

  review();
  const key = alphabet.map((letter, index) => h("label", h("b", letter), inputs[index]));
  return h("div", h("div.letter-key", { oninput }, key), problem, clues);
}

function clue(word, goal, key) {
  const { total, complete } = tally(word, key);
  const isBegun = [...word].some((letter) => key.get(letter) !== null);
  const isRight = complete && total === goal;
  const verdict = complete ? (isRight ? "span.good" : "span.bad") : "span.muted";
  const progress = isRight ? "✓" : `${complete ? "is" : "so far"} ${minus(total)}`;
  return h(
    "li",
    tiles(word, key),
    isBegun && h(verdict, progress),
    h("b.total", `= ${minus(goal)}`),
  );
}

function explain({ low, high }, found, alphabet) {
  const having = (fault) => alphabet.filter((_, index) => found[index] === fault).join(", ");
  if (having("range")) return `${having("range")}: pick from ${minus(low)} to ${minus(high)}.`;
  return having("twice") && `${having("twice")}: each letter needs a number of its own.`;
}
