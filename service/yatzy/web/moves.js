// Each move takes a game and gives the next one. A move that fails has changed nothing, and since seeds
// fix the dice, making it again gives the same result.

import * as api from "./api.js";
import { NEW_TURN, currentDice, hasTable, position, rollsLeft } from "./game.js";

export async function newGame(rules, mode, strategy) {
  const ruleset = rules.id;
  const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const [deal, computersDeal, { totals }] = await Promise.all([
    mode === "daily" ? api.getDaily(ruleset, timeZone) : api.getDice(ruleset),
    mode === "computer" ? api.getDice(ruleset) : null,
    api.checkScorecard({ ruleset }),
  ]);
  const empty = { scorecard: { scores: {}, extra_bonus: 0, saved_rolls: 0 }, totals, turns: [] };
  return {
    mode,
    ruleset,
    rolls: rules.rolls,
    declaredBy: rules.declared_by,
    seed: deal.seed,
    schedule: deal.schedule,
    daily: mode === "daily" ? { date: deal.date, par: deal.par } : null,
    you: empty,
    computer: computersDeal && {
      ...empty,
      strategy,
      seed: computersDeal.seed,
      firstRolls: computersDeal.schedule.map(([first]) => first),
    },
    turn: NEW_TURN,
    hints: 0,
    undo: null,
    review: null,
  };
}

const withTurn = (game, changes) => ({ ...game, turn: { ...game.turn, ...changes } });

export const declare = (game, declared) => withTurn(game, { declared });

export function toggleHold(game, die) {
  const { held } = game.turn;
  return withTurn(game, { held: held.includes(die) ? held.filter((i) => i !== die) : [...held, die].sort() });
}

export async function roll(game, rules) {
  const { rolls, held } = game.turn;
  const dealt = game.schedule[game.you.turns.length][rolls.length];
  const dice = dealt.map((face, i) => (held.includes(i) ? currentDice(game)[i] : face));
  const earlier = rolls.map((made) => ({ ...made, hold: made.hold ?? held }));
  let next = withTurn({ ...game, undo: null }, { rolls: [...earlier, { dice, hold: null }] });
  if (game.declaredBy === "opponent" && !rolls.length) {
    next = declare(next, (await bestDeclaration(rules, game.you, dice)).category);
  }
  const { categories } = await api.listCategories({ ...position(next), rolls_left: rollsLeft(next) });
  return withTurn(next, { options: categories });
}

/** A player after a turn. The turn keeps the card that it began with, for the review. */
const afterTurn = (player, { rolls, category, points, scorecard, totals }) => ({
  ...player,
  scorecard,
  totals,
  turns: [...player.turns, { rolls, category, points, scorecard: player.scorecard }],
});

export async function score(game, category) {
  const { you, computer, turn } = game;
  const result = await api.scoreDice({ ...position(game), category, rolls_left: rollsLeft(game) });
  return {
    ...game,
    you: afterTurn(you, { ...result, rolls: turn.rolls, category }),
    turn: NEW_TURN,
    undo: { you, computer, turn },
  };
}

export const undo = (game) => ({ ...game, ...game.undo, undo: null, review: null });

/** In sabotage, `declared` is the category that the player chose for the computer. */
export async function computerTurn(game, rules, declared) {
  const { computer, ruleset } = game;
  const { scorecard, strategy, seed } = computer;
  if (game.declaredBy === "player") declared = (await bestDeclaration(rules, computer)).category;
  const played = await api.playComputerTurn({ ruleset, scorecard, strategy, seed, declared });
  return { ...game, computer: afterTurn(computer, played) };
}

/**
 * What to declare for `player`; a saboteur has seen the `dice`. The service needs a table to choose, so
 * without one a player takes the first open category, and a saboteur the one that the dice fit worst.
 */
export async function bestDeclaration(rules, { scorecard, totals }, dice) {
  const asked = { ruleset: rules.id, scorecard, dice };
  if (hasTable(rules)) return (await api.getDeclaration(asked)).options[0];
  const [first] = totals.playable;
  if (!dice) return { category: first, expected_score: null };
  const { categories } = await api.listCategories({ ...asked, declared: first, rolls_left: rules.rolls - 1 });
  const open = categories.filter(({ id }) => totals.playable.includes(id));
  return { category: open.sort((a, b) => a.points - b.points)[0].id, expected_score: null };
}
