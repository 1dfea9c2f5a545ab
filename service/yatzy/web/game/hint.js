// Finding a hint. It has the `move` to make, and what is known of why.

import * as api from "../api/requests.js";
import { goalOf, isSameMove, position, stage } from "./game.js";
import { hasTable } from "./rules.js";

export const getHint = (game, rules) =>
  stage(game) === "play" ? moveHint(game, rules) : declarationHint(game);

const LONG_SHOT = 0.15;

/** The category that an explained hold aims for. A long shot also has the `usual` one, to be believed. */
export function aimOf({ aim, outcomes = [] }) {
  const ends = outcomes.map(({ category, hit_probability }) => ({ category, chance: hit_probability }));
  const aimed = ends.find(({ category }) => category === aim);
  const [usual] = ends.toSorted((a, b) => b.chance - a.chance);
  if (!aimed) return null;
  return aimed.chance < LONG_SHOT && usual.chance > 2 * aimed.chance ? { ...aimed, usual } : aimed;
}

/** Without a table no aim is known, but the odds tell which open categories the same dice would be held for. */
async function suitedCategories(game, move) {
  const { categories } = await api.listCategories({ ...position(game), odds: true });
  return categories.filter(({ odds }) => odds?.chance > 0 && isSameMove(odds, move)).map(({ id }) => id);
}

/** `forPoints` is the best move for points, and is there only if the goal calls for another. */
async function moveHint(game, rules) {
  const { players, roller } = game.view;
  const cards = players.map(({ scorecard }) => scorecard);
  const goal = goalOf(game, roller, cards);
  const asked = { ...position(game), strategy: rules.strategies[0], explain: hasTable(rules) };
  const [plain, aimed] = await Promise.all([
    api.getAdvice(asked),
    goal && api.getAdvice({ ...asked, ...goal }),
  ]);
  const { best: move, options } = aimed ?? plain;
  if (!isSameMove(move, plain.best) && move.loss !== 0) {
    return { move, forPoints: options.find((option) => isSameMove(option, plain.best)) ?? plain.best };
  }
  if (!hasTable(rules)) return { move, suits: move.keep ? await suitedCategories(game, move) : [] };
  const runnerUp = plain.options.find((option) => !isSameMove(option, move));
  return { move, aim: aimOf(move), lead: runnerUp?.loss ?? Infinity };
}

/** The `move` is null if the server has no table to choose a declaration by. */
async function declarationHint(game) {
  const { declaration } = (await api.actInMatch({ match: game.match, hints: true })).view;
  if (!declaration) return { move: null };
  const moves = declaration.options.map((option) => ({ ...option, action: "declare" }));
  const sign = stage(game) === "sabotage" ? -1 : 1;
  const [plain] = moves.toSorted((a, b) => sign * (b.expected_score - a.expected_score));
  const [move] = moves;
  return { move, forPoints: plain.expected_score === move.expected_score ? null : plain };
}

/** The dice to tap, so that exactly the faces in `keep` are held. Among equal faces, held ones stay held. */
export function tapsFor(keep, dice, held) {
  const wanted = [...keep];
  const claim = (die) => wanted.includes(dice[die]) && wanted.splice(wanted.indexOf(dice[die]), 1).length > 0;
  const release = held.filter((die) => !claim(die));
  const hold = [...dice.keys()].filter((die) => !held.includes(die) && claim(die));
  return { hold, release };
}
