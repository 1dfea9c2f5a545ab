// The page's own words. Names of rule sets and categories come from the API in the same language.

import da from "./lang/da.js";
import en from "./lang/en.js";
import sv from "./lang/sv.js";

export const LANGUAGES = { en, da, sv };

let language = "en";

/** The chosen language, or else the first of the browser's that the game speaks. */
const languageFor = (chosen) =>
  [chosen, ...navigator.languages.map((tag) => tag.split("-")[0]), "en"].find((code) =>
    Object.hasOwn(LANGUAGES, code),
  );

export function speak(chosen) {
  language = document.documentElement.lang = languageFor(chosen);
}

export const spokenLanguage = () => language;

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
/** Rounding never makes a chance look impossible or certain. */
export function percent(share) {
  if (share > 0 && share < 0.001) return `<${percent(0.001)}`;
  if (share > 0.99 && share < 1) return `>${percent(0.99)}`;
  const digits = share < 0.01 ? { maximumSignificantDigits: 1 } : {};
  return format(share, { style: "percent", roundingMode: "halfEven", ...digits }); // so two rivals' make 100
}

/** Two chances, with the digits that it takes to tell them apart. */
export function percents(a, b) {
  const pair = (digits) => [a, b].map((x) => format(x, { style: "percent", minimumFractionDigits: digits }));
  const isClear = ([x, y]) => x !== y;
  return [0, 1, 2, 3].map(pair).find(isClear) ?? pair(4);
}

export const listed = (items) => new Intl.ListFormat(language).format(items);

export const day = (date) =>
  new Date(date).toLocaleDateString(language, { dateStyle: "medium", timeZone: "UTC" });
