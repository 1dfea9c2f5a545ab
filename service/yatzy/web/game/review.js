// The review of one player's finished game: luck against decisions, and the decisions that cost most.

import * as api from "../api/requests.js";
import { goalOf, isSameMove } from "./game.js";
import { aimOf } from "./hint.js";
import { hasTable } from "./rules.js";

const SHOWN_DECISIONS = 3;

const cardAfter = (turns) => ({
  scores: Object.fromEntries(turns.map(({ category, points }) => [category, points])),
  extra_bonus: turns.reduce((sum, turn) => sum + (turn.extra_bonus ?? 0), 0),
  saved_rolls: turns.at(-1)?.rolls_left ?? 0,
});

/** Every decision after a roll, with the position in which it was made. */
function rollDecisions(rules, turns, review) {
  return review.turns.flatMap(({ rolls, category }, turn) => {
    const scorecard = cardAfter(turns.slice(0, turn));
    const declared = rules.declared_by && category;
    return rolls.map(({ dice, played, best, loss }, roll) => {
      const rolls_left = rules.rolls + scorecard.saved_rolls - roll - 1;
      return { turn, roll, position: { scorecard, dice, rolls_left, declared }, played, best, loss };
    });
  });
}

/** A saboteur's declarations are not the player's own. */
function ownDeclarations(rules, turns, review) {
  if (rules.declared_by !== "player") return [];
  const move = (category) => ({ action: "declare", category });
  return review.turns.map(({ declaration, category }, turn) => ({
    turn,
    position: { scorecard: cardAfter(turns.slice(0, turn)), dice: [] },
    played: move(category),
    best: move(declaration.best),
    loss: declaration.loss,
  }));
}

/** Without a table nothing has a price, but the strongest computer can still give a second opinion. */
async function secondOpinions(rules, decisions) {
  const positions = decisions.map(({ position }) => position);
  const { results } = await api.getBatchAdvice({
    ruleset: rules.id,
    strategy: rules.strategies[0],
    positions,
  });
  return decisions
    .map((decision, i) => ({ ...decision, best: results[i].best }))
    .filter(({ played, best }) => !isSameMove(played, best));
}

/** Two moves with what came of them: for a hold its `aim`, and for a scoring the `totals` after it. */
async function withConsequences(rules, position, moves) {
  const asked = { ruleset: rules.id, ...position };
  const explains = hasTable(rules) && moves.some(({ keep }) => keep);
  const options = explains ? (await api.getAdvice({ ...asked, explain: true })).options : [];
  const follow = async (move) => {
    if (move.action === "score") {
      return { ...move, totals: (await api.scoreDice({ ...asked, category: move.category })).totals };
    }
    return { ...move, aim: aimOf(options.find((option) => isSameMove(option, move)) ?? {}) };
  };
  return Promise.all(moves.map(follow));
}

/** A move that cost points may have been the best for the win or the record, as a hint would have said. */
async function servedGoal(game, rules, seat, { turn, position, played }) {
  const cards = game.view.players.map(({ turns }, other) => cardAfter(turns.slice(0, turn + (other < seat))));
  const goal = goalOf(game, seat, cards);
  if (!goal || played.action === "declare") return false;
  const asked = { ruleset: rules.id, strategy: rules.strategies[0], limit: 1, ...position, ...goal };
  return isSameMove((await api.getAdvice(asked)).best, played);
}

async function explained(game, rules, seat, decision) {
  const { position } = decision;
  const [{ totals }, [played, best], forGoal] = await Promise.all([
    api.checkScorecard({ ruleset: rules.id, scorecard: position.scorecard }),
    withConsequences(rules, position, [decision.played, decision.best]),
    servedGoal(game, rules, seat, decision),
  ]);
  return { ...decision, totals, played, best, forGoal };
}

/** Rounded to tenths, with luck as the remainder, so that the figures on show add up to the total. */
function accountOf({ start_score, loss, gift, totals }) {
  const tenths = (value) => Math.round(value * 10);
  const luck = tenths(totals.total) - tenths(start_score) + tenths(loss) - tenths(gift);
  return {
    expected: tenths(start_score) / 10,
    luck: luck / 10,
    loss: tenths(loss) / 10,
    gift: tenths(gift) / 10,
    total: totals.total,
  };
}

/** The `account` is null without a table. */
export async function getReview(game, rules, seat) {
  const { turns } = game.view.players[seat];
  const review = await api.reviewGame({ ruleset: rules.id, turns });
  const isExact = review.luck !== null;
  const made = rollDecisions(rules, turns, review);
  const slips = isExact
    ? [...made, ...ownDeclarations(rules, turns, review)]
        .filter(({ loss }) => loss > 0)
        .sort((a, b) => b.loss - a.loss)
    : await secondOpinions(rules, made);
  const decisions = [];
  for (const slip of slips.slice(0, SHOWN_DECISIONS))
    decisions.push(await explained(game, rules, seat, slip));
  return {
    account: isExact ? accountOf(review) : null,
    accuracy: isExact ? review.accuracy : 1 - slips.length / made.length,
    turns: review.turns,
    decisions,
  };
}
