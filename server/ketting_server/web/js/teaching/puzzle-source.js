// The choice between fresh puzzles and a host's own, and the fields that go with each.

import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { choiceField } from "../ui/fields.js";
import { OwnPuzzles } from "./own-puzzles.js";

/** @typedef {{ element: HTMLElement, value: unknown }} Field */

const SOURCES = [
  ["fresh", t("Fresh puzzles")],
  ["own", t("My own")],
];

/**
 * @param {"sums" | "words"} game
 * @param {{ rounds: Field, level: Field }} fields
 * @param {{ element: HTMLElement, read(): { kind: string }, setOwn(own: boolean): void } | null} words
 */
export function puzzleSource(game, { rounds, level }, words) {
  const source = choiceField(t("Puzzles from"), SOURCES, "fresh");
  const own = new OwnPuzzles(game, () => {
    const kind = words?.read().kind;
    return words
      ? { rounds: rounds.value, level: level.value, kind: kind === "mixed" ? null : kind }
      : {};
  });
  const isOwn = () => source.value === "own";
  const showWhatApplies = () => {
    own.element.hidden = !isOwn();
    rounds.element.hidden = level.element.hidden = isOwn() && !words;
    words?.setOwn(isOwn());
  };
  source.element.addEventListener("change", showWhatApplies);
  for (const part of words ? [rounds, level, words] : []) {
    part.element.addEventListener("change", () => own.refresh());
  }
  showWhatApplies();
  return {
    element: h("div.stack", source.element, own.element),
    ready: () => isOwn() && own.ready(),
    read: () => (isOwn() ? own.settings : {}),
  };
}
