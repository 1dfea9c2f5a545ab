// A hint is `{hold}` or `{category}`, with `words`: the phrases that say what to do and why.

import * as api from "./api.js";
import { categoryName, computersFirstRoll, hasTable, position, rollsLeft, stage } from "./game.js";
import { decimal, percent, t } from "./i18n.js";
import { bestDeclaration } from "./moves.js";

export function getHint(game, rules) {
  if (stage(game) === "declare") return declarationHint(rules, "declare", game.you);
  if (stage(game) === "play") return moveHint(game, rules);
  return declarationHint(rules, "sabotage", game.computer, computersFirstRoll(game));
}

/** A move from the API in a few words, such as "Hold 3 3". */
export function describeMove(rules, { action, keep, category, points }) {
  if (action === "hold") return keep.length ? t("move.hold", { dice: keep.join(" ") }) : t("move.reroll");
  const name = categoryName(rules, category);
  if (action === "declare") return t("move.declare", { name });
  return t(points ? "move.score" : "move.strike", { name, points });
}

async function declarationHint(rules, kind, player, dice) {
  const { category, expected_score } = await bestDeclaration(rules, player, dice);
  const why = hasTable(rules) ? t(`why.${kind}`, { total: decimal(expected_score) }) : t(`why.${kind}Guess`);
  return { category, words: [describeMove(rules, { action: "declare", category }), why] };
}

async function moveHint(game, rules) {
  const { best, options } = await api.getAdvice({
    ...position(game),
    rolls_left: rollsLeft(game),
    strategy: rules.strategies[0],
    explain: hasTable(rules),
    limit: 2,
  });
  const reasons = hasTable(rules)
    ? exactReasons(rules, best, options)
    : [await roughReason(game, rules, best)];
  if (best.category && rules.saving && rollsLeft(game) && game.you.totals.turns_left > 1) {
    reasons.unshift(t("why.saves", { count: rollsLeft(game) }));
  }
  return { hold: best.hold, category: best.category, words: [describeMove(rules, best), reasons.join(", ")] };
}

function exactReasons(rules, best, [, runnerUp]) {
  if (!runnerUp) return [t("why.only")];
  const margin = runnerUp.loss < 0.05 ? t("why.close") : t("why.margin", { points: decimal(runnerUp.loss) });
  const aim = best.outcomes?.find((outcome) => outcome.category === best.aim);
  if (!aim) return [margin];
  const name = categoryName(rules, aim.category);
  const isSure = aim.hit_probability > 0.995; // "100%" would claim too much
  return [t(isSure ? "why.aim" : "why.aimChance", { name, chance: percent(aim.hit_probability) }), margin];
}

/** Without exact values, a hold is explained by the open category that it does most for. */
async function roughReason(game, rules, best) {
  if (best.action === "score") return t(best.points ? "why.worth" : "why.cheapest");
  const { categories, rolls } = await api.getPoints(rules.id);
  const [held, unheld] = [meanPoints(rolls, best.keep), meanPoints(rolls, [])];
  const open = game.turn.declared ? [game.turn.declared] : game.you.totals.playable;
  const gain = (i) => held[i] - unheld[i];
  const [top] = open.map((id) => categories.indexOf(id)).sort((a, b) => gain(b) - gain(a));
  if (gain(top) <= 0) return t("why.prospects");
  const name = categoryName(rules, categories[top]);
  return t("why.lifts", { name, from: decimal(unheld[top]), to: decimal(held[top]) });
}

/** Each category's mean points after one roll of the dice that are not in `keep`. */
function meanPoints(rolls, keep) {
  const count = (dice, face) => dice.filter((die) => die === face).length;
  const factorial = (n) => (n > 1 ? n * factorial(n - 1) : 1);
  const means = rolls[0].points.map(() => 0);
  for (const { dice, points } of rolls) {
    const missing = [1, 2, 3, 4, 5, 6].map((face) => count(dice, face) - count(keep, face));
    if (missing.some((n) => n < 0)) continue;
    const rolled = dice.length - keep.length;
    const chance = missing.reduce((ways, n) => ways / factorial(n), factorial(rolled)) / 6 ** rolled;
    points.forEach((value, i) => (means[i] += chance * value));
  }
  return means;
}
