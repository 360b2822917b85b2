// The fields for what an organiser chooses at first and can change later.

import { t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { upload } from "../net/upload.js";
import { InvalidInput } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { checkField, numberField, selectField, textField } from "../ui/fields.js";
import { sentence } from "../ui/format.js";

/** @typedef {Partial<import("./types.js").Standings>} Chosen */

/**
 * `read()` gives the fields of a request, where 0 stands for no rounds or start time.
 * @param {Chosen} chosen
 * @param {boolean} withHelpers whether you may choose the co-organisers
 */
export function tournamentOptions(chosen = {}, withHelpers = true) {
  const schedule = (chosen.status ?? "waiting") === "waiting" ? scheduleFields(chosen) : null;
  const lateEntry = checkField(t("Let people enter after the start"), chosen.late_entry);
  const roster = rosterField(chosen.roster_size ?? 0);
  const helpers = h("textarea", { rows: 1, placeholder: t("Their names here, one on each line") });
  helpers.value = chosen.co_organisers?.join("\n") ?? "";
  return {
    element: h(
      "div.stack",
      schedule?.element,
      roster.element,
      withHelpers && h("label.field", h("span", t("Co-organisers")), helpers),
      lateEntry.element,
    ),
    read: async () => ({
      ...schedule?.read(),
      late_entry: lateEntry.value,
      roster: await roster.read(),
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

/**
 * A file's names go into the box, where they can be checked and corrected.
 * @param {number} size of the roster that there is
 */
function rosterField(size) {
  const placeholder = size
    ? t("The roster has {n} {n|name|names}. What you put here replaces it.", { n: size })
    : t("Anybody with the code. Or paste the names of your class.");
  const box = h("textarea", { rows: 2, placeholder, oninput: () => note.replaceChildren() });
  const note = h("span.muted.small", { role: "status" });
  const dropped = checkField(t("Let anybody enter"), false);
  const namesIn = async (/** @type {Blob} */ file) => (await upload("read_roster", file)).names;
  const pick = async () => {
    try {
      const names = await namesIn(picker.files[0]);
      box.value = names.join("\n");
      box.rows = Math.min(names.length, 5);
      note.textContent = t("{n} {n|name|names} read", { n: names.length });
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof InvalidInput)) throw error;
      note.textContent = sentence(error.message);
    }
    picker.value = "";
  };
  const accept = ".csv,.tsv,.txt,.xlsx,.ods";
  const picker = h("input", { type: "file", accept, hidden: true, onchange: pick });
  const read = async () => {
    if (dropped.value) return [];
    return box.value.trim() ? namesIn(new Blob([box.value])) : undefined;
  };
  const element = h(
    "div.roster",
    h("label.field", h("span", t("Roster: who may enter")), box),
    h(
      "div.actions",
      button(t("Pick a class list…"), () => picker.click()),
      size > 0 && dropped.element,
      note,
    ),
    picker,
  );
  return { element, read };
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
