// An organiser's ways to start the final, to go on without an entry, and to take the final back.

import { connection } from "../app.js";
import { pairingFields } from "../contest/options.js";
import { t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { confirm, form, openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { checkField, fieldRow } from "../ui/fields.js";
import { isolated, sentence } from "../ui/format.js";
import { momentField } from "../ui/moment-field.js";

/**
 * @import { ListedNames } from "../group/names.js"
 * @import { League, Unbuilt } from "./types.js"
 */

/**
 * @param {string} league
 * @param {ListedNames} names
 */
export async function openFinal(league, names) {
  /** @type {League} */
  const { unbuilt = [] } = await connection.request("league", { league });
  const stuck = unbuilt.filter((each) => each.stuck);
  const { pairing, rounds } = pairingFields({});
  const goesOn = checkField(t("Don’t wait for these"), false);
  const content = [
    h("p", t("This closes the hand-in. Once all is built, the last good versions play the final.")),
    fieldRow(pairing, rounds),
    stuck.length > 0 && [stuckList(stuck, names), goesOn.element],
  ];
  const render = (/** @type {() => void} */ close) =>
    form(content, t("Start the final"), async () => {
      const without = goesOn.value ? stuck.map(({ name }) => name) : [];
      const fields = { league, swiss: pairing.value, rounds: rounds.value, without };
      await connection.request("start_final", fields);
      close();
    });
  return openDialog(t("Play the final"), render);
}

/**
 * What a final waits for, and the question whether it should.
 * @param {string} league
 * @param {Unbuilt[]} unbuilt
 * @param {ListedNames} names
 */
export function awaited(league, unbuilt, names) {
  const stuck = unbuilt.filter((each) => each.stuck);
  const without = stuck.map(({ name }) => name);
  const goOn = () => connection.request("start_final", { league, without });
  const n = unbuilt.length;
  return [
    n > 0 && h("p", t("The final waits for {n} {n|entry|entries} to be built.", { n })),
    stuck.length > 0 && [stuckList(stuck, names), button(t("Don’t wait for these"), goOn)],
  ];
}

/** @param {League} league */
export function openReopening({ league, deadline }) {
  const until = momentField(t("Deadline, if any"), deadline);
  const hint = h("p", t("The hand-in opens again until the deadline. Every entry stays."));
  const render = (/** @type {() => void} */ close) =>
    form([hint, until.element], t("Reopen"), async () => {
      const fields = { league, reopen: true, deadline: until.read() };
      try {
        await connection.request("change_league", fields);
      } catch (error) {
        if (!(error instanceof Refusal && error.reason === "final_played")) throw error;
        if (!(await confirm(t("Discard the final?"), sentence(error.message), t("Discard"))))
          return;
        await connection.request("change_league", { ...fields, discard_final: true });
      }
      close();
    });
  return openDialog(t("Reopen the league"), render);
}

/**
 * @param {Unbuilt[]} stuck
 * @param {ListedNames} names
 */
function stuckList(stuck, names) {
  const item = (/** @type {Unbuilt} */ { name, instead, problem }) => {
    const values = { name: isolated(names.of(name)), n: String(instead) };
    const consequence = instead
      ? t("{name} would play with the older version {n}.", values)
      : t("{name} would be left out.", values);
    return h("li", consequence, problem && h("small", { lang: "en" }, sentence(problem)));
  };
  const advice = t("No worker could build these. Start one that can, or go on without them.");
  return h("div.warning.stack", h("p", advice), h("ul.stuck", stuck.map(item)));
}
