// The frame around the game: fixed words, theme, full screen, and what has gone wrong.

import { Problem } from "../api.js";
import { isReady } from "../flow.js";
import { stage } from "../game.js";
import { t } from "../i18n.js";
import { state, update } from "../store.js";
import { $, fill } from "./dom.js";

const root = document.documentElement;

$("retry").onclick = () => state.failure?.retry();
$("dismiss").onclick = () => update({ notice: null });
$("fullscreen").hidden = !document.fullscreenEnabled;
$("fullscreen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
document.onfullscreenchange = () =>
  $("fullscreen").setAttribute("aria-pressed", !!document.fullscreenElement);

function explain(error) {
  if (!(error instanceof Problem)) return t("error.unreachable");
  if (error.code === "busy") return t("error.busy");
  return t("error.refused", { detail: error.message });
}

export function drawPage({ game, preferences, playback, busy, failure, notice }) {
  root.dataset.theme = preferences.theme;
  for (const element of document.querySelectorAll("[data-text]")) fill(element, t(element.dataset.text));
  for (const element of document.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", t(element.dataset.label));
    if (element.matches("button")) element.title = t(element.dataset.label);
  }
  $("game").dataset.stage = !isReady(state) ? "loading" : playback ? "computer" : stage(game);
  $("game").dataset.busy = busy;
  $("failure").hidden = !failure;
  fill($("failure-text"), failure && explain(failure.error));
  $("notice").hidden = !notice;
  fill($("notice-text"), notice && t(notice));
}
