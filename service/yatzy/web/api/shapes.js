// What the page relies on in each answer. A shape is a function that says whether a value has it.

export const text = (value) => typeof value === "string";
export const number = Number.isFinite;
export const flag = (value) => typeof value === "boolean";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

export const maybe = (shape) => (value) => value == null || shape(value);
export const listOf = (shape) => (value) => Array.isArray(value) && value.every(shape);
export const someOf = (shape) => (value) => listOf(shape)(value) && value.length > 0;
export const tableOf = (shape) => (value) => isObject(value) && Object.values(value).every(shape);
export const having = (fields) => (value) =>
  isObject(value) && Object.entries(fields).every(([name, shape]) => shape(value[name]));

export const numbers = listOf(number);
export const ROLL = having({ dice: numbers, hold: maybe(numbers) });
export const TURN = having({ rolls: listOf(ROLL), category: text, points: number });

const SCORECARD = having({ scores: tableOf(number) });
const TOTALS = having({ total: number, turns_left: number, playable: listOf(text) });
const OPTIONS = listOf(having({ id: text, legal: flag, points: number }));
const MOVE = having({ action: text, keep: maybe(numbers), category: maybe(text) });

export const VIEW = having({
  ruleset: text,
  revision: text,
  finished: flag,
  winners: numbers,
  player: maybe(number),
  roller: maybe(number),
  actions: listOf(text),
  dice: numbers,
  rolls: listOf(ROLL),
  rolls_left: number,
  categories: OPTIONS,
  players: someOf(having({ name: text, scorecard: SCORECARD, totals: TOTALS, turns: listOf(TURN) })),
});

export const RULESET = having({
  id: text,
  revision: text,
  name: text,
  description: text,
  faces: listOf(text),
  strategies: someOf(text),
  categories: someOf(having({ id: text, name: text, description: text })),
});

export const RULESETS = having({ rulesets: someOf(RULESET) });
export const MATCH = having({ match: text, view: VIEW });
export const CARD = having({ totals: TOTALS });
export const CATEGORIES = having({ categories: OPTIONS, totals: TOTALS });
export const ADVICE = having({ best: MOVE, options: listOf(MOVE) });
export const BATCH_ADVICE = having({ results: listOf(ADVICE) });
export const REVIEW = having({ totals: TOTALS, turns: listOf(TURN), luck: maybe(number) });
export const DAY = having({ date: text, par: tableOf(number) });
export const VERIFIED = having({ totals: TOTALS, percentile: maybe(number), best_possible: maybe(number) });
export const PUZZLES = having({
  puzzles: listOf(having({ scorecard: SCORECARD, dice: numbers, rolls_left: number })),
});
