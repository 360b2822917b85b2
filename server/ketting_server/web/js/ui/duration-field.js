// A length of time that is typed, such as 500ms, 90s, 24h or 3d.

import { t } from "../language/text.js";
import { textField } from "./fields.js";

/** @type {Record<string, number>} With the Dutch hour and the French day. */
const UNITS = { ms: 1, s: 1e3, m: 6e4, min: 6e4, h: 36e5, u: 36e5, d: 864e5, j: 864e5 };
const LONGEST_MS = 14 * UNITS.d;

/**
 * Its `value` is in milliseconds, and undefined while it is empty.
 * @param {string} label
 * @param {object} attributes of the input
 * @param {string} [plainUnit] of a number without one, which is otherwise refused
 */
export function durationField(label, attributes, plainUnit = "") {
  const { element, input } = textField(label, { autocapitalize: "none", ...attributes });
  const read = () => (input.value.trim() ? parse(input.value, plainUnit) : undefined);
  input.addEventListener("input", () => input.setCustomValidity(objectionTo(read())));
  return {
    element,
    input,
    get value() {
      return read();
    },
  };
}

/**
 * @param {string} text
 * @param {string} plainUnit
 * @returns {number} NaN for what is no time
 */
function parse(text, plainUnit) {
  // In 1.000 or 1,000, the mark means something else in each language.
  const [, number = "", unit] = /^\s*(\d+(?:[.,]\d\d?)?)\s*([a-z]*)\s*$/i.exec(text) ?? [];
  const size = UNITS[unit?.toLowerCase() || plainUnit];
  return Math.round(Number.parseFloat(number.replace(",", ".")) * size);
}

/** @param {number} [ms] */
function objectionTo(ms = 0) {
  if (Number.isNaN(ms)) return t("Write a time as 500ms, 90s, 24h or 3d.");
  return ms > LONGEST_MS ? t("The longest time is 14 days.") : "";
}
