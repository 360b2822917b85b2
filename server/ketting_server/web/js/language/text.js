// The page's texts in the reader's language. A text is looked up by its English wording.
//
//   {name}             a value; a number is written as the language writes it
//   {n|point|points}   the singular or the plural, by the number `n`
//   Draw#walls         "Draw", where the same English has more than one translation

import { recover } from "../recovery.js";
import { fetched, language, locale } from "./choice.js";

const PLACEHOLDER = /\{([^{}]+)\}/;

export { language, locale };
/** @type {Record<string, string>} Without it the page speaks English. */
export const catalogue = (await fetched) ?? (await recover().then(() => ({})));

const plurals = new Intl.PluralRules(locale);
const numbers = new Intl.NumberFormat(locale, { maximumFractionDigits: 2 });

/**
 * A text in the reader's language. Give it as one literal, so that the tests can find it.
 * @param {string} english
 * @param {Record<string, string | number>} [values]
 */
export function t(english, values = {}) {
  return rich(english, values).join("");
}

/**
 * A text with elements among its values, as a list of children.
 * @param {string} english
 * @param {Record<string, string | number | Node>} values
 * @returns {(string | Node)[]}
 */
export function rich(english, values) {
  const text = catalogue[english] ?? english.replace(/#\w+$/, "");
  return text.split(PLACEHOLDER).map((part, index) => {
    if (index % 2 === 0) return part;
    const [name, singular, plural] = part.split("|");
    const value = values[name];
    if (plural !== undefined) return plurals.select(Number(value)) === "one" ? singular : plural;
    return typeof value === "number" ? numbers.format(value) : value;
  });
}
