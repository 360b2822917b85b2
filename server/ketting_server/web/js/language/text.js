// The page's texts in the reader's language. A text is looked up by its English wording.
//
//   {name}             a value; a number is written as the language writes it
//   {n|point|points}   the singular or the plural, by the number `n`
//   Draw#walls         "Draw", where the same English has more than one translation

import { storage } from "../ui/storage.js";
import fr from "./fr.js";
import nl from "./nl.js";

/** @type {Record<string, Record<string, string>>} */
const CATALOGUES = { en: {}, nl, fr };
const PLACEHOLDER = /\{([^{}]+)\}/;

const languageOf = (/** @type {string} */ tag) => tag.toLowerCase().split("-")[0];

/** The language that was chosen on the page, or else the browser's first that the page has. */
export const language =
  [String(storage.get("language")), ...navigator.languages]
    .map(languageOf)
    .find((code) => Object.hasOwn(CATALOGUES, code)) ?? "en";
/** The language with the reader's region, for `Intl`. */
export const locale = navigator.languages.find((tag) => languageOf(tag) === language) ?? language;
export const catalogue = CATALOGUES[language];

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
