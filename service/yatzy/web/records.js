// Records by rule set. A game enters the stored ones only when the next begins, so undo never has to mend them.

import { stage } from "./game.js";

export const NO_RECORD = { games: 0, best: 0, points: 0, won: 0, lost: 0, lastDaily: "" };

export const recordOf = (records, ruleset) =>
  Object.hasOwn(records, ruleset) ? records[ruleset] : NO_RECORD;

/** A second go at a day's challenge, whose dice the player has seen. */
export const isReplay = (records, game) => game.daily?.date === recordOf(records, game.ruleset).lastDaily;

export function withResult(records, game) {
  if (!game || stage(game) !== "over" || isReplay(records, game)) return records;
  const record = recordOf(records, game.ruleset);
  const { total } = game.you.totals;
  const lead = game.computer ? total - game.computer.totals.total : 0;
  return {
    ...records,
    [game.ruleset]: {
      games: record.games + 1,
      best: Math.max(record.best, total),
      points: record.points + total,
      won: record.won + (lead > 0),
      lost: record.lost + (lead < 0),
      lastDaily: game.daily?.date ?? record.lastDaily,
    },
  };
}
