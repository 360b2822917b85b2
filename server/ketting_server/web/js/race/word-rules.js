// The arithmetic of word values. A value is null while it is unknown.

import { sum } from "./sum-rules.js";

/** A map from each letter to its value. */
export function keyOf(alphabet, values) {
  return new Map([...alphabet].map((letter, index) => [letter, values[index] ?? null]));
}

/** What a word's known letters add up to, and whether that is all of them. */
export function tally(word, key) {
  const known = [...word].map((letter) => key.get(letter)).filter((value) => value !== null);
  return { total: sum(known), complete: known.length === [...word].length };
}

/** The value of a typed number or sum, such as "4 + 7 - 2" or "4 + -2"; null for anything else. */
export function evaluate(text) {
  const typed = text.replace(/[−–]/g, "-").trim();
  if (!/^[+-]?\s*\d+(\s*(\+\s*-|[+-])\s*\d+)*(\s*[+-])?$/.test(typed)) return null;
  const total = sum(typed.replace(/\s/g, "").match(/-?\d+/g).map(Number));
  return Number.isSafeInteger(total) ? total : null;
}

/** For each letter, why its value can't be used: "range", "twice" or null. */
export function faults({ low, high }, values) {
  return values.map((value) => {
    if (value === null) return null;
    if (value < low || value > high) return "range";
    return values.indexOf(value) === values.lastIndexOf(value) ? null : "twice";
  });
}

export function wrongTotals({ alphabet, words, totals }, values) {
  const key = keyOf(alphabet, values);
  return words.filter((word, index) => tally(word, key).total !== totals[index]).length;
}

export function totalsOf(words, key) {
  return words.map((word) => tally(word, key).total);
}
