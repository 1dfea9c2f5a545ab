// Playing by keyboard.

import { openRules } from "./dialogs/rules.js";
import * as play from "./flow/play.js";
import { skip } from "./flow/playback.js";
import { hasRealDice } from "./game/terms.js";
import { isReady, state } from "./state/store.js";
import { focusHinted, moveFocus } from "./views/focus.js";

function actionFor({ key, code, ctrlKey, metaKey, altKey, shiftKey, target }) {
  const letter = key.toLowerCase();
  if (ctrlKey || metaKey) return letter === "z" && !shiftKey ? play.undo : null;
  if (altKey) return null;
  // By the key's place, since Shift and the layout change its character.
  const digit = Number(/^Digit([1-6])$/.exec(code)?.[1] ?? /^[1-6]$/.exec(key)?.[0]);
  if (digit) return () => (hasRealDice(state.game) && !shiftKey ? play.enter(digit) : play.hold(digit - 1));
  // Space still presses a control that the player has tabbed to, but never scores.
  if (key === " ") return target.matches("button:not(.choice), summary") ? null : play.roll;
  return {
    s: play.roll,
    h: () => play.hint().then(focusHinted),
    r: () => openRules(state.rules, target.closest("[data-category]")?.dataset.category),
    escape: skip,
    backspace: play.erase,
  }[letter];
}

export function listenForKeys() {
  document.addEventListener("keydown", (event) => {
    // A held Enter would go on to press whatever gets the focus next.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (document.querySelector("dialog[open]") || !isReady(state)) return;
    const isArrow = event.key.startsWith("Arrow") && !event.altKey && !event.metaKey;
    if (isArrow && moveFocus(event.key)) return event.preventDefault();
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
  // A click leaves no button focused, or the next Space would press it again instead of rolling.
  document.addEventListener("mousedown", (event) => {
    if (!event.target.closest("button") || event.target.closest("dialog")) return;
    event.preventDefault();
    document.activeElement.blur();
  });
}
