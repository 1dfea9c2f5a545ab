// Beginning a game, and going on with one that has lost its computer.

import { newGame, progressOf } from "../game/moves.js";
import { newTerms, termsOf, withStandIns } from "../game/terms.js";
import { NEW_MOMENT, state, update } from "../state/store.js";
import { pause } from "./pace.js";
import { resume } from "./run.js";

/** Rules that the server does not list are remembered, so that they can be chosen again. */
function withOwn({ id, name }) {
  const { ownRules, rulesets } = state;
  if (rulesets.some((listed) => listed.id === id)) return ownRules;
  return [{ id, name }, ...ownRules.filter((own) => own.id !== id)];
}

/** A failure is the caller's to show, and leaves the old game as it was. */
export async function start({ mode, skill, players }, rules, daily) {
  const game = await newGame(newTerms({ mode, skill, players }, rules, state.records, daily), rules);
  update({
    ...NEW_MOMENT,
    preferences: { ...state.preferences, mode, skill, players, ruleset: rules.id },
    ownRules: withOwn(rules),
    game,
    handover: null,
    rules,
    described: null,
    chances: null,
    impasse: null,
    failure: null,
  });
  pause();
  resume();
}

export function goOnWithStandIns() {
  const { game, rules } = state;
  const { terms, progress } = game ? { terms: termsOf(game), progress: progressOf(game) } : state.handover;
  update({
    game: null,
    handover: { terms: withStandIns(terms, rules), progress, earlier: null },
    impasse: null,
  });
  resume();
}
