// Put the words in order of value.

import { t } from "../language/text.js";
import { button, h, icon, iconButton, trackPointer } from "../ui/dom.js";
import { valuedWords, worksheetLine } from "./tiles.js";
import { keyOf } from "./word-rules.js";

export const sort = {
  title: t("Sort the words"),
  question: ({ descending }) =>
    descending
      ? t("Put the highest value at the top. Equal words go from Z to A.")
      : t("Put the lowest value at the top. Equal words go from A to Z."),
  describeMiss: (miss) => t("{n} misplaced", { n: miss }),
  editor,
  draftOf: (puzzle, { arranged }) => arranged ?? null,
  solution: (puzzle, words) => valuedWords(words, keyOf(puzzle.alphabet, puzzle.values)),
};

function editor(puzzle, best, submit, remember) {
  const order = () => [...list.children].map((line) => line.dataset.word);
  const list = h(
    "ol.word-list.sortable",
    (best ?? puzzle.words).map((word) => movableLine(puzzle, word, () => remember(order()))),
  );
  const send = () => submit(order());
  return h("div.stack", list, h("div.actions", button(t("Check my answer"), send, ".primary")));
}

function movableLine(puzzle, word, moved) {
  const { element } = worksheetLine(puzzle, word);
  // The neighbour moves rather than the line, which so keeps the focus and the pointer.
  const up = () => {
    if (element.previousSibling) element.after(element.previousSibling);
    moved();
  };
  const down = () => {
    if (element.nextSibling) element.before(element.nextSibling);
    moved();
  };

  const follow = ({ clientY }) => {
    const middle = (line) => {
      const { top, bottom } = line.getBoundingClientRect();
      return (top + bottom) / 2;
    };
    while (element.previousSibling && clientY < middle(element.previousSibling)) up();
    while (element.nextSibling && clientY > middle(element.nextSibling)) down();
  };
  const onpointerdown = (event) => {
    if (element.closest("fieldset").disabled || event.button) return;
    event.preventDefault();
    element.classList.add("dragged");
    trackPointer(event, follow, () => element.classList.remove("dragged"));
  };

  element.dataset.word = word;
  element.prepend(h("span.grip", { onpointerdown }, icon("grip")));
  element.querySelector(".tiles").onpointerdown = (event) =>
    event.pointerType === "mouse" && onpointerdown(event);
  element.append(
    h(
      "span.arrows",
      iconButton("up", t("Move {word} up", { word }), up),
      iconButton("down", t("Move {word} down", { word }), down),
    ),
  );
  return element;
}
