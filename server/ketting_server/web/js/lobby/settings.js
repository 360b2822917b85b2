// The choice of a game and its settings, for a room or for the rooms of a tournament.

import { t } from "../language/text.js";
import { fill, h } from "../ui/dom.js";
import { choiceField, fieldRow, numberField, selectField } from "../ui/fields.js";
import { duration, GAMES, levelName } from "../ui/format.js";
import { boardPicker } from "./board-picker.js";

const MOVE_SECONDS = [1, 2, 5, 10, 20, 30, 60, 120, 600, 3600, 86_400];
const BANK_SECONDS = [0, 10, 30, 60, 180, 300, 600, 1800, 3600];
const INCREMENT_SECONDS = [0, 0.1, 0.5, 1, 2, 5, 10, 30];
const ROUND_SECONDS = [10, 30, 60, 120, 300, 600, 1800, 3600];
const LEVELS = ["easy", "medium", "hard", "bot"].map((level) => [level, levelName(level)]);
const KINDS = [
  ["mixed", t("A mix")],
  ["values", t("Add up the words")],
  ["sorted", t("In order or not?")],
  ["sort", t("Sort the words")],
  ["letters", t("Crack the letters")],
  ["numbers", t("Number names")],
];
const WORD_LANGUAGES = Object.entries({ en: t("English"), nl: t("Dutch"), fr: t("French") });
const NUMBER_LANGUAGES = [
  ...WORD_LANGUAGES,
  ...Object.entries({ de: t("German"), es: t("Spanish"), it: t("Italian") }),
];

export const MOST_SEATS = { chain: 9, sums: 64, words: 64 };

/** `read()` gives `{ game, settings }`, and for a tournament of chain reaction also `boards`. */
export function gameSettings({ tournament = false } = {}) {
  const game = choiceField(t("Game"), Object.entries(GAMES), "chain");
  const parts = {
    chain: chainSettings(tournament),
    sums: raceSettings("sums", tournament),
    words: raceSettings("words", tournament),
  };
  const slot = h("div", parts.chain.element);
  game.element.addEventListener("change", () => fill(slot, parts[game.value].element));
  return {
    element: h("div.stack", game.element, slot),
    read: () => ({ game: game.value, ...parts[game.value].read() }),
  };
}

function chainSettings(tournament) {
  const picker = boardPicker({ several: tournament });
  const seats = seatsField("chain", tournament, 4);
  const moveMs = timeField(t("Time per move"), MOVE_SECONDS, 60);
  const bankMs = timeField(t("Bank for longer moves"), BANK_SECONDS, 0);
  const incrementMs = timeField(t("Added to the bank each move"), INCREMENT_SECONDS, 0);
  const read = () => {
    const settings = {
      seats: seats.value,
      move_ms: moveMs.value,
      ...(bankMs.value && { bank_ms: bankMs.value }),
      ...(incrementMs.value && { increment_ms: incrementMs.value }),
    };
    const boards = picker.read();
    return tournament ? { settings, boards } : { settings: { ...settings, ...boards[0] } };
  };
  return {
    element: h("div.stack", picker.element, fieldRow(seats, moveMs, bankMs, incrementMs)),
    read,
  };
}

function raceSettings(game, tournament) {
  const fields = {
    seats: seatsField(game, tournament, 30),
    rounds: numberField(t("Puzzles"), { min: 1, max: 50, value: 3 }),
    round_ms: timeField(t("Time per puzzle"), ROUND_SECONDS, 120),
    level: selectField(t("Level"), LEVELS, "easy"),
  };
  const words = game === "words" ? wordSettings() : null;
  const given = () => Object.entries(fields).map(([key, field]) => [key, field.value]);
  return {
    element: h("div.stack", fieldRow(...Object.values(fields)), words?.element),
    read: () => ({ settings: { ...Object.fromEntries(given()), ...words?.read() } }),
  };
}

function wordSettings() {
  const kind = selectField(t("Kind"), KINDS, "mixed");
  let language = selectField(t("Language"), WORD_LANGUAGES, "en");
  kind.input.addEventListener("change", () => {
    const options = kind.value === "numbers" ? NUMBER_LANGUAGES : WORD_LANGUAGES;
    const replacement = selectField(t("Language"), options, language.value);
    language.element.replaceWith(replacement.element);
    language = replacement;
  });
  return {
    element: fieldRow(kind, language),
    read: () => ({ kind: kind.value, language: language.value }),
  };
}

function seatsField(game, tournament, usual) {
  const max = MOST_SEATS[game];
  if (tournament) return numberField(t("Seats per table"), { min: 2, max, value: 2 });
  return numberField(t("Seats"), { min: game === "chain" ? 2 : 1, max, value: usual });
}

export function timeField(label, choices, usual) {
  const options = choices.map((seconds) => [
    seconds * 1000,
    seconds ? duration(seconds * 1000) : t("None"),
  ]);
  return selectField(label, options, usual * 1000);
}
