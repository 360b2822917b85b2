// The settings that turn a race into a lesson: latecomers, breaks and points for solving.

import { t } from "../language/text.js";
import { OPEN_BREAK_MS } from "../race/progress.js";
import { h } from "../ui/dom.js";
import { checkField, fieldRow, selectField } from "../ui/fields.js";
import { duration } from "../ui/format.js";

// The first of each is for friends, and the last for a class.
const BREAKS = [
  [0, t("No break")],
  ...[5_000, 15_000, 30_000, 60_000].map((ms) => [ms, duration(ms)]),
  [OPEN_BREAK_MS, t("Until I go on")],
];
const SCORINGS = [
  ["race", t("Solving and speed")],
  ["solved", t("Solving only")],
];

export function paceFields() {
  const pause = selectField(t("Between rounds"), BREAKS, 0);
  const scoring = selectField(t("Points for"), SCORINGS, "race");
  const late = checkField(t("Let latecomers in"), false);
  const element = h("div.stack", fieldRow(pause, scoring), late.element);
  let isTouched = false;
  element.addEventListener("change", () => {
    isTouched = true;
  });
  return {
    element,
    read: () => ({ break_ms: pause.value, scoring: scoring.value, late_join: late.value }),
    /** Switch between the defaults for a class and for friends, unless the host has chosen. */
    suit(/** @type {boolean} */ isClass) {
      if (isTouched) return;
      for (const { input } of [pause, scoring])
        input.selectedIndex = isClass ? input.length - 1 : 0;
      late.input.checked = isClass;
    },
  };
}
