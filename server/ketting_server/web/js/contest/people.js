// The fields for who may enter a tournament or a league, and who helps to run it.

import { RosterInput } from "../group/roster-input.js";
import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { checkField } from "../ui/fields.js";

/**
 * `read()` gives the fields of a request, and leaves out a roster that stays as it is.
 * @param {{ group?: string | null, roster_size?: number, co_organisers?: string[] }} chosen
 * @param {boolean} isOpener whether you opened it, and so choose the co-organisers
 * @param {boolean} withIds whether it keeps student numbers
 */
export function peopleFields({ group, roster_size = 0, co_organisers = [] }, isOpener, withIds) {
  // A group brings its own roster and organisers.
  if (group) return { element: null, read: async () => ({}) };
  const roster = rosterField(roster_size, withIds);
  const helpers = h("textarea", { rows: 1, placeholder: t("Their names here, one on each line") });
  helpers.value = co_organisers.join("\n");
  return {
    element: [roster.element, isOpener && h("label.field", h("span", t("Co-organisers")), helpers)],
    read: async () => {
      const lines = await roster.read();
      return {
        roster: lines?.map(({ name }) => name),
        student_ids: withIds ? lines?.map(({ id }) => id || null) : undefined,
        co_organisers: isOpener ? linesOf(helpers.value) : undefined,
      };
    },
  };
}

/**
 * @param {number} size of the roster that there is
 * @param {boolean} withIds
 */
function rosterField(size, withIds) {
  const placeholder = size
    ? t("The roster has {n} {n|name|names}. What you put here replaces it.", { n: size })
    : t("Anybody with the code. Or paste the names of your class.");
  const input = new RosterInput(t("Roster: who may enter"), placeholder, { withIds });
  const dropped = checkField(t("Let anybody enter"), false);
  const read = async () => {
    if (dropped.value) return [];
    const lines = await input.read();
    return lines.length ? lines : undefined;
  };
  return { element: [input.element, size > 0 && dropped.element], read };
}

/** @param {string} text */
function linesOf(text) {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
