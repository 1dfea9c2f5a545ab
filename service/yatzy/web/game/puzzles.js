// The day's puzzles: positions in which one move is clearly the best for points.

import * as api from "../api/requests.js";
import { isSameMove } from "./game.js";
import { aimOf } from "./hint.js";

/** Each has its `position`, the card's `totals` and what the `categories` offer. */
export async function getPuzzles(ruleset, date) {
  const { puzzles } = await api.getPuzzles(date, ruleset);
  const prepare = async ({ scorecard, dice, rolls_left, declared }) => {
    const position = { ruleset, scorecard, dice, rolls_left, declared };
    return { position, ...(await api.listCategories(position)) };
  };
  return Promise.all(puzzles.map(prepare));
}

/** `answer` is `{keep}` or `{category}`. */
export async function judge({ position }, answer) {
  const { best, options } = await api.getAdvice({ ...position, explain: true });
  const played = options.find((option) => isSameMove(option, answer));
  return { played, best, aim: aimOf(best), solved: played.loss === 0 };
}
