// The page's whole state. The flow changes it through `update`, and the views draw it.

import * as storage from "./storage.js";

const PREFERENCES = { language: "", theme: "auto", mode: "solo", ruleset: "yatzy", strategy: "classic" };

export const state = {
  // Stored in the browser
  preferences: PREFERENCES,
  records: {},
  game: null,
  // Lost on a reload
  rulesets: null, // {language, list}, for the menus
  rules: null, // the game's rule set, with the `language` of its names
  hint: null,
  playback: null, // the frame of the computer's turn that is on show
  busy: false,
  failure: null, // {error, retry}
  notice: null,
};

let listener = () => {};
let warned = false;

export function subscribe(draw) {
  listener = draw;
}

export function update(changes) {
  Object.assign(state, changes);
  const stored = ["preferences", "records", "game"].some((key) => key in changes);
  if (stored && !storage.save(state) && !warned) {
    state.notice = "storage.unavailable";
    warned = true;
  }
  listener(state);
}

/** Take over what is stored: at the start, and whenever another tab has played. */
export function restore() {
  const { saved, notice = null } = storage.load();
  if (saved) {
    const { preferences, records, game } = saved;
    Object.assign(state, { preferences: { ...PREFERENCES, ...preferences }, records, game });
  }
  update({ notice, hint: null, playback: null, failure: null });
}
