import * as flow from "./flow.js";

function actionFor({ key, ctrlKey, metaKey, altKey, shiftKey, target }) {
  const letter = key.toLowerCase();
  if (ctrlKey || metaKey) return letter === "z" && !shiftKey ? flow.undo : null;
  if (altKey) return null;
  if (/^[1-6]$/.test(key)) return () => flow.hold(key - 1);
  // Space still presses a control that the player has tabbed to.
  if (key === " ") return target.matches("button, input") ? null : flow.roll;
  return { s: flow.roll, h: flow.hint }[letter];
}

export function listenForKeys() {
  document.addEventListener("keydown", (event) => {
    const action = !document.querySelector("dialog[open]") && actionFor(event);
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
