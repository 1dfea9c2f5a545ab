// The dice on the table.

import { enteredDice, hold } from "../flow/play.js";
import { prefersStillness } from "../flow/playback.js";
import { canHold } from "../game/game.js";
import { tapsFor } from "../game/hint.js";
import { hasRealDice } from "../game/terms.js";
import { t } from "../i18n.js";
import { $, enable, fill, html } from "./dom.js";
import { face } from "./faces.js";
import { rollingSeat, shownPlayers } from "./scene.js";

function onTheTable(state) {
  const { game, playback, entry } = state;
  if (playback) return playback;
  const { dice, rolls } = game.view;
  return {
    dice: entry.length || !dice.length ? enteredDice(state) : dice,
    held: game.held,
    roll: rolls.length,
  };
}

function newDie(position) {
  const parts = [html("span", { class: "cube" }), html("span", { class: "tag" })];
  const die = html("button", { class: "die" }, parts);
  die.onclick = () => hold(position);
  return die;
}

/** A hint marks the dice that are still to be tapped, so that tapping those makes its move. */
function tapsWanted({ game, hint, entry }) {
  const keep = !entry.length && hint?.move?.keep;
  return keep ? tapsFor(keep, game.view.dice, game.held) : { hold: [], release: [] };
}

const shownRolls = new Set(); // dice that undo brings back must not seem to be rolled again

function isNewRoll(state, { dice, roll }) {
  const seat = rollingSeat(state);
  const key = String([seat, shownPlayers(state)[seat]?.turns.length, roll, dice]);
  const isThrown = roll > 0 && (state.playback || !hasRealDice(state.game));
  return isThrown && !shownRolls.has(key) && shownRolls.add(key);
}

function tumble(cube, position) {
  if (prefersStillness()) return;
  const from = `translateY(-14px) rotate(${position % 2 ? 200 : -200}deg) scale(.6)`;
  cube.animate({ transform: [from, "none"] }, { duration: 280 + 35 * position, easing: "ease-out" });
}

export function drawDice(state) {
  const { game, rules, playback } = state;
  const table = onTheTable(state);
  const { dice, held } = table;
  const [taps, isRolled, mayHold] = [tapsWanted(state), isNewRoll(state, table), !playback && canHold(game)];
  const tray = $("dice");
  if (tray.children.length !== dice.length) tray.replaceChildren(...dice.map((_, i) => newDie(i)));
  [...tray.children].forEach((die, i) => {
    const [cube, tag] = die.children;
    const isHeld = held.includes(i) && (mayHold || playback !== null);
    const advice =
      (taps.hold.includes(i) && t("dice.hold")) || (taps.release.includes(i) && t("dice.release"));
    const label = t(dice[i] ? "dice.die" : "dice.blank", { number: i + 1, face: rules.faces[dice[i] - 1] });
    die.dataset.face = dice[i];
    die.classList.toggle("hinted", advice);
    die.setAttribute("aria-label", advice ? `${label} (${t("hint")}: ${advice})` : label);
    die.setAttribute("aria-pressed", isHeld);
    enable(die, mayHold);
    fill(cube, face(rules, dice[i], isHeld));
    fill(tag, advice || (isHeld && t("dice.held")));
    if (isRolled && !held.includes(i)) tumble(cube, i);
  });
}
