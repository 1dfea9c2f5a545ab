// A short screen scrolls the card. This brings the rows that matter into sight, and shows where there are more.

import { $ } from "./dom.js";

const sheet = $("sheet");

function drawCues() {
  $("more-above").hidden = sheet.scrollTop < 8;
  $("more-below").hidden = sheet.scrollHeight - sheet.scrollTop - sheet.clientHeight < 8;
}

const turnPage = (direction) => sheet.scrollBy({ top: direction * sheet.clientHeight * 0.7 });

$("more-above").onclick = () => turnPage(-1);
$("more-below").onclick = () => turnPage(1);
sheet.onscroll = drawCues;
new ResizeObserver(drawCues).observe(sheet);

function isInSight(element) {
  const [{ top, bottom }, frame] = [element, sheet].map((each) => each.getBoundingClientRect());
  return top >= frame.top && bottom <= frame.bottom;
}

let lastMoment;

/** Only when the game has moved on or a hint has come, so that the card stays still under a finger. */
export function drawScrolling({ game, hint, playback }) {
  const moment = String([game.match, hint !== null, playback !== null]);
  if (moment !== lastMoment) {
    const wanted = [".hinted", ".due", "td.open"].map((selector) => [
      ...$("card").querySelectorAll(selector),
    ]);
    const rows = wanted.find(({ length }) => length > 0);
    if (game.view.finished) sheet.scrollTo(0, 0);
    else if (rows && !rows.some(isInSight)) rows[0].scrollIntoView({ block: "center" });
  }
  lastMoment = moment;
  drawCues();
}
