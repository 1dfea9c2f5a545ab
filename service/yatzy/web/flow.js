// What the player can do, and what then happens by itself. One action runs at a time.

import * as api from "./api.js";
import { canHold, canRoll, choices, stage } from "./game.js";
import { getHint } from "./hint.js";
import { languageFor } from "./i18n.js";
import * as moves from "./moves.js";
import { playBack } from "./playback.js";
import { withResult } from "./records.js";
import { withReview } from "./review.js";
import { state, update } from "./store.js";

/** Run `action`, then all that follows from it. A failure keeps what is left to do, for the retry button. */
async function run(action) {
  if (state.busy) return;
  update({ busy: true, failure: null, playback: null });
  try {
    await action?.();
    action = null;
    for (let step; (step = nextStep());) await step();
    update({ busy: false });
  } catch (error) {
    update({ busy: false, failure: { error, retry: () => run(action) } });
    if (!(error instanceof api.Problem || error instanceof api.Unreachable)) throw error;
  }
}

const language = () => languageFor(state.preferences.language);

/** Derived from the state alone, so a reload or a retry picks up exactly where the game stopped. */
function nextStep() {
  const { game, rules, rulesets } = state;
  if (rulesets?.language !== language()) return loadRulesets;
  if (!game) return () => begin({ mode: "solo", ruleset: "yatzy" });
  if (rules?.id !== game.ruleset || rules.language !== language()) {
    return async () => update({ rules: await fetchRules(game.ruleset), hint: null });
  }
  if (stage(game) === "computer") return computerPlays;
  if (stage(game) === "over" && !game.review) return () => move(withReview, rules);
  return null;
}

async function loadRulesets() {
  const asked = language();
  update({ rulesets: { language: asked, list: (await api.listRulesets(asked)).rulesets } });
}

async function fetchRules(id) {
  return { language: language(), ...(await api.getRuleset(id, language())) };
}

async function begin({ mode, ruleset, strategy }) {
  const rules = await fetchRules(ruleset);
  const game = await moves.newGame(rules, mode, strategy);
  update({ rules, game, records: withResult(state.records, state.game), hint: null });
}

/** Make a move, unless another tab has played while the service was answering. */
async function move(make, ...details) {
  const before = state.game;
  const game = await make(before, ...details);
  if (state.game === before) update({ game, hint: null });
}

async function computerPlays(declared) {
  const before = state.game.computer;
  await move(moves.computerTurn, state.rules, declared);
  if (state.game.computer?.turns.length > before.turns.length)
    playBack(before, state.game.computer.turns.at(-1));
}

/** Whether the game and its rules are at hand. They are not while a stored game's rule set loads. */
export const isReady = ({ game, rules }) => game !== null && rules?.id === game.ruleset;

const allowed = (test) => isReady(state) && !state.busy && test(state.game);

export const resume = () => run();

export function prefer(changes) {
  update({ preferences: { ...state.preferences, ...changes } });
  if (changes.language) resume();
}

export function start(setup) {
  prefer(setup);
  run(() => begin(setup));
}

export function roll() {
  if (state.playback) update({ playback: null });
  else if (allowed(canRoll)) run(() => move(moves.roll, state.rules));
}

export function hold(die) {
  if (!allowed(canHold) || die >= state.rules.dice) return;
  update({ game: moves.toggleHold(state.game, die), failure: null });
}

export function pick(category) {
  if (!allowed((game) => choices(game).includes(category))) return;
  const actions = {
    declare: () => move(moves.declare, category),
    play: () => move(moves.score, category),
    sabotage: () => computerPlays(category),
  };
  run(actions[stage(state.game)]);
}

export function undo() {
  if (allowed((game) => game.undo)) run(() => move(moves.undo));
}

export function hint() {
  if (state.hint || !allowed((game) => choices(game).length)) return;
  run(async () => {
    const { game, rules } = state;
    const found = await getHint(game, rules);
    if (state.game === game) update({ hint: found, game: { ...game, hints: game.hints + 1 } });
  });
}
