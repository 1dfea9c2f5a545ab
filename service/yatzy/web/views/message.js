// The lines above the dice. They are a live region, so they also say aloud what the eye sees elsewhere.

import { canRoll, dueCategory, stage } from "../game/game.js";
import { categoryName, categoryOf, isRanked, scoreIn } from "../game/rules.js";
import { hasNames, hasRealDice, isComputer } from "../game/terms.js";
import { t } from "../i18n.js";
import { $, fill, html, spoken } from "./dom.js";
import { smallDice, spokenDice } from "./faces.js";
import { subjectOf } from "./scene.js";
import { describeHint } from "./words.js";

function instruction(game) {
  const { dice, rolls_left, categories } = game.view;
  const isDue = dueCategory(game) !== null;
  if (!dice.length) return hasRealDice(game) ? "say.enter" : "say.roll";
  if (categories.some(({ reason }) => reason === "joker-restricted")) return "say.joker";
  if (!rolls_left) return isDue ? "say.take" : "say.choose";
  if (!canRoll(game)) return "say.allHeld";
  if (hasRealDice(game)) return "say.holdAndEnter";
  return isDue ? "say.holdOrTake" : "say.holdOrChoose";
}

function prompt(game, rules) {
  const { view } = game;
  if (stage(game) === "over") return t("say.over");
  if (stage(game) === "declare") return t("say.declare");
  if (stage(game) === "sabotage") return t("say.sabotage", { who: subjectOf(game, view.roller) });
  const due = !isRanked(rules) && dueCategory(game);
  const key = view.declared && rules.declared_by === "opponent" ? "say.sabotaged" : "say.due";
  return [due && [t(key, { name: categoryName(rules, due) }), " "], t(instruction(game))];
}

const lastTurn = ({ view }, seat) => view.players[seat].turns.at(-1);

function tell(game, rules, { seat, upperBonus }) {
  const { category, points, extra_bonus } = lastTurn(game, seat);
  const score = scoreIn(categoryOf(rules, category), points);
  const values = { who: subjectOf(game, seat), name: categoryName(rules, category), score };
  return [
    t(isRanked(rules) ? "say.hand" : "say.scored", values),
    upperBonus > 0 && [" ", html("em", {}, t("say.upperBonus", { points: upperBonus }))],
    extra_bonus > 0 && [" ", html("em", {}, t("say.extraBonus", { points: extra_bonus }))],
    " ",
  ];
}

/** There is room for two turns. The others are marked on the card, and told only if they earned a bonus. */
function news(game, rules) {
  return game.news.map((item, i) => {
    const told = tell(game, rules, item);
    const hasBonus = item.upperBonus > 0 || lastTurn(game, item.seat).extra_bonus > 0;
    return i >= game.news.length - 2 || hasBonus ? told : spoken(told);
  });
}

function words({ game, rules, hint, playback, entry }) {
  const { dice, rolls_left, player } = game.view;
  if (playback) {
    const own = game.news.filter(({ seat }) => !isComputer(game.entrants[seat]));
    return [
      own.map((item) => tell(game, rules, item)),
      t("say.playing", { who: subjectOf(game, playback.seat) }),
    ];
  }
  if (entry.length) return t("say.enterRest");
  if (hint) {
    const [what, why] = describeHint(game, rules, hint);
    return [html("strong", {}, what), " ", why];
  }
  const isAddressed = hasNames(game) && game.entrants.length > 1 && player !== null;
  const rolled = [t("say.rolled", { dice: spokenDice(rules, dice) }), t("rollsLeft", { count: rolls_left })];
  return [
    news(game, rules),
    dice.length > 0 && spoken(rolled.join(" "), ". "),
    isAddressed && [html("b", {}, subjectOf(game, player), ":"), " "],
    prompt(game, rules),
  ];
}

/** Between turns, the rolls of the computer that has just played. */
function recap({ game, playback }) {
  const seat = game.news.at(-1)?.seat;
  const isTrayFree = !playback && !game.view.dice.length && !hasRealDice(game);
  return isTrayFree && seat !== undefined && isComputer(game.entrants[seat])
    ? lastTurn(game, seat).rolls
    : [];
}

/** The box cannot grow, so words that overflow it are set smaller. */
function fitText(box) {
  box.classList.remove("long");
  box.classList.toggle("long", box.scrollHeight > box.clientHeight);
}

new ResizeObserver(() => fitText($("message"))).observe($("message"));

export function drawMessage(state) {
  fill($("message"), html("span", {}, words(state)));
  fitText($("message"));
  const rolls = recap(state).map(({ dice, hold }) => html("li", {}, smallDice(state.rules, dice, hold)));
  fill($("recap"), rolls);
  $("recap").hidden = !rolls.length;
}
