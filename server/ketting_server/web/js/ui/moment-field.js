// A field for a date and a time, which may stay empty.

import { textField } from "./fields.js";

/**
 * `read()` gives milliseconds since 1970, 0 for none, or undefined if it was left alone.
 * @param {string} label
 * @param {number | null} [ms]
 */
export function momentField(label, ms) {
  const first = ms ? asLocalTime(ms) : "";
  const field = textField(label, { type: "datetime-local", value: first });
  const read = () => {
    // The field has no seconds, so a time that was left alone is not sent back.
    if (field.value === first) return undefined;
    return field.value ? new Date(field.value).getTime() : 0;
  };
  return { element: field.element, read };
}

/** @param {number} ms since 1970 */
export function asLocalTime(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
