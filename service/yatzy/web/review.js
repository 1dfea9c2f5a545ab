// Fetching a finished game's review, and keeping what the page shows of it.

import * as api from "./api.js";
import { hasTable } from "./game.js";

const SHOWN_DECISIONS = 3;

export async function withReview(game, rules) {
  const { ruleset, seed, daily } = game;
  const turns = game.you.turns.map(({ rolls, category }) => ({ rolls, category }));
  // A saboteur's declarations can only be verified against a table.
  const verified = daily !== null && (hasTable(rules) || game.declaredBy !== "opponent");
  const review = await (verified
    ? api.verifyDaily(daily.date, { ruleset, turns })
    : api.reviewGame({ ruleset, turns, seed }));
  const judged = review.luck === null ? await compareWithComputer(game, rules, review) : costliest(review);
  const { start_score, luck, loss, gift } = review;
  return {
    ...game,
    review: {
      ...judged,
      verified,
      start_score,
      luck,
      loss,
      gift,
      total: review.totals.total,
      turns: review.turns.map(({ luck, loss, points }) => ({ luck, loss, points })),
    },
  };
}

const rollDecisions = (review) =>
  review.turns.flatMap(({ rolls }, turn) =>
    rolls.map(({ dice, played, best, loss }, roll) => ({ turn, roll, dice, played, best, loss })),
  );

function costliest(review) {
  const move = (category) => ({ action: "declare", category });
  // A declaration is the player's own decision unless it is a saboteur's, whose slips count as a gift.
  const declarations = review.turns.flatMap(({ declaration, category, gift }, turn) =>
    declaration && !gift
      ? [{ turn, dice: [], played: move(category), best: move(declaration.best), loss: declaration.loss }]
      : [],
  );
  const mistakes = [...rollDecisions(review), ...declarations].filter(({ loss }) => loss > 0);
  mistakes.sort((a, b) => b.loss - a.loss);
  return { accuracy: review.accuracy, decisions: mistakes.slice(0, SHOWN_DECISIONS) };
}

/** Without a table nothing has a price, but the strongest computer can still give a second opinion. */
async function compareWithComputer(game, rules, review) {
  const [strategy] = rules.strategies;
  const decisions = rollDecisions(review);
  const positions = decisions.map(({ turn, roll, dice }) => {
    const { scorecard, category } = game.you.turns[turn];
    const rolls_left = game.rolls + scorecard.saved_rolls - roll - 1;
    return { dice, scorecard, rolls_left, declared: game.declaredBy && category };
  });
  const { results } = await api.getBatchAdvice({ ruleset: game.ruleset, strategy, positions });
  const gist = (move) => String(move.keep ?? move.category);
  const differences = decisions
    .map((decision, i) => ({ ...decision, best: results[i].best }))
    .filter(({ played, best }) => gist(played) !== gist(best));
  const accuracy = 1 - differences.length / decisions.length;
  return { strategy, accuracy, decisions: differences.slice(0, SHOWN_DECISIONS) };
}
