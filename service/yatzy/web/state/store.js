// The page's whole state. The flow changes it through `update`, and the views draw it.

import * as storage from "./storage.js";

export const state = {
  ...storage.EMPTY, // the part that survives a reload
  rulesets: null, // the server's list
  rules: null, // the description of the game's rule set
  described: null, // the language and rule set that those two were fetched for
  chances: null, // {match, bySeat}, which may be a move behind
  reviews: null, // {match, bySeat}
  hint: null,
  entry: [], // the faces tapped in so far, of a roll of real dice
  viewedSeat: null, // the player whose card or review was asked for
  playback: null, // the frame of a computer's turn that is on show
  busy: false, // a move is on its way to the service
  hinting: false,
  slow: false, // one of those two has taken long enough to say so
  failure: null, // {error, retry}
  impasse: null, // why the game cannot go on: "removed", "changed", "table" or "lost"
  notice: null,
};

/** What belongs to one moment of a game, and goes with the next move. */
export const NEW_MOMENT = { hint: null, entry: [], viewedSeat: null, playback: null };

let listener = () => {};
let warned = false;

export function subscribe(draw) {
  listener = draw;
}

export function update(changes) {
  Object.assign(state, changes);
  const isStored = Object.keys(changes).some((key) => key in storage.EMPTY);
  if (isStored && !storage.save(state) && !warned) {
    state.notice = "storage.unavailable";
    warned = true;
  }
  listener(state);
}

export const prefer = (changes) => update({ preferences: { ...state.preferences, ...changes } });

/** Take over what is stored: at the start, and whenever another tab has played. */
export function restore() {
  const { saved, notice = null } = storage.load();
  Object.assign(state, saved);
  update({ ...NEW_MOMENT, notice, failure: null, impasse: null, described: null });
}

/** Whether the game can be drawn. It cannot while its rules load, or once they are no longer its own. */
export const isReady = ({ game, rules, impasse }) =>
  game !== null && !impasse && rules?.id === game.ruleset && rules.revision === game.view.revision;
