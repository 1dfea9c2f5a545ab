// Moves, hints and strengths in words.

import { stage, stakeOf } from "../game/game.js";
import { tapsFor } from "../game/hint.js";
import { categoryName, categoryOf, faceNames, isRanked, scoreIn } from "../game/rules.js";
import { decimal, listed, percent, percents, strategyName, t } from "../i18n.js";

export function describeStrength({ skill, strategy }) {
  if (strategy) return strategyName(strategy);
  return t(`skill.${[0.2, 0.5, 0.8, 1].filter((least) => skill >= least).length}`);
}

/** A move from the API in a few words, such as "Hold 3 3". */
export function describeMove(rules, { action, keep, category, points }) {
  if (action === "hold") {
    return keep.length ? t("move.hold", { dice: faceNames(rules, keep).join(" ") }) : t("move.reroll");
  }
  const name = categoryName(rules, category);
  if (action === "declare") return t("move.declare", { name });
  if (isRanked(rules)) return t("move.stand", { hand: scoreIn(categoryOf(rules, category), points) });
  return t(points ? "move.score" : "move.strike", { name, points });
}

export function describeAim(rules, aim) {
  if (!aim || isRanked(rules)) return null;
  const values = { name: categoryName(rules, aim.category), chance: percent(aim.chance) };
  if (aim.usual) {
    const usual = { usual: categoryName(rules, aim.usual.category), usualChance: percent(aim.usual.chance) };
    return t("why.longShot", { ...values, ...usual });
  }
  return t(aim.chance > 0.995 ? "why.aim" : "why.aimChance", values);
}

/** A gap too small to show with one decimal must not read as none. */
export const describeGap = (points) => (points < 0.05 ? `<${decimal(0.1)}` : decimal(points));

function describeLead(rules, lead) {
  if (lead === Infinity) return t("why.only");
  if (lead < 0.05) return t("why.close");
  return isRanked(rules) ? t("why.ranks") : t("why.margin", { points: decimal(lead) });
}

function describeGuess(rules, { move, suits }) {
  if (suits.length) return t("why.suits", { names: listed(suits.map((id) => categoryName(rules, id))) });
  return t(move.keep ? "why.prospects" : move.points ? "why.worth" : "why.cheapest");
}

function describeGoal(game, rules, { move, forPoints }) {
  const goal = t(`why.${stakeOf(game)}`);
  const other = describeMove(rules, forPoints);
  if (move.chance == null || forPoints.chance == null) return [goal, t("why.forPoints", { move: other })];
  // A saboteur's options have the roller's chances.
  const key = stage(game) === "sabotage" ? "why.theirChances" : "why.chances";
  const [chance, otherChance] = percents(move.chance, forPoints.chance);
  return [goal, t(key, { chance, otherChance, move: other })];
}

function reasons(game, rules, hint) {
  const { move, aim, lead, suits } = hint;
  if (hint.forPoints) return describeGoal(game, rules, hint);
  if (move.action === "declare") return [t(`why.${stage(game)}`, { total: decimal(move.expected_score) })];
  const { rolls_left, players, roller } = game.view;
  const saves = move.category && rules.saving && rolls_left > 0 && players[roller].totals.turns_left > 1;
  return [
    describeAim(rules, aim),
    saves && t("why.saves", { count: rolls_left }),
    suits ? describeGuess(rules, hint) : describeLead(rules, lead),
  ];
}

/** `[what to do, why]`. What to do includes letting go of dice that are held. */
export function describeHint(game, rules, hint) {
  if (!hint.move) return [t("hint.none"), t("hint.noneWhy")];
  const { dice } = game.view;
  const release = hint.move.keep
    ? tapsFor(hint.move.keep, dice, game.held).release.map((die) => dice[die])
    : [];
  const steps = [
    release.length > 0 && t("move.release", { dice: faceNames(rules, release).join(" ") }),
    describeMove(rules, hint.move),
  ];
  return [`${steps.filter(Boolean).join(". ")}.`, reasons(game, rules, hint).filter(Boolean).join(" ")];
}
