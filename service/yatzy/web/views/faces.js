// Drawing a die: with pips, or with the rules' own label, such as a playing card's.

import { faceNames } from "../game/rules.js";
import { t } from "../i18n.js";
import { html, svg } from "./dom.js";

// The pips of each face, as cells of a three by three grid.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const pip = (cell) => svg("circle", { cx: 27 + 23 * (cell % 3), cy: 27 + 23 * Math.floor(cell / 3), r: 9 });

const lettering = (label) =>
  svg("text", { x: 50, y: 50, dy: ".35em", "font-size": Math.min(60, 130 / label.length) }, label);

/** A `value` of 0 is a die that has not been rolled. */
export function face(rules, value, held) {
  const label = rules.faces[value - 1];
  const attributes = { class: ["face", held && "held"], viewBox: "0 0 100 100", "aria-hidden": "true" };
  return svg("svg", attributes, value && label !== String(value) ? lettering(label) : PIPS[value].map(pip));
}

export const spokenDice = (rules, dice) => faceNames(rules, dice).join(", ");

/** For retelling a roll. */
export function smallDice(rules, dice, held) {
  const kept =
    held?.length &&
    t("dice.holding", {
      dice: spokenDice(
        rules,
        held.map((i) => dice[i]),
      ),
    });
  const label = [spokenDice(rules, dice), kept].filter(Boolean).join("; ");
  const faces = dice.map((value, i) => face(rules, value, held?.includes(i)));
  return html("span", { class: "small-dice", role: "img", "aria-label": label }, faces);
}
