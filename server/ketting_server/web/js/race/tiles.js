// The parts that all word puzzles are made of.

import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { minus } from "../ui/format.js";
import { evaluate, keyOf, tally } from "./word-rules.js";

/** A word as tiles, each with its letter's value. */
export function tiles(word, key) {
  const value = (letter) => (key.get(letter) === null ? "?" : minus(key.get(letter)));
  const spoken = [...word].map((letter) => `${letter} ${value(letter)}`).join(", ");
  return h(
    "span.tiles",
    { role: "img", "aria-label": `${word}: ${spoken}` },
    [...word].map((letter) => h("span.tile", h("b", letter), h("small", value(letter)))),
  );
}

/** A phone's number pad has a plus but no minus. */
export function numberKeys(hasNegatives) {
  return { inputmode: hasNegatives ? "text" : "tel", autocomplete: "off", spellcheck: "false" };
}

/** A word with a box in which to add it up. The total follows what is typed. */
export function worksheetLine({ alphabet, values }, word, initial = "") {
  const total = h("output.total");
  const read = () => evaluate(input.value);
  const oninput = () => {
    const isSum = /\d\s*[-+−–]/.test(input.value);
    const isValid = read() !== null || !input.value.trim();
    total.textContent = isSum && isValid ? `= ${minus(read())}` : "";
    input.setCustomValidity(isValid ? "" : t("Type a whole number, or a sum such as 3+5+2."));
  };
  const input = h("input", {
    ...numberKeys(values.some((value) => value < 0)),
    "aria-label": t("Value of {text}", { text: word }),
    placeholder: t("Add up"),
    value: initial,
    oninput,
  });
  const element = h("li", tiles(word, keyOf(alphabet, values)), h("span.working", input, total));
  return { word, element, input, read };
}

/** Words with the numbers that an answer gives them, and whether those are the `right` ones. */
export function markedWords(words, key, given, right) {
  const line = (word, index) => {
    const [look, mark] = given[index] === right[index] ? [".good", "✓"] : [".bad", "✗"];
    return h("li", tiles(word, key), h(`b.total${look}`, `${given[index] === null ? "" : minus(given[index])} ${mark}`));
  };
  return h("ul.word-list", words.map(line));
}

/** Words with their values, for a solution. */
export function valuedWords(words, key) {
  const line = (word) => h("li", tiles(word, key), h("b.total", minus(tally(word, key).total)));
  return h("ul.word-list", words.map(line));
}
