// The dialogs that open a league, and that change it.

import { connection, session } from "../app.js";
import { peopleFields } from "../contest/people.js";
import { t } from "../language/text.js";
import { boardPicker } from "../lobby/board-picker.js";
import { resized } from "../lobby/walls.js";
import { randomHex } from "../net/random.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { durationField } from "../ui/duration-field.js";
import { checkField, fieldRow, numberField, textField } from "../ui/fields.js";
import { momentField } from "../ui/moment-field.js";

/** @import { League } from "./types.js" */

/** @param {string} [group] its code */
export function openLeagueForm(group) {
  const hint = t(
    "Pupils hand in programs that play chain reaction. You run them from a terminal, with the command on the league’s page.",
  );
  const [changeable, rules] = [changeableFields({ group }, true), ruleFields()];
  const key = randomHex(12);
  const create = async () => {
    const fields = { ...rules.read(), ...(await changeable.read()), group, key };
    const { league } = await connection.request("create_league", fields);
    go(href({ league }));
  };
  const content = [h("p.muted", hint), changeable.element, rules.element];
  return openDialog(t("Open a league"), () => form(content, t("Open the league"), create), ".wide");
}

/** @param {League} league */
export function openSettings(league) {
  const fields = changeableFields(league, league.organiser === session.name);
  const content = (/** @type {() => void} */ close) =>
    form(fields.element, t("Save"), async () => {
      await connection.request("change_league", {
        league: league.league,
        ...(await fields.read()),
      });
      close();
    });
  return openDialog(t("Settings"), content, ".wide");
}

/**
 * @param {Partial<League>} chosen
 * @param {boolean} isOpener
 */
function changeableFields(chosen, isOpener) {
  const title = textField(t("Title"), { autofocus: true, maxlength: 80, value: chosen.title });
  const deadline = momentField(t("Deadline, if any"), chosen.deadline);
  const lateEntry = checkField(
    t("After the deadline, take entries from those who have none that works"),
    chosen.late_entry,
  );
  const handIn = (chosen.status ?? "open") === "open" && [deadline.element, lateEntry.element];
  const people = peopleFields(chosen, isOpener, true);
  return {
    element: h("div.stack", title.element, handIn, people.element),
    read: async () => ({
      title: title.value.trim(),
      deadline: deadline.read(),
      late_entry: lateEntry.value,
      ...(await people.read()),
    }),
  };
}

/** How the games are played, which can't change later. */
function ruleFields() {
  const boards = boardPicker({ several: true });
  const automatic = { placeholder: t("Automatic") };
  /** @type {(label: string, attributes: object) => ReturnType<typeof durationField>} */
  const timeField = (label, attributes) => durationField(label, attributes, "ms");
  const usual = {
    seats: numberField(t("Seats per table"), { min: 2, max: 9, value: 2 }),
    move_ms: timeField(t("Time per move (ms)"), { required: true, value: 1000 }),
    memory_mb: numberField(t("Memory (MB)"), { min: 16, value: 512 }),
  };
  const rare = {
    think_ms: timeField(t("Time that entries are told (ms)"), automatic),
    bank_ms: timeField(t("Bank for longer moves (ms)"), { value: 0 }),
    increment_ms: timeField(t("Added to the bank each move (ms)"), { value: 0 }),
    start_ms: timeField(t("Time to start (ms)"), automatic),
    opening: numberField(t("Random opening rounds"), { min: 0, max: 1000, value: 2 }),
    walls: numberField(t("Random walls (%)"), { min: 0, max: 50, value: 0 }),
  };
  const more = h("details", h("summary", t("More rules")), fieldRow(...Object.values(rare)));
  // A browser can't point at a wrong value that is folded away.
  more.addEventListener("invalid", () => more.toggleAttribute("open", true), true);
  const read = () => {
    const values = Object.entries({ ...usual, ...rare }).map(([name, it]) => [name, it.value]);
    return { settings: Object.fromEntries(values), boards: boards.read().map(rowsOf) };
  };
  return { element: h("div.stack", boards.element, fieldRow(...Object.values(usual)), more), read };
}

/** @param {{ board?: string[], map?: string, width?: number, height?: number }} shape */
function rowsOf({ board, map, width, height }) {
  return board ?? (map ? session.welcome.maps[map] : resized([], width, height));
}
