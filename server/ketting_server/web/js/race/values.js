// What is each word worth?

import { t } from "../language/text.js";
import { h, singly } from "../ui/dom.js";
import { markedWords, valuedWords, worksheetLine } from "./tiles.js";
import { evaluate, keyOf, totalsOf } from "./word-rules.js";

export const values = {
  title: t("Add up the words"),
  question: () =>
    t("A word is worth the sum of its letters. Type each value, or a sum such as 3+5+2."),
  describeMiss: (miss) => t("{n} wrong", { n: miss }),
  editor,
  draftOf,
  solution: (puzzle) => valuedWords(puzzle.words, keyOf(puzzle.alphabet, puzzle.values)),
  attempt: ({ alphabet, values, words }, given) => {
    const key = keyOf(alphabet, values);
    return markedWords(words, key, given, totalsOf(words, key));
  },
};

function draftOf(puzzle, { typed }) {
  const given = puzzle.words.map((_, index) => evaluate(typed[index] ?? ""));
  return given.every((value) => value === null) ? null : given;
}

function editor(puzzle, best, submit) {
  const lines = puzzle.words.map((word, index) => worksheetLine(puzzle, word, best?.[index] ?? ""));
  const send = singly(() => submit(lines.map((line) => line.read())));
  const onsubmit = (event) => {
    event.preventDefault();
    // Enter moves on to an empty box, and never spends an attempt on half an answer.
    const empty = lines.find((line) => line.read() === null);
    if (empty) empty.input.focus();
    else send(event);
  };
  const list = h(
    "ul.word-list",
    lines.map((line) => line.element),
  );
  return h(
    "form.stack",
    { onsubmit },
    list,
    h("div.actions", h("button.primary", t("Check my answer"))),
  );
}
