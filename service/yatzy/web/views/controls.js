// Undo, roll and hint, and the keypad for real dice. Once the game is over, the big button starts the next one.

import { openSetup } from "../dialogs/setup.js";
import * as play from "../flow/play.js";
import { skip } from "../flow/playback.js";
import { canRoll, choices } from "../game/game.js";
import { hasRealDice } from "../game/terms.js";
import { t } from "../i18n.js";
import { state } from "../state/store.js";
import { $, enable, fill, html } from "./dom.js";
import { face } from "./faces.js";
import { shownStage } from "./scene.js";

/** What the big button does. It never skips, since a late tap on Skip would then be a roll. */
function mainAction({ game, entry, playback }) {
  if (shownStage(state) === "over") return { label: t("playAgain"), act: () => openSetup(), enabled: true };
  const left = !playback && html("small", {}, t("rollsLeft", { count: game.view.rolls_left }));
  if (hasRealDice(game))
    return { label: entry.length ? t("erase") : left, act: play.erase, enabled: entry.length > 0 };
  return { label: [t("roll"), " ", left], act: play.roll, enabled: !playback && canRoll(game) };
}

$("roll").onclick = () => mainAction(state).act();
$("undo").onclick = play.undo;
$("hint").onclick = play.hint;
$("skip").onclick = skip;
$("keypad").onclick = ({ target }) => target.closest("button") && play.enter(+target.closest("button").value);

function drawKeypad({ game, rules, playback }) {
  const key = (label, i) =>
    html("button", { id: `face-${i + 1}`, value: i + 1, "aria-label": label }, face(rules, i + 1));
  $("keypad").hidden = !hasRealDice(game) || shownStage(state) === "over";
  fill($("keypad"), rules.faces.map(key));
  for (const button of $("keypad").children) enable(button, !playback && canRoll(game));
}

export function drawControls({ game, playback }) {
  const { label, enabled } = mainAction(state);
  fill($("roll"), label);
  enable($("roll"), enabled);
  enable($("undo"), game.undo.length > 0);
  enable($("hint"), choices(game).length > 0);
  $("hint").hidden = playback !== null;
  $("skip").hidden = playback === null;
  drawKeypad(state);
}
