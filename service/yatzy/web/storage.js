// What survives a reload: one versioned value in localStorage. Nothing that cannot be read is overwritten.

import { NO_RECORD } from "./records.js";

export const KEY = "yatzy";
const VERSION = 1;

const PLAYER = { scorecard: { scores: {}, saved_rolls: 0 }, totals: { total: 0, playable: [] }, turns: [] };
const TURN = { rolls: [], held: [], options: [] };
const GAME = { mode: "", ruleset: "", rolls: 0, seed: "", schedule: [], hints: 0, you: PLAYER, turn: TURN };

let writable = true;

/** Whether `value` has every field of `example`, with the same type. */
function resembles(value, example) {
  if (Array.isArray(example)) return Array.isArray(value);
  if (typeof value !== typeof example || value === null) return false;
  return (
    typeof example !== "object" || Object.keys(example).every((key) => resembles(value[key], example[key]))
  );
}

const isReadable = (saved) =>
  resembles(saved, { preferences: {}, records: {} }) &&
  saved.version === VERSION &&
  Object.values(saved.records).every((record) => resembles(record, NO_RECORD)) &&
  (saved.game === null || resembles(saved.game, GAME));

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** `{saved}`, or `{notice}` with the reason why not, or neither on a first visit. */
export function load() {
  try {
    const text = localStorage.getItem(KEY);
    if (text === null) return {};
    const saved = parse(text);
    if (isReadable(saved)) return { saved };
    writable = false;
    if (saved?.version > VERSION) return { notice: "storage.newer" };
    localStorage.setItem(`${KEY}.unreadable.${Date.now()}`, text);
    localStorage.removeItem(KEY);
    writable = true;
    return { notice: "storage.unreadable" };
  } catch {
    return { notice: "storage.unavailable" };
  }
}

/** False if the browser refuses, as it does when storage is blocked or full. */
export function save({ preferences, records, game }) {
  try {
    if (writable) localStorage.setItem(KEY, JSON.stringify({ version: VERSION, preferences, records, game }));
    return true;
  } catch {
    return false;
  }
}
