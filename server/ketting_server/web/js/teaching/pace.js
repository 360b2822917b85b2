// The settings that turn a race into a lesson: latecomers, breaks and points for solving.

import { t } from "../language/text.js";
import { isHostPaced } from "../race/progress.js";
import { h } from "../ui/dom.js";
import { checkField, fieldRow, selectField } from "../ui/fields.js";
import { duration } from "../ui/format.js";

const HOST_PACED = "host";
// The first of each is for friends, and the last for a class.
const BREAKS = [
  [0, t("No break")],
  ...[5_000, 15_000, 30_000, 60_000].map((ms) => [ms, duration(ms)]),
  [HOST_PACED, t("Until I go on")],
];
const SCORINGS = [
  ["race", t("Solving and speed")],
  ["solved", t("Solving only")],
];

/** @param {{ break_ms?: number, host_paced?: boolean, scoring?: string, late_join?: boolean }} [like] */
export function paceFields(like) {
  const usual = isHostPaced(like ?? {}) ? HOST_PACED : (like?.break_ms ?? 0);
  const isListed = BREAKS.some(([value]) => value === usual);
  const breaks = isListed ? BREAKS : [...BREAKS, [usual, duration(usual)]];
  const pause = selectField(t("Between rounds"), breaks, usual);
  const scoring = selectField(t("Points for"), SCORINGS, like?.scoring ?? "race");
  const late = checkField(t("Let latecomers in"), Boolean(like?.late_join));
  const element = h("div.stack", fieldRow(pause, scoring), late.element);
  let isTouched = Boolean(like);
  element.addEventListener("change", () => {
    isTouched = true;
  });
  return {
    element,
    read: () => ({
      ...(pause.value === HOST_PACED ? { host_paced: true } : { break_ms: pause.value }),
      scoring: scoring.value,
      late_join: late.value,
    }),
    /** Switch between the defaults for a class and for friends, unless the host has chosen. */
    suit(/** @type {boolean} */ isClass) {
      if (isTouched) return;
      for (const { input } of [pause, scoring])
        input.selectedIndex = isClass ? input.length - 1 : 0;
      late.input.checked = isClass;
    },
  };
}
