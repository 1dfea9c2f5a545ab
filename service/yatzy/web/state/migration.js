// Reading version 1 of the stored value, whose game has seeds and turns but no match.

import { ROLL, TURN, having, listOf, maybe, number, numbers, tableOf, text } from "../api/shapes.js";
import { withGo } from "../game/daily.js";
import { bestOf, withResult } from "../game/records.js";

// The skill whose mean in Yatzy is nearest to the strategy's.
const SKILLS = { greedy: 0, casual: 0.4, classic: 0.8, optimal: 1 };

const PLAYER = having({ totals: having({ total: number, turns_left: number }), turns: listOf(TURN) });
const MOMENT = { you: PLAYER, computer: maybe(PLAYER), turn: having({ rolls: listOf(ROLL), held: numbers }) };
const GAME = having({ ...MOMENT, ruleset: text, seed: text, undo: maybe(having(MOMENT)) });
const RECORDS = tableOf(having({ lastDaily: text }));

const DAMAGED = false; // no part has this shape, so the stored value is set aside

const isOver = ({ you, computer }) => !you.totals.turns_left && !computer?.totals.turns_left;

function progressOf({ you, computer, turn }) {
  const turnsOf = ({ turns }) => turns.map(({ rolls, category, points }) => ({ rolls, category, points }));
  const { rolls, declared, held } = turn;
  return { turns: (computer ? [you, computer] : [you]).map(turnsOf), rolls, declared, held };
}

function handoverOf(game, records) {
  const { mode, ruleset, seed, computer, daily, hints, undo } = game;
  const you = daily ? {} : { seed };
  const terms = {
    mode,
    ruleset,
    // For the mean, a saboteur makes the same declaration again in the turn that is under way.
    entrants: computer ? [you, { strategy: computer.strategy, seed: computer.seed, goal: "mean" }] : [you],
    record: bestOf(records, ruleset),
    daily: daily && {
      date: daily.date,
      pars: daily.par,
      replay: daily.date === records[ruleset]?.lastDaily,
      standing: null,
    },
    hints,
  };
  return { terms, progress: progressOf(game), earlier: undo && !isOver(game) ? progressOf(undo) : null };
}

/** Version 1 counted a game only when the next one began. */
function withLastGame(records, { ruleset, you, computer }) {
  const lead = computer ? you.totals.total - computer.totals.total : 0;
  return withResult(records, ruleset, { total: you.totals.total, won: lead > 0, lost: lead < 0 });
}

/** The parts of the current version. Those that version 1 lacks are as in `empty`. */
export function fromVersion1(stored, empty) {
  const { strategy, ...chosen } = stored.preferences ?? {};
  const preferences = { ...empty.preferences, ...chosen, skill: SKILLS[strategy] ?? empty.preferences.skill };
  if (!RECORDS(stored.records)) return { ...empty, preferences, records: DAMAGED };
  let [records, goes] = [{}, {}];
  for (const [ruleset, { lastDaily, ...record }] of Object.entries(stored.records)) {
    records[ruleset] = record;
    if (lastDaily) goes = withGo(goes, ruleset, lastDaily);
  }
  const { game } = stored;
  if (!GAME(game)) return { ...empty, preferences, records, goes, handover: game === null ? null : DAMAGED };
  const handover = handoverOf(game, stored.records);
  if (game.daily && (game.you.turns.length || game.turn.rolls.length)) {
    goes = withGo(goes, game.ruleset, game.daily.date);
  }
  if (isOver(game) && !handover.terms.daily?.replay) records = withLastGame(records, game);
  return { ...empty, preferences, records, goes, handover };
}
