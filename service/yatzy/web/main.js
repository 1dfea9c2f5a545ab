// Start here: the store holds the state, the flow changes it, and every change draws the views again.

import { isReady, resume } from "./flow.js";
import { speak } from "./i18n.js";
import { listenForKeys } from "./keys.js";
import { KEY } from "./storage.js";
import { restore, subscribe } from "./store.js";
import { drawCard } from "./views/card.js";
import { drawControls } from "./views/controls.js";
import { drawDice } from "./views/dice.js";
import { drawMenus } from "./views/menus.js";
import { drawMessage } from "./views/message.js";
import { drawPage } from "./views/page.js";
import { drawReview } from "./views/review.js";
import { drawScoreboard } from "./views/scoreboard.js";

const GAME_VIEWS = [drawScoreboard, drawCard, drawDice, drawMessage, drawControls, drawReview];

subscribe((state) => {
  speak(state.preferences.language);
  drawPage(state);
  drawMenus(state);
  if (isReady(state)) GAME_VIEWS.forEach((draw) => draw(state));
});

function pickUp() {
  restore();
  resume();
}

addEventListener("storage", ({ key }) => key === KEY && pickUp());
listenForKeys();
pickUp();
