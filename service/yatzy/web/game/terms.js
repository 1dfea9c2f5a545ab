// What is settled before a game begins: its mode and rules, who plays, and the record or the day to play against.

import { t } from "../i18n.js";
import { bestOf } from "./records.js";
import { hasTable } from "./rules.js";

export const MAX_PLAYERS = 6;

/** The modes in which the players have names, and how many each needs. In the others, "you" play. */
export const FEWEST_PLAYERS = { friends: 2, scorekeeper: 1 };

export const hasNames = ({ mode }) => mode in FEWEST_PLAYERS;

export const hasRealDice = ({ mode }) => mode === "scorekeeper";

export const isComputer = ({ skill, strategy }) => skill != null || strategy != null;

export const targetOf = ({ mode, record }) => (mode === "solo" && record !== null ? record + 1 : null);

/** Skill needs a table. Without one, the nearer of the strongest and the weakest strategy stands in. */
export const strengthFor = (rules, skill) =>
  hasTable(rules) ? { skill } : { strategy: rules.strategies.at(skill >= 0.5 ? 0 : -1) };

const canPlay = (rules, { skill, strategy }) =>
  strategy ? rules.strategies.includes(strategy) : skill == null || hasTable(rules);

export const lacksComputers = ({ entrants }, rules) => !entrants.every((entrant) => canPlay(rules, entrant));

export function withStandIns(terms, rules) {
  const standIn = ({ name, seed, skill }) => ({ name, seed, ...strengthFor(rules, skill ?? 1) });
  return { ...terms, entrants: terms.entrants.map((each) => (canPlay(rules, each) ? each : standIn(each))) };
}

export const defaultName = ({ skill }, seat) =>
  t(skill === null ? "players.person" : "players.computer", { number: seat + 1 });

// The page draws the seeds, so that a game can move to a new match if its own cannot go on.
const newSeed = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function playersIn(setup) {
  if (hasNames(setup)) {
    return setup.players.map((each, seat) => ({
      ...each,
      name: each.name.trim() || defaultName(each, seat),
    }));
  }
  return setup.mode === "computer" ? [{ skill: null }, { skill: setup.skill }] : [{ skill: null }];
}

/** `setup` is what the player chose, and `daily` is null unless that was a day's challenge. */
export function newTerms(setup, rules, records, daily) {
  const entrants = playersIn(setup).map(({ name, skill }) => ({
    name,
    ...(skill !== null && strengthFor(rules, skill)),
    ...(!daily && (skill !== null || !hasRealDice(setup)) && { seed: newSeed() }),
  }));
  return {
    mode: setup.mode,
    ruleset: rules.id,
    entrants,
    record: bestOf(records, rules.id),
    daily,
    hints: 0,
  };
}

export function termsOf({ mode, ruleset, entrants, record, daily, hints }) {
  return { mode, ruleset, entrants, record, daily, hints };
}
