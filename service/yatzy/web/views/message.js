// The line above the dice. It is a live region, so it also says aloud what the eye sees elsewhere.

import { canRoll, categoryName, computersFirstRoll, currentDice, rollsLeft, stage } from "../game.js";
import { t } from "../i18n.js";
import { smallDice } from "./dice.js";
import { $, fill, html, spoken } from "./dom.js";

function prompt(game, rules) {
  const { rolls, declared, options } = game.turn;
  const name = declared && categoryName(rules, declared);
  if (stage(game) === "declare") return declared ? t("say.declared", { name }) : t("say.declare");
  if (stage(game) !== "play") return t(`say.${stage(game)}`);
  if (!rolls.length) return t("say.roll");
  if (declared) {
    const who = game.declaredBy === "opponent" ? "say.sabotaged" : "say.playingFor";
    return `${t(who, { name })} ${t(canRoll(game) ? "say.holdOrTake" : "say.take")}`;
  }
  if (options.some(({ reason }) => reason === "joker-restricted")) return t("say.joker");
  if (!rollsLeft(game)) return t("say.choose");
  return t(canRoll(game) ? "say.holdOrChoose" : "say.allHeld");
}

const scored = (key, rules, { category, points }) => t(key, { name: categoryName(rules, category), points });

/** Between turns: the round that has just been played. */
const isBetweenTurns = (game) => game.undo && !["sabotage", "computer"].includes(stage(game));

function words({ game, rules, hint, playback }) {
  if (playback) return t("say.computer");
  if (hint) return [html("strong", {}, hint.words[0]), `: ${hint.words[1]}.`];
  if (stage(game) === "sabotage")
    return [spoken(computersFirstRoll(game).join(", "), ". "), prompt(game, rules)];
  if (currentDice(game)) {
    const rolled = t("say.rolled", { dice: currentDice(game).join(", ") });
    return [spoken(rolled, " ", t("rollsLeft", { count: rollsLeft(game) }), ". "), prompt(game, rules)];
  }
  if (!isBetweenTurns(game)) return prompt(game, rules);
  const yours = scored("say.youScored", rules, game.you.turns.at(-1));
  if (!game.computer) return `${yours} ${prompt(game, rules)}`;
  return [
    spoken(yours, " "),
    scored("say.computerScored", rules, game.computer.turns.at(-1)),
    " ",
    prompt(game, rules),
  ];
}

export function drawMessage(state) {
  const { game, hint, playback } = state;
  $("message").classList.toggle("hint", hint !== null);
  fill($("message"), words(state));
  const rolls = game.computer && !playback && isBetweenTurns(game) ? game.computer.turns.at(-1).rolls : [];
  fill(
    $("recap"),
    rolls.map(({ dice, hold }) => html("li", {}, smallDice(dice, hold))),
  );
  $("recap").hidden = !rolls.length;
}
