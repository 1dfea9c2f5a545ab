// The dice on the table, and small ones for retelling a roll.

import { hold } from "../flow.js";
import { canHold, computersFirstRoll, currentDice, stage } from "../game.js";
import { t } from "../i18n.js";
import { prefersStillness } from "../playback.js";
import { $, enable, fill, html, svg } from "./dom.js";

// The pips of each face, as cells of a three by three grid.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

function face(value, held) {
  const pip = (cell) => svg("circle", { cx: 27 + 23 * (cell % 3), cy: 27 + 23 * Math.floor(cell / 3), r: 9 });
  const attributes = { class: ["face", held && "held"], viewBox: "0 0 100 100", "aria-hidden": "true" };
  return svg("svg", attributes, PIPS[value].map(pip));
}

export function smallDice(dice, held) {
  const kept = held?.length ? [t("dice.holding", { dice: held.map((i) => dice[i]).join(", ") })] : [];
  const label = [dice.join(", "), ...kept].join("; ");
  const faces = dice.map((value, i) => face(value, held?.includes(i)));
  return html("span", { class: "small-dice", role: "img", "aria-label": label }, faces);
}

/** `roll` tells one throw from the next, even when the faces come up the same. */
function onTheTable({ game, rules, playback }) {
  if (playback) return { ...playback, roll: `computer ${playback.roll}` };
  if (stage(game) === "sabotage") return { dice: computersFirstRoll(game), held: [], roll: "computer 1" };
  const { rolls, held } = game.turn;
  if (rolls.length) return { dice: currentDice(game), held: canHold(game) ? held : [], roll: rolls.length };
  return { dice: Array(rules.dice).fill(0), held: [], roll: 0 };
}

function newDie(position) {
  const die = html(
    "button",
    { class: "die" },
    html("span", { class: "cube" }),
    html("span", { class: "tag" }),
  );
  die.onclick = () => hold(position);
  die.setAttribute("aria-keyshortcuts", position + 1);
  return die;
}

let lastRoll;
const thrown = new WeakSet(); // dice that undo brings back must not seem to be rolled again

export function drawDice(state) {
  const { game, hint, playback } = state;
  const { dice, held, roll } = onTheTable(state);
  const tray = $("dice");
  if (tray.children.length !== dice.length) tray.replaceChildren(...dice.map((_, i) => newDie(i)));
  const wasHeld = playback ? held : game.turn.held;
  [...tray.children].forEach((die, i) => {
    const [cube, tag] = die.children;
    const [isHeld, hinted] = [held.includes(i), hint?.hold?.includes(i) ?? false];
    const label = t(dice[i] ? "dice.die" : "dice.blank", { number: i + 1, face: dice[i] });
    const marks = [isHeld && t("dice.held"), hinted && t("hint")].filter(Boolean);
    die.dataset.face = dice[i];
    die.classList.toggle("hinted", hinted);
    die.setAttribute("aria-label", [label, ...marks].join(", "));
    die.setAttribute("aria-pressed", isHeld);
    enable(die, !playback && canHold(game));
    fill(cube, face(dice[i], isHeld));
    fill(tag, marks[0]);
    if (roll && roll !== lastRoll && !thrown.has(dice) && !wasHeld.includes(i)) tumble(cube, i);
  });
  lastRoll = roll;
  thrown.add(dice);
}

function tumble(cube, position) {
  if (prefersStillness()) return;
  const from = `translateY(-14px) rotate(${position % 2 ? 200 : -200}deg) scale(.6)`;
  cube.animate({ transform: [from, "none"] }, { duration: 280 + 35 * position, easing: "ease-out" });
}
