// The fields for what an organiser chooses at first and can change later.

import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { checkField, numberField, selectField } from "../ui/fields.js";
import { momentField } from "../ui/moment-field.js";
import { peopleFields } from "./people.js";

/** @typedef {Partial<import("./types.js").Standings>} Chosen */

/**
 * `read()` gives the fields of a request, where 0 stands for no rounds or start time.
 * @param {Chosen} chosen
 * @param {boolean} isOpener whether you opened it, and so choose the co-organisers
 */
export function tournamentOptions(chosen = {}, isOpener = true) {
  const schedule = (chosen.status ?? "waiting") === "waiting" ? scheduleFields(chosen) : null;
  const lateEntry = checkField(t("Let people enter after the start"), chosen.late_entry);
  const people = peopleFields(chosen, isOpener, false);
  return {
    element: h("div.stack", schedule?.element, people.element, lateEntry.element),
    read: async () => ({
      ...schedule?.read(),
      late_entry: lateEntry.value,
      ...(await people.read()),
    }),
  };
}

/** @param {Chosen} chosen */
export function pairingFields({ swiss = false, rounds: count }) {
  const pairings = [
    [false, t("Everyone meets everyone")],
    [true, t("Swiss: far fewer games")],
  ];
  const pairing = selectField(t("Pairing"), pairings, swiss);
  const optional = { min: 1, required: false, placeholder: t("Automatic"), value: count };
  const rounds = numberField(t("Rounds"), optional);
  return { pairing, rounds };
}

/** @param {Chosen} chosen */
function scheduleFields(chosen) {
  const { pairing, rounds } = pairingFields(chosen);
  const start = momentField(t("Start by itself at"), chosen.starts_at);
  const read = () => ({ swiss: pairing.value, rounds: rounds.value ?? 0, starts_at: start.read() });
  return { element: h("div.stack", pairing.element, rounds.element, start.element), read };
}
