// A small card, for a position in a review or a puzzle.

import { scoreIn } from "../game/rules.js";
import { t } from "../i18n.js";
import { html } from "./dom.js";

export function describeBonus(rules, { bonus_needed, bonus_possible }) {
  if (!rules.upper_bonus) return null;
  const { points } = rules.upper_bonus;
  const key = !bonus_needed ? "bonus.earned" : bonus_possible ? "bonus.needed" : "bonus.gone";
  return t(key, { points, needed: bonus_needed });
}

/** `openCell` gives what to show in a category that is not filled. */
export function miniCard(rules, { scores, saved_rolls }, totals, openCell = () => t("card.open")) {
  const row = (category) => {
    const isFilled = Object.hasOwn(scores, category.id);
    const cell = isFilled ? scoreIn(category, scores[category.id]) : openCell(category);
    return html("div", { class: isFilled && "filled" }, html("dt", {}, category.name), html("dd", {}, cell));
  };
  const notes = [describeBonus(rules, totals), rules.saving && `${t("card.saved")}: ${saved_rolls}.`];
  return [
    html("dl", { class: "mini-card" }, rules.categories.map(row)),
    html("p", { class: "note" }, notes.filter(Boolean).join(" ")),
  ];
}
