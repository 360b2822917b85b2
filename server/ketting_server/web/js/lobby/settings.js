// The choice of a game and its settings, for a room or for the rooms of a tournament.

import { language as pageLanguage, t } from "../language/text.js";
import { paceFields } from "../teaching/pace.js";
import { puzzleSource } from "../teaching/puzzle-source.js";
import { fill, h } from "../ui/dom.js";
import { choiceField, fieldRow, numberField, selectField, textField } from "../ui/fields.js";
import { duration, GAMES, levelName } from "../ui/format.js";
import { boardPicker } from "./board-picker.js";
import { MINUTE_MS, moveTimeField } from "./move-time.js";

const BANK_SECONDS = [0, 10, 30, 60, 180, 300, 600, 1800, 3600];
const INCREMENT_SECONDS = [0, 0.1, 0.5, 1, 2, 5, 10, 30];
const ROUND_SECONDS = [10, 30, 60, 120, 300, 600, 1800, 3600];
const LONGEST_TITLE = 80;
export const LEVELS = ["easy", "medium", "hard", "bot"].map((level) => [level, levelName(level)]);
export const KINDS = [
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
const MOST_IN_A_HALL = 500;

/**
 * `read()` gives `{ game, settings }`, and for a tournament of chain reaction also `boards`.
 * For a room, await `ready()` first: the host's own puzzles may still be on their way.
 * A lesson also has a `title`, and its form can start `like` an earlier room.
 * A challenge has no `seats`, since those follow from its rivals, and nor has a group's lesson.
 */
export function gameSettings({
  tournament = false,
  lesson = false,
  challenge = false,
  group = false,
  moveMs = MINUTE_MS,
  like = undefined,
} = {}) {
  const games = Object.entries(GAMES).filter(([name]) => !lesson || name !== "chain");
  const game = choiceField(t("Game"), games, like?.game ?? games[0][0]);
  const title = lesson && textField(t("Title"), { maxlength: LONGEST_TITLE, value: like?.title });
  const parts = {
    chain: chainSettings(tournament, challenge, moveMs),
    sums: raceSettings("sums", { tournament, challenge, group }, like?.settings),
    words: raceSettings("words", { tournament, challenge, group }, like?.settings),
  };
  const slot = h("div", parts[game.value].element);
  game.element.addEventListener("change", () => fill(slot, parts[game.value].element));
  const suit = (isClass) => [parts.sums, parts.words].forEach((race) => race.suit(isClass));
  suit(lesson);
  return {
    element: h("div.stack", title?.element, game.element, slot),
    ready: () => parts[game.value].ready?.(),
    read: () => ({
      game: game.value,
      ...parts[game.value].read(),
      ...(title && { title: title.value.trim() }),
    }),
    clock: () => parts[game.value].clock?.(),
    isLesson: (hostPlays) =>
      game.value !== "chain" && (!hostPlays || parts[game.value].read().settings.late_join),
    suit,
  };
}

function chainSettings(tournament, challenge, usualMs) {
  const picker = boardPicker({ several: tournament });
  const seats = !challenge && seatsField("chain", tournament, 4);
  const moveMs = moveTimeField(usualMs);
  const bankMs = timeField(t("Bank for longer moves"), BANK_SECONDS, 0);
  const incrementMs = timeField(t("Added to the bank each move"), INCREMENT_SECONDS, 0);
  const read = () => {
    const settings = {
      ...(seats && { seats: seats.value }),
      move_ms: moveMs.value,
      ...(bankMs.value && { bank_ms: bankMs.value }),
      ...(incrementMs.value && { increment_ms: incrementMs.value }),
    };
    const boards = picker.read();
    return tournament ? { settings, boards } : { settings: { ...settings, ...boards[0] } };
  };
  const row = fieldRow(...[seats, moveMs, bankMs, incrementMs].filter(Boolean));
  return { element: h("div.stack", picker.element, row), read, clock: () => ({ move_ms: moveMs.value }) };
}

function raceSettings(game, { tournament, challenge, group }, like) {
  const seconds = (like?.round_ms ?? 120_000) / 1000;
  const times = [...new Set([...ROUND_SECONDS, seconds])].sort((a, b) => a - b);
  const fields = {
    ...(!challenge && !group && { seats: seatsField(game, tournament, like?.seats ?? 40) }),
    rounds: numberField(t("Puzzles"), { min: 1, max: 50, value: like?.rounds ?? 3 }),
    round_ms: timeField(t("Time per puzzle"), times, seconds),
    level: selectField(t("Level"), LEVELS, like?.level ?? "easy"),
  };
  const words = game === "words" ? wordSettings(fields.rounds, like) : null;
  const source = tournament || challenge ? null : puzzleSource(game, fields, words);
  const pace = tournament || challenge ? null : paceFields(like);
  const given = () => Object.entries(fields).map(([key, field]) => [key, field.value]);
  const rest = () => ({ ...words?.read(), ...source?.read(), ...pace?.read() });
  const row = fieldRow(...Object.values(fields));
  return {
    element: h("div.stack", source?.element, row, words?.element, pace?.element),
    ready: () => source?.ready(),
    read: () => ({ settings: { ...Object.fromEntries(given()), ...rest() } }),
    suit: (isClass) => pace?.suit(isClass),
  };
}

function wordSettings(rounds, like) {
  const kind = selectField(t("Kind"), KINDS, like?.kind ?? "mixed");
  const languages = kind.value === "numbers" ? NUMBER_LANGUAGES : WORD_LANGUAGES;
  let language = selectField(t("Language"), languages, like?.language ?? pageLanguage);
  const note = h(
    "p.muted.small",
    { hidden: kind.value !== "numbers" },
    t("Each language has one such puzzle. From round 2, the other languages take turns."),
  );
  const showKind = () => {
    const isNumbers = kind.value === "numbers";
    const options = isNumbers ? NUMBER_LANGUAGES : WORD_LANGUAGES;
    const replacement = selectField(t("Language"), options, language.value);
    replacement.element.hidden = language.element.hidden;
    language.element.replaceWith(replacement.element);
    language = replacement;
    // One round of number names is all in the chosen language.
    if (note.hidden === isNumbers) rounds.input.value = isNumbers ? 1 : rounds.input.defaultValue;
    note.hidden = !isNumbers;
  };
  kind.input.addEventListener("change", showKind);
  const setOwn = (isOwn) => {
    if (isOwn && kind.value === "numbers") kind.input.selectedIndex = 0;
    kind.input.lastChild.disabled = language.element.hidden = isOwn;
    showKind();
  };
  return {
    element: h("div.stack", fieldRow(kind, language), note),
    read: () => ({ kind: kind.value, language: language.value }),
    setOwn,
  };
}

function seatsField(game, tournament, usual) {
  const max = MOST_SEATS[game];
  if (tournament) return numberField(t("Seats per table"), { min: 2, max, value: 2 });
  const range = game === "chain" ? { min: 2, max } : { min: 1, max: MOST_IN_A_HALL };
  return numberField(t("Seats"), { ...range, value: usual });
}

export function timeField(label, choices, usual) {
  const options = choices.map((seconds) => [
    Math.round(seconds * 1000),
    seconds ? duration(seconds * 1000) : t("None"),
  ]);
  return selectField(label, options, Math.round(usual * 1000));
}
