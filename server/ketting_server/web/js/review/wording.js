// A review in words.

import { locale, t } from "../language/text.js";

const PERCENT = new Intl.NumberFormat(locale, { style: "percent" });

export const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
export const MARKS = { inaccuracy: t("Inaccuracy"), mistake: t("Mistake"), blunder: t("Blunder") };

/**
 * Rounding never makes a chance look certain.
 * @param {number} chance
 */
export function percent(chance) {
  return PERCENT.format(chance > 0 && chance < 1 ? Math.min(Math.max(chance, 0.01), 0.99) : chance);
}

/** @param {import("./feed.js").Turn} turn */
export function fall({ chances, seat, loss }) {
  const before = chances[seat - 1];
  const change = { before: percent(before), after: percent(Math.max(before - loss, 0)) };
  return t("The chance of winning fell from {before} to {after}.", change);
}

/** @param {import("./feed.js").Turn} turn */
export function better({ best: [x, y], seat, proven }) {
  if (!x) return t("Passing was better.");
  return proven === seat
    ? t("{x}, {y} wins by force.", { x, y })
    : t("{x}, {y} was better.", { x, y });
}
