// The game and settings of a lesson or a tournament, which for a group may be one of its kept sets.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { gameSettings, KINDS, LEVELS, timeField } from "../lobby/settings.js";
import { paceFields } from "../teaching/pace.js";
import { fill, h } from "../ui/dom.js";
import { fieldRow, numberField, selectField, textField } from "../ui/fields.js";
import { GAMES } from "../ui/format.js";

/**
 * @import { Group, PuzzleSet } from "./types.js"
 * @typedef {{ lesson?: boolean, tournament?: boolean, group?: boolean }} Use
 * @typedef {{ game: string, settings: Record<string, any>, title?: string }} Choice
 * @typedef {{ element: HTMLElement, read: () => Promise<Choice>, clock?: () => object }} Part
 */

const ROUND_SECONDS = [30, 60, 120, 300, 600, 1800, 3600];
const FROM_A_LIST = KINDS.filter(([kind]) => kind !== "numbers");

/**
 * @param {Group | undefined} group
 * @param {Use} use
 * @returns {Part}
 */
export function eventSettings(group, use) {
  const usual = usualSettings(use);
  if (!group?.puzzle_sets?.length) return usual;
  const sets = group.puzzle_sets.map((set) => [set, `${set.title} (${GAMES[set.game]})`]);
  const source = selectField(t("Kept puzzles"), [[null, t("None: choose below")], ...sets], null);
  let chosen = usual;
  const slot = h("div", chosen.element);
  source.input.addEventListener("change", () => {
    chosen = source.value ? keptSettings(group.group, source.value, Boolean(use.lesson)) : usual;
    fill(slot, chosen.element);
  });
  const element = h("div.stack", source.element, slot);
  return { element, read: () => chosen.read(), clock: () => chosen.clock?.() ?? {} };
}

/**
 * @param {Use} use
 * @returns {Part}
 */
function usualSettings(use) {
  const chosen = gameSettings(use);
  const read = async () => {
    await chosen.ready();
    return chosen.read();
  };
  return { element: chosen.element, read, clock: chosen.clock };
}

/**
 * @param {string} group
 * @param {PuzzleSet} set
 * @param {boolean} isLesson
 * @returns {Part}
 */
function keptSettings(group, { title, game }, isLesson) {
  const fields = {
    round_ms: timeField(t("Time per puzzle"), ROUND_SECONDS, 120),
    ...(!isLesson && { seats: numberField(t("Seats per table"), { min: 2, max: 64, value: 2 }) }),
    ...(game === "words" && {
      rounds: numberField(t("Puzzles"), { min: 1, max: 50, value: 3 }),
      level: selectField(t("Level"), LEVELS, "easy"),
      kind: selectField(t("Kind"), FROM_A_LIST, "mixed"),
    }),
  };
  const named = isLesson ? textField(t("Title"), { maxlength: 80, value: title }) : null;
  const pace = isLesson ? paceFields() : null;
  pace?.suit(true);
  const read = async () => {
    const { puzzles, words } = await connection.request("get_puzzles", { group, title });
    const given = Object.fromEntries(Object.entries(fields).map(([key, it]) => [key, it.value]));
    const own = words?.length ? { words } : { puzzles, rounds: puzzles.length };
    const settings = { ...given, ...pace?.read(), ...own };
    return { game, settings, title: named?.value.trim() || title };
  };
  const row = fieldRow(...Object.values(fields));
  return { element: h("div.stack", named?.element, row, pace?.element), read };
}
