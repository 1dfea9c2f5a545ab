// What the player can do during a game. Whatever is not allowed just now is ignored.

import { withGo } from "../game/daily.js";
import { canHold, canRoll, choices, isWonAtOnce } from "../game/game.js";
import { getHint } from "../game/hint.js";
import * as moves from "../game/moves.js";
import { withResult } from "../game/records.js";
import { hasTable } from "../game/rules.js";
import { hasNames, hasRealDice } from "../game/terms.js";
import { NEW_MOMENT, isReady, state, update } from "../state/store.js";
import { endPause, isPaused, pause } from "./pace.js";
import { playBack } from "./playback.js";
import { run, waitFor } from "./run.js";

/** Records are those of the device's owner, so a game between named players sets none. */
function recordsAfter(game) {
  const { finished, winners, players } = game.view;
  if (!finished || hasNames(game) || game.daily?.replay) return state.records;
  return withResult(state.records, game.ruleset, {
    total: isWonAtOnce(game) ? null : players[0].totals.total,
    won: players.length > 1 && winners.length === 1 && winners[0] === 0,
    lost: !winners.includes(0),
  });
}

const goesAfter = ({ daily, ruleset, view }) =>
  daily && view.rolls.length ? withGo(state.goes, ruleset, daily.date) : state.goes;

function move(make, ...details) {
  const before = state.game;
  // A new game, another tab or a changed hold may have come between, or before a retry.
  const isCurrent = () =>
    state.game?.match === before.match && String(state.game.held) === String(before.held);
  run(async () => {
    const made = isCurrent() && (await make(before, state.rules, ...details));
    if (!isCurrent()) return;
    const game = { ...made, hints: state.game.hints };
    update({ ...NEW_MOMENT, game, records: recordsAfter(game), goes: goesAfter(game) });
    pause();
    playBack(before.view, game);
  });
}

const isAllowed = (test) => isReady(state) && !state.busy && !state.playback && test(state.game);

export function roll() {
  if (!isPaused() && isAllowed((game) => canRoll(game) && !hasRealDice(game))) move(moves.roll);
}

export function hold(die) {
  if (!isAllowed((game) => canHold(game) && die < game.view.dice.length)) return;
  update({ game: { ...state.game, held: moves.toggled(state.game.held, die) }, entry: [], failure: null });
  endPause();
}

/** The held dice, and in the other places the faces that have been tapped in. 0 is a die still to come. */
export function enteredDice({ game, rules, entry }) {
  const faces = [...entry];
  const faceAt = (_, die) => (game.held.includes(die) ? game.view.dice[die] : (faces.shift() ?? 0));
  return Array.from({ length: rules.dice }, faceAt);
}

/** One of the real dice. The last of them makes the roll. */
export function enter(face) {
  if (!isAllowed((game) => canRoll(game) && hasRealDice(game)) || !enteredDice(state).includes(0)) return;
  if (isPaused() && !state.entry.length) return;
  update({ entry: [...state.entry, face] });
  const dice = enteredDice(state);
  if (!dice.includes(0)) move(moves.roll, dice);
}

export function erase() {
  if (isAllowed(hasRealDice)) update({ entry: state.entry.slice(0, -1), failure: null });
}

export function pick(category) {
  const isOpen = (game) => choices(game).some(({ id }) => id === category);
  if (!isPaused() && !state.entry.length && isAllowed(isOpen)) move(moves.pick, category);
}

export function undo() {
  if (!isPaused() && isReady(state) && state.game.undo.length) move(moves.undo);
}

export async function hint() {
  if (state.hint || state.hinting || !isAllowed((game) => choices(game).length > 0)) return;
  const { game, rules } = state;
  const work = async () => {
    const found = await getHint(game, rules);
    if (state.game?.match !== game.match) return;
    update({ hint: found, viewedSeat: null, game: { ...state.game, hints: state.game.hints + 1 } });
    endPause();
  };
  await waitFor("hinting", work, hint);
  if (state.failure && hasTable(rules) && !hasTable(state.rules)) await hint(); // a rougher one can still be had
}
