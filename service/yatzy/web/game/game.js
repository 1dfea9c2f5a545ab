// A game is one plain JSON value that is never changed in place: its terms, the service's `match` and `view`,
// and the little that only the page knows, such as the dice that are held. These are the questions asked of it.

import { targetOf } from "./terms.js";

/** What the game waits for: "declare", "sabotage" (a declaration for another player), "play" or "over". */
export function stage({ view }) {
  if (view.finished) return "over";
  if (!view.actions.includes("declare")) return "play";
  return view.player === view.roller ? "declare" : "sabotage";
}

export const roller = ({ view }) => view.players[view.roller];

const hasBegun = ({ view }) => view.rolls.length > 0 || view.players.some(({ turns }) => turns.length > 0);

export const isUnderWay = (game) => game !== null && hasBegun(game) && !game.view.finished;

/** A served hand can end a game while the cards still have room. */
export const isWonAtOnce = ({ view }) =>
  view.finished && view.players.some(({ totals }) => totals.turns_left > 0);

export const canHold = ({ view }) => view.actions.includes("roll") && view.dice.length > 0;

export const canRoll = ({ view, held }) =>
  view.actions.includes("roll") && (!view.dice.length || held.length < view.dice.length);

/** The categories that can be picked now, to score in or to declare. */
export const choices = ({ view }) => view.categories.filter(({ legal }) => legal);

/** The one category that this turn is played for, if a declaration or the order of play has settled it. */
export function dueCategory(game) {
  if (stage(game) !== "play") return null;
  const { playable } = roller(game).totals;
  return game.view.declared ?? (playable.length === 1 ? playable[0] : null);
}

/** The roller's card and dice, as the scoring and advice endpoints take them. */
export function position(game) {
  const { ruleset, dice, rolls_left, declared } = game.view;
  return { ruleset, scorecard: roller(game).scorecard, dice, rolls_left, declared };
}

/** What the player in `seat` is after, as advice takes it, given everyone's `cards`. Null means points. */
export function goalOf(game, seat, cards) {
  if (cards.length > 1) return { opponents: cards.filter((_, other) => other !== seat) };
  return targetOf(game) === null ? null : { target: targetOf(game) };
}

/** The name of that goal: "win", "record" or null. */
export const stakeOf = (game) =>
  game.entrants.length > 1 ? "win" : targetOf(game) === null ? null : "record";

/** Whether two moves from the API come to the same. */
export const isSameMove = (a, b) => String(a.keep ?? a.category) === String(b.keep ?? b.category);
