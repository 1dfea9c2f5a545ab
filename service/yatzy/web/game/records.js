// Records by rule set.

const NO_RECORD = { games: 0, best: 0, points: 0, won: 0, lost: 0 };

const recordOf = (records, ruleset) => (Object.hasOwn(records, ruleset) ? records[ruleset] : NO_RECORD);

/** Null until a game has been finished. */
export function bestOf(records, ruleset) {
  const { games, best } = recordOf(records, ruleset);
  return games ? best : null;
}

/** `total` is null for a game that a served hand cut short, since it would spoil the average. */
export function withResult(records, ruleset, { total, won, lost }) {
  const record = recordOf(records, ruleset);
  return {
    ...records,
    [ruleset]: {
      games: record.games + (total !== null),
      best: Math.max(record.best, total ?? 0),
      points: record.points + (total ?? 0),
      won: record.won + won,
      lost: record.lost + lost,
    },
  };
}
