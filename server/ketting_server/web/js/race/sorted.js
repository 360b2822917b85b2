// Are the words in order?

import { t } from "../language/text.js";
import { button, h } from "../ui/dom.js";
import { valuedWords, worksheetLine } from "./tiles.js";
import { keyOf } from "./word-rules.js";

export const sorted = {
  title: t("In order or not?"),
  question,
  describeMiss: () => t("wrong"),
  editor: (puzzle, best, submit) =>
    h(
      "div.stack",
      h(
        "ul.word-list",
        puzzle.words.map((word) => worksheetLine(puzzle, word).element),
      ),
      h(
        "div.actions",
        button(t("Yes, in order"), () => submit(true), ".primary"),
        button(t("No, not in order"), () => submit(false), ".primary"),
      ),
    ),
  solution: (puzzle, inOrder) => [
    h("p", question(puzzle), " ", h("strong", inOrder ? t("Yes.") : t("No."))),
    valuedWords(puzzle.words, keyOf(puzzle.alphabet, puzzle.values)),
  ],
  attempt: (puzzle, inOrder) => h("p.bad", inOrder ? t("Yes.") : t("No.")),
};

function question({ descending, strict }) {
  const questions = strict
    ? [
        t("Is every word worth more than the one above it?"),
        t("Is every word worth less than the one above it?"),
      ]
    : [
        t("Is every word worth at least as much as the one above it?"),
        t("Is every word worth at most as much as the one above it?"),
      ];
  return questions[descending ? 1 : 0];
}
