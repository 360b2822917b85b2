// Are the words in order?

import { button, h } from "../ui/dom.js";
import { valuedWords, worksheetLine } from "./tiles.js";
import { keyOf } from "./word-rules.js";

export const sorted = {
  title: "In order or not?",
  question,
  describeMiss: () => "wrong",
  editor: (puzzle, best, submit) =>
    h(
      "div.stack",
      h(
        "ul.word-list",
        puzzle.words.map((word) => worksheetLine(puzzle, word).element),
      ),
      h(
        "div.actions",
        button("Yes, in order", () => submit(true), ".primary"),
        button("No, not in order", () => submit(false), ".primary"),
      ),
    ),
  solution: (puzzle, inOrder) => [
    h("p", question(puzzle), " ", h("strong", inOrder ? "Yes." : "No.")),
    valuedWords(puzzle.words, keyOf(puzzle.alphabet, puzzle.values)),
  ],
};

function question({ descending, strict }) {
  const comparison = strict
    ? ["more than", "less than"]
    : ["at least as much as", "at most as much as"];
  return `Is every word worth ${comparison[descending ? 1 : 0]} the one above it?`;
}
