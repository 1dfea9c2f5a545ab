// What survives a reload: one versioned value in localStorage. Nothing that cannot be read is overwritten.

import {
  ROLL,
  TURN,
  VIEW,
  flag,
  having,
  listOf,
  maybe,
  number,
  numbers,
  someOf,
  tableOf,
  text,
} from "../api/shapes.js";
import { fromVersion1 } from "./migration.js";

export const KEY = "yatzy";
const VERSION = 2;

const PERSON = { name: "", skill: null };

export const EMPTY = {
  preferences: {
    language: "",
    theme: "auto",
    mode: "solo",
    ruleset: "yatzy",
    skill: 0.5,
    players: [PERSON, PERSON],
  },
  records: {},
  goes: {}, // at daily challenges
  ownRules: [], // {id, name} of rule sets that were made here or came by a link
  puzzles: null, // {ruleset, date, solved}, with a flag for each one that has been answered
  game: null,
  handover: null, // {terms, progress, earlier}: a game that waits to be taken up in a new match
};

const TERMS = {
  mode: text,
  ruleset: text,
  entrants: someOf(having({})),
  record: maybe(number),
  daily: maybe(having({ date: text, pars: tableOf(number), replay: flag })),
  hints: number,
};
const PROGRESS = having({ turns: listOf(listOf(TURN)), rolls: listOf(ROLL), held: numbers });
const GAME = having({
  ...TERMS,
  match: text,
  view: VIEW,
  held: numbers,
  bonuses: tableOf(number),
  news: listOf(having({ seat: number })),
  undo: listOf(having({ match: text, held: numbers })),
});
const agreesOnSeats = ({ entrants, news, view: { players } }) =>
  entrants.length === players.length && news.every(({ seat }) => seat in players);

const SHAPES = {
  preferences: having({
    language: text,
    theme: text,
    mode: text,
    ruleset: text,
    skill: number,
    players: someOf(having({ name: text, skill: maybe(number) })),
  }),
  records: tableOf(having({ games: number, best: number, points: number, won: number, lost: number })),
  goes: tableOf(listOf(text)),
  ownRules: listOf(having({ id: text, name: text })),
  puzzles: maybe(having({ ruleset: text, date: text, solved: listOf(flag) })),
  game: maybe((game) => GAME(game) && agreesOnSeats(game)),
  handover: maybe(having({ terms: having(TERMS), progress: PROGRESS, earlier: maybe(PROGRESS) })),
};

const PARTS = Object.keys(EMPTY);

let writable = true;

function parse(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

function write(state) {
  const parts = Object.fromEntries(PARTS.map((part) => [part, state[part]]));
  localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...parts }));
}

/** Each part is read by itself, so that a damaged game does not take the records with it. */
function read(stored) {
  const parts = stored?.version === 1 ? fromVersion1(stored, EMPTY) : stored?.version === VERSION && stored;
  const sound = PARTS.filter((part) => parts && SHAPES[part](parts[part]));
  const saved = { ...EMPTY, ...Object.fromEntries(sound.map((part) => [part, parts[part] ?? null])) };
  return { saved, isWhole: sound.length === PARTS.length };
}

/** What was `saved`, if anything, and a `notice` if all is not well. */
export function load() {
  try {
    const json = localStorage.getItem(KEY);
    if (json === null) return {};
    const stored = parse(json);
    writable = false;
    if (stored?.version > VERSION) return { notice: "storage.newer" };
    const { saved, isWhole } = read(stored);
    if (!isWhole) {
      localStorage.setItem(`${KEY}.unreadable.${Date.now()}`, json);
      write(saved);
    }
    writable = true;
    return { saved, notice: isWhole ? null : "storage.unreadable" };
  } catch {
    return { notice: "storage.unavailable" };
  }
}

/** False if the browser refuses, as it does when storage is blocked or full. */
export function save(state) {
  try {
    if (writable) write(state);
    return true;
  } catch {
    return false;
  }
}
