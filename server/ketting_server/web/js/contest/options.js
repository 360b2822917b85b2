// The fields for what an organiser chooses at first and can change later.

import { RosterInput } from "../group/roster-input.js";
import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { checkField, numberField, selectField, textField } from "../ui/fields.js";

/** @typedef {Partial<import("./types.js").Standings>} Chosen */

/**
 * `read()` gives the fields of a request, where 0 stands for no rounds or start time.
 * @param {Chosen} chosen
 * @param {boolean} isOpener whether you opened it, and so choose the co-organisers
 */
export function tournamentOptions(chosen = {}, isOpener = true) {
  // A group brings its own roster and organisers.
  const withHelpers = isOpener && !chosen.group;
  const schedule = (chosen.status ?? "waiting") === "waiting" ? scheduleFields(chosen) : null;
  const lateEntry = checkField(t("Let people enter after the start"), chosen.late_entry);
  const roster = chosen.group ? null : rosterField(chosen.roster_size ?? 0);
  const helpers = h("textarea", { rows: 1, placeholder: t("Their names here, one on each line") });
  helpers.value = chosen.co_organisers?.join("\n") ?? "";
  return {
    element: h(
      "div.stack",
      schedule?.element,
      roster?.element,
      withHelpers && h("label.field", h("span", t("Co-organisers")), helpers),
      lateEntry.element,
    ),
    read: async () => ({
      ...schedule?.read(),
      late_entry: lateEntry.value,
      roster: await roster?.read(),
      co_organisers: withHelpers ? linesOf(helpers.value) : undefined,
    }),
  };
}

/** @param {Chosen} chosen */
function scheduleFields({ swiss = false, rounds: count, starts_at }) {
  const pairings = [
    [false, t("Everyone meets everyone")],
    [true, t("Swiss: far fewer games")],
  ];
  const pairing = selectField(t("Pairing"), pairings, swiss);
  const optional = { min: 1, required: false, placeholder: t("Automatic"), value: count };
  const rounds = numberField(t("Rounds"), optional);
  const value = starts_at && asLocalTime(starts_at);
  const start = textField(t("Start by itself at"), { type: "datetime-local", value });
  const read = () => {
    // The field has no seconds, so a time that was left alone is not sent back.
    const time = start.value ? new Date(start.value).getTime() : 0;
    const isKept = start.value === (value ?? "");
    return {
      swiss: pairing.value,
      rounds: rounds.value ?? 0,
      starts_at: isKept ? undefined : time,
    };
  };
  return { element: h("div.stack", pairing.element, rounds.element, start.element), read };
}

/** @param {number} size of the roster that there is */
function rosterField(size) {
  const placeholder = size
    ? t("The roster has {n} {n|name|names}. What you put here replaces it.", { n: size })
    : t("Anybody with the code. Or paste the names of your class.");
  const input = new RosterInput(t("Roster: who may enter"), placeholder, { withIds: false });
  const dropped = checkField(t("Let anybody enter"), false);
  const read = async () => {
    if (dropped.value) return [];
    const lines = await input.read();
    return lines.length ? lines.map(({ name }) => name) : undefined;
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

/** @param {number} ms since 1970 */
function asLocalTime(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
