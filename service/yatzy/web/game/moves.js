// Each move takes a game and gives the next one. The service is the referee. A move that fails has changed
// nothing, and making it again gives the same result.

import * as api from "../api/requests.js";
import { choices, position, roller, stage } from "./game.js";
import { categoryOf } from "./rules.js";
import { hasRealDice, targetOf } from "./terms.js";

const MOST_UNDOS = 20;

/** `turns` has each player's turns so far, for a game that is taken up. */
function startMatch(terms, turns = []) {
  return api.startMatch({
    ruleset: terms.ruleset,
    players: terms.entrants.map((entrant, seat) => ({ ...entrant, turns: turns[seat] })),
    physical: hasRealDice(terms),
    daily: terms.daily && { date: terms.daily.date },
    target: targetOf(terms),
    max_extra_rolls: 0,
  });
}

/** By category, the bonus points that scoring there would bring. Only the likely ones are asked about. */
async function bonusesOnOffer(game, rules) {
  if (stage(game) !== "play") return {};
  const { total, bonus_needed } = roller(game).totals;
  const mayBeExtra = rules.joker?.extra_bonus > 0 && new Set(game.view.dice).size === 1;
  const mayEarn = ({ id, points }) =>
    mayBeExtra || (categoryOf(rules, id).section === "upper" && bonus_needed > 0 && points >= bonus_needed);
  const tryOut = async ({ id, points }) => {
    const { totals } = await api.scoreDice({ ...position(game), category: id });
    return [id, totals.total - total - points];
  };
  return Object.fromEntries(await Promise.all(choices(game).filter(mayEarn).map(tryOut)));
}

/** The game as the service's answer has it. */
async function arrive(game, rules, { match, view }, changes) {
  const next = { ...game, match, view, held: [], news: [], ...changes };
  return { ...next, bonuses: await bonusesOnOffer(next, rules) };
}

/** Who has finished a turn since the view `before`, in the order of play, and any upper bonus that it earned. */
function newsSince(before, { players }) {
  const first = before?.roller ?? 0;
  return players.flatMap((_, step) => {
    const seat = (first + step) % players.length;
    const [was, is] = [before?.players[seat], players[seat]];
    if (is.turns.length === (was?.turns.length ?? 0)) return [];
    return [{ seat, upperBonus: is.totals.upper_bonus - (was?.totals.upper_bonus ?? 0) }];
  });
}

export async function newGame(terms, rules) {
  const answer = await startMatch(terms);
  return arrive(terms, rules, answer, { undo: [], news: newsSince(null, answer.view) });
}

async function act(game, rules, action, held) {
  const answer = await api.actInMatch({ match: game.match, action });
  // Nothing can be taken back once it has shown new dice or the review. Real dice may have been mistyped.
  const hasSabotagedComputer = stage(game) === "sabotage" && answer.view.roller !== game.view.roller;
  const isFinal = !hasRealDice(game) && (action.type === "roll" || hasSabotagedComputer || answer.view.finished);
  const undo = isFinal ? [] : [...game.undo, { match: game.match, held: game.held }].slice(-MOST_UNDOS);
  return arrive(game, rules, answer, { held, undo, news: newsSince(game.view, answer.view) });
}

/** `dice` are those on the table after a roll of real ones. */
export const roll = (game, rules, dice) =>
  act(game, rules, { type: "roll", hold: game.held, dice }, game.held);

export const pick = (game, rules, category) =>
  act(game, rules, { type: stage(game) === "play" ? "score" : "declare", category }, []);

export async function undo(game, rules) {
  const { match, held } = game.undo.at(-1);
  return arrive(game, rules, await api.actInMatch({ match }), { held, undo: game.undo.slice(0, -1) });
}

export const toggled = (held, die) =>
  held.includes(die) ? held.filter((other) => other !== die) : [...held, die].sort();

/** All that has been played in a game: everyone's `turns`, and the turn that is under way. */
export const progressOf = ({ view, held }) => ({
  turns: view.players.map(({ turns }) => turns),
  rolls: view.rolls,
  declared: view.declared,
  held,
});

/** A new match that has made the same progress. The seeds give it the same dice. */
async function replay(terms, { turns, rolls, declared }) {
  let answer = await startMatch(terms, turns);
  for (;;) {
    const { match, view } = answer;
    const made = view.rolls.length;
    const dice = hasRealDice(terms) ? rolls[made]?.dice : null;
    let action = null;
    if (view.actions.includes("declare")) action = declared && { type: "declare", category: declared };
    else if (made < rolls.length) action = { type: "roll", hold: rolls[made - 1]?.hold, dice };
    if (!action) return answer;
    answer = await api.actInMatch({ match, action });
  }
}

/** Go on in a new match with a game that has none. `earlier` is the progress that Undo returns to, if any. */
export async function takeUp({ terms, progress, earlier }, rules) {
  const undo = earlier ? [{ match: (await replay(terms, earlier)).match, held: earlier.held }] : [];
  return arrive(terms, rules, await replay(terms, progress), { held: progress.held, undo });
}
