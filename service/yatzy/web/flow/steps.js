// What happens by itself. The next step follows from the state alone, so a reload or a retry picks up exactly
// where the game stopped.

import * as api from "../api/requests.js";
import { withStanding } from "../game/daily.js";
import { isWonAtOnce } from "../game/game.js";
import { newGame, takeUp } from "../game/moves.js";
import { getReview } from "../game/review.js";
import { findRules } from "../game/rules.js";
import { isComputer, lacksComputers, newTerms } from "../game/terms.js";
import { spokenLanguage } from "../i18n.js";
import { state, update } from "../state/store.js";

const currentTerms = () => state.game ?? state.handover?.terms;

const wantedDescription = () => `${spokenLanguage()} ${currentTerms()?.ruleset}`;

export function nextStep() {
  const { game, handover, impasse, reviews } = state;
  if (state.described !== wantedDescription()) return describe;
  if (impasse) return null;
  if (!game) return handover ? takeOver : beginFirstGame;
  if (!game.view.finished) return null;
  if (game.daily && !game.daily.standing) return verify;
  return reviews?.match === game.match ? null : review;
}

/** What, if anything, has changed on the server so that the game cannot go on as it is. */
function impasseUnder(rules) {
  const { game } = state;
  if (!rules) return "removed";
  if (game && game.view.revision !== rules.revision) return "changed";
  return !game?.view.finished && lacksComputers(currentTerms(), rules) ? "table" : null;
}

async function describe() {
  const [described, language, terms] = [wantedDescription(), spokenLanguage(), currentTerms()];
  const { rulesets } = await api.listRulesets(language);
  const rules = terms ? await findRules(rulesets, terms.ruleset, language) : null;
  if (described !== wantedDescription()) return;
  update({ rulesets, rules, described, impasse: terms ? impasseUnder(rules) : null });
}

async function beginFirstGame() {
  const [rules] = state.rulesets;
  const game = await newGame(newTerms({ mode: "solo" }, rules, state.records, null), rules);
  if (!state.game) update({ game });
}

async function takeOver() {
  const { handover, rules } = state;
  try {
    const game = await takeUp(handover, rules);
    if (state.handover === handover) update({ game, handover: null });
  } catch (error) {
    if (!api.isRefusal(error)) throw error;
    update({ impasse: "lost" });
  }
}

async function verify() {
  const before = state.game;
  const game = await withStanding(before);
  if (state.game === before) update({ game });
}

async function review() {
  const { game, rules } = state;
  const bySeat = [];
  for (const [seat, entrant] of game.entrants.entries()) {
    bySeat.push(isComputer(entrant) || isWonAtOnce(game) ? null : await getReview(game, rules, seat));
  }
  update({ reviews: { match: game.match, bySeat } });
}
