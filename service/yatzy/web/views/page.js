// The frame around the game: fixed words, theme, full screen, and the banners. These lie over the page, so
// that nothing moves under a finger when one appears.

import { hasRealDice } from "../game/terms.js";
import { t } from "../i18n.js";
import { isReady, state, update } from "../state/store.js";
import { $, fill } from "./dom.js";
import { describeFailure } from "./failure.js";
import { shownStage } from "./scene.js";

const root = document.documentElement;

$("retry").onclick = () => state.failure?.retry();
$("dismiss-failure").onclick = () => update({ failure: null });
$("dismiss-notice").onclick = () => update({ notice: null });
$("fullscreen").hidden = !document.fullscreenEnabled;
$("fullscreen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
document.onfullscreenchange = () =>
  $("fullscreen").setAttribute("aria-pressed", !!document.fullscreenElement);

export function drawPage({ game, preferences, busy, hinting, slow, failure, notice }) {
  root.dataset.theme = preferences.theme;
  for (const element of document.querySelectorAll("[data-text]")) fill(element, t(element.dataset.text));
  for (const element of document.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", t(element.dataset.label));
    if (element.matches("button")) element.title = t(element.dataset.label);
  }
  Object.assign($("game").dataset, {
    stage: isReady(state) ? shownStage(state) : "none",
    dice: game && hasRealDice(game) ? "real" : "dealt",
    busy: busy || hinting,
    stalled: busy && slow,
  });
  fill($("waiting"), slow && t("waiting"));
  $("failure").hidden = !failure;
  $("dismiss-failure").hidden = !isReady(state); // the retry button is then the only way on
  fill($("failure-text"), failure && describeFailure(failure.error));
  $("notice").hidden = !notice;
  fill($("notice-text"), notice && t(notice));
}
