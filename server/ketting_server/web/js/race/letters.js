// Find a value for each letter that gives every word its total.

import { t } from "../language/text.js";
import { fill, h } from "../ui/dom.js";
import { minus } from "../ui/format.js";
import { markedWords, numberKeys, tiles, valuedWords } from "./tiles.js";
import { evaluate, faults, keyOf, tally, totalsOf, wrongTotals } from "./word-rules.js";

export const letters = {
  title: t("Crack the letters"),
  question: ({ low, high }) =>
    t(
      "Give each letter a different number from {low} to {high}, so that every word adds up to its total.",
      { low: minus(low), high: minus(high) },
    ),
  describeMiss: (miss) => t("{n} wrong", { n: miss }),
  editor,
  solution: (puzzle, values) => valuedWords(puzzle.words, keyOf(puzzle.alphabet, values)),
  attempt: ({ alphabet, words, totals }, values) => {
    const key = keyOf(alphabet, values);
    return markedWords(words, key, totalsOf(words, key), totals);
  },
};

function editor(puzzle, best, submit) {
  const alphabet = [...puzzle.alphabet];
  const inputs = alphabet.map((letter, index) =>
    h("input", {
      ...numberKeys(puzzle.low < 0),
      "aria-label": t("Value of {text}", { text: letter }),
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
  const style = { "--digits": Math.max(`${puzzle.low}`.length, `${puzzle.high}`.length) };
  return h("div", h("div.letter-key", { oninput, style }, key), problem, clues);
}

function clue(word, goal, key) {
  const { total, complete } = tally(word, key);
  const isBegun = [...word].some((letter) => key.get(letter) !== null);
  const isRight = complete && total === goal;
  const verdict = complete ? (isRight ? "span.good" : "span.bad") : "span.muted";
  const sum = { sum: minus(total) };
  const progress = isRight ? "✓" : complete ? t("is {sum}", sum) : t("so far {sum}", sum);
  return h(
    "li",
    tiles(word, key),
    isBegun && h(verdict, progress),
    h("b.total", `= ${minus(goal)}`),
  );
}

function explain({ low, high }, found, alphabet) {
  const having = (fault) => alphabet.filter((_, index) => found[index] === fault).join(", ");
  const range = { letters: having("range"), low: minus(low), high: minus(high) };
  if (range.letters) return t("{letters}: pick from {low} to {high}.", range);
  return (
    having("twice") &&
    t("{letters}: each letter needs a number of its own.", { letters: having("twice") })
  );
}
