// Start here: the store holds the state, the flow changes it, and every change draws the views again.

import { drawSettings } from "./dialogs/settings.js";
import { accept } from "./dialogs/setup.js";
import { resume } from "./flow/run.js";
import { takeInvitation } from "./game/links.js";
import { speak } from "./i18n.js";
import { listenForKeys } from "./keys.js";
import { KEY } from "./state/storage.js";
import { isReady, restore, subscribe } from "./state/store.js";
import { drawCard } from "./views/card.js";
import { drawControls } from "./views/controls.js";
import { drawDice } from "./views/dice.js";
import { drawImpasse } from "./views/impasse.js";
import { drawMessage } from "./views/message.js";
import { drawPage } from "./views/page.js";
import { drawResult } from "./views/result.js";
import { drawReview } from "./views/review.js";
import { drawScoreboard } from "./views/scoreboard.js";
import { drawScrolling } from "./views/scrolling.js";

const PAGE_VIEWS = [drawPage, drawImpasse, drawSettings];
const GAME_VIEWS = [drawScoreboard, drawCard, drawDice, drawMessage, drawControls, drawResult, drawReview];

subscribe((state) => {
  speak(state.preferences.language);
  for (const draw of [...PAGE_VIEWS, ...(isReady(state) ? [...GAME_VIEWS, drawScrolling] : [])]) draw(state);
});

function pickUp() {
  restore();
  return resume();
}

addEventListener("storage", ({ key }) => key === KEY && pickUp());
listenForKeys();
const invitation = takeInvitation();
await pickUp();
if (invitation) accept(invitation);
