// Undo, roll and hint. Once the game is over, the big button starts the next one.

import * as flow from "../flow.js";
import { canRoll, choices, rollsLeft, stage } from "../game.js";
import { t } from "../i18n.js";
import { state } from "../store.js";
import { $, enable, fill, html } from "./dom.js";
import { openSetup } from "./menus.js";

const isOver = ({ game, playback }) => !playback && stage(game) === "over";

$("roll").onclick = () => (isOver(state) ? openSetup() : flow.roll());
$("undo").onclick = flow.undo;
$("hint").onclick = flow.hint;

function rollLabel({ game, playback }) {
  if (playback) return t("skip");
  if (isOver(state)) return t("playAgain");
  return [t("roll"), " ", html("small", {}, t("rollsLeft", { count: rollsLeft(game) }))];
}

export function drawControls({ game, playback }) {
  fill($("roll"), rollLabel(state));
  enable($("roll"), playback !== null || isOver(state) || canRoll(game));
  enable($("undo"), game.undo !== null);
  enable($("hint"), choices(game).length > 0);
}
