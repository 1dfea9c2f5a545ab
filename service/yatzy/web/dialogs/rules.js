// The rules in words: of a whole game, or of one category.

import { categoryOf, scoreIn } from "../game/rules.js";
import { listed, t } from "../i18n.js";
import { $, fill, html } from "../views/dom.js";
import { smallDice } from "../views/faces.js";

function explanation(rules, category) {
  const { description, example, hands } = category;
  const score = hands.length ? scoreIn(category, example.points) : t("points", { count: example.points });
  return [
    html("p", {}, description),
    html("p", { class: "example" }, smallDice(rules, example.dice), score),
    hands.length > 0 && html("p", {}, t("rules.hands", { hands: listed(hands.map(({ name }) => name)) })),
  ];
}

function wholeGame(rules) {
  const entry = (category) => html("li", {}, html("h4", {}, category.name), explanation(rules, category));
  return [
    html("p", {}, rules.description),
    html("h3", {}, t("rules.categories")),
    html("ul", { class: "categories" }, rules.categories.map(entry)),
    html("h3", {}, t("rules.onThePage")),
    ["rules.playing", "rules.chance", "rules.hints"].map((key) => html("p", {}, t(key))),
  ];
}

/** Of the category with this `id`, if there is one. */
export function openRules(rules, id) {
  const category = categoryOf(rules, id);
  fill($("rules-title"), (category ?? rules).name);
  fill($("rules-text"), category ? explanation(rules, category) : wholeGame(rules));
  $("rules").showModal();
  $("rules-text").scrollTo(0, 0);
}
