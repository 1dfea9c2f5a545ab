// The second half of a double tap lands on a table that the first has changed. So a move that comes sooner
// after the last than anyone could have looked is not made.

const PAUSE_MS = 400;

let pausedUntil = 0;

export function pause() {
  pausedUntil = performance.now() + PAUSE_MS;
}

/** For when the player has shown that they have seen the table. */
export function endPause() {
  pausedUntil = 0;
}

export const isPaused = () => performance.now() < pausedUntil;

/** For a tap that uncovers something else, such as the table or another dialog. Any control may lie there. */
export function ignoreSecondTap() {
  const until = performance.now() + PAUSE_MS;
  const swallow = (event) => {
    if (performance.now() >= until) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", swallow, { capture: true, once: true });
}
