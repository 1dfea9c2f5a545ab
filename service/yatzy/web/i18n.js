// The page's own words. Names of rule sets and categories come from the API in the same language.

import da from "./lang/da.js";
import en from "./lang/en.js";
import sv from "./lang/sv.js";

export const LANGUAGES = { en, da, sv };

let language = "en";

/** The chosen language, or else the first of the browser's that the game speaks. */
export const languageFor = (chosen) =>
  [chosen, ...navigator.languages.map((tag) => tag.split("-")[0]), "en"].find((code) =>
    Object.hasOwn(LANGUAGES, code),
  );

export function speak(chosen) {
  language = document.documentElement.lang = languageFor(chosen);
}

/** A phrase with its {placeholders} filled. A pair of phrases is singular and plural, by `count`. */
export function t(key, values = {}) {
  const entry = LANGUAGES[language][key];
  const phrase = Array.isArray(entry) ? entry[values.count === 1 ? 0 : 1] : entry;
  return phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** A strategy that this page has never heard of goes by its id. */
export const strategyName = (id) => LANGUAGES[language][`strategy.${id}`] ?? id;

const format = (number, options) => number.toLocaleString(language, options).replace("-", "−");
const ONE_DECIMAL = { minimumFractionDigits: 1, maximumFractionDigits: 1 };

export const decimal = (number) => format(number, ONE_DECIMAL);
export const signed = (number, digits = ONE_DECIMAL) =>
  format(number, { ...digits, signDisplay: "exceptZero" });
/** A small chance keeps a digit, since "0%" would mean none. */
export const percent = (share) =>
  format(share, { style: "percent", ...(share < 0.01 && { maximumSignificantDigits: 1 }) });
export const day = (date) =>
  new Date(date).toLocaleDateString(language, { dateStyle: "medium", timeZone: "UTC" });
