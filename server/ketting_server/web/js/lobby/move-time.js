// The choice of the time for a move: a usual one, or any other that is typed.

import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { durationField } from "../ui/duration-field.js";
import { selectField } from "../ui/fields.js";
import { duration } from "../ui/format.js";

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;
const USUAL_MS = [
  ...[1, 2, 5, 10, 20, 30, 60, 120, 600].map((seconds) => seconds * 1000),
  ...[1, 12].map((hours) => hours * 60 * MINUTE_MS),
  ...[1, 2, 3, 7, 14].map((days) => days * DAY_MS),
];

/** @param {number} chosen in milliseconds */
export function moveTimeField(chosen) {
  const options = [...USUAL_MS.map((ms) => [ms, duration(ms)]), [0, t("Other…")]];
  const usual = selectField(t("Time per move"), options, chosen);
  const typed = durationField(t("Another time"), { required: true, placeholder: "90s, 36h, 5d" });
  usual.input.addEventListener("change", () => {
    if (usual.value) typed.element.remove();
    else usual.element.after(typed.element);
  });
  return {
    element: h("div.stack", usual.element),
    get value() {
      return usual.value || typed.value;
    },
  };
}
