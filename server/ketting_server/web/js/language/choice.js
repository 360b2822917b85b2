// Which language the page is in. Only that one's catalogue is fetched.

import { storage } from "../ui/storage.js";

/** @type {Record<string, () => Promise<{ default: Record<string, string> }>>} */
const CATALOGUES = {
  en: async () => ({ default: {} }),
  nl: () => import("./nl.js"),
  fr: () => import("./fr.js"),
};

const languageOf = (/** @type {string} */ tag) => tag.toLowerCase().split("-")[0];

/** The language that was chosen on the page, or else the browser's first that the page has. */
export const language =
  [String(storage.get("language")), ...navigator.languages]
    .map(languageOf)
    .find((code) => Object.hasOwn(CATALOGUES, code)) ?? "en";
/** The language with the reader's region, for `Intl`. */
export const locale = navigator.languages.find((tag) => languageOf(tag) === language) ?? language;

/** Resolves to the catalogue, or to null if it can't be had. */
export const fetched = CATALOGUES[language]().then(
  (module) => module.default,
  () => null,
);
