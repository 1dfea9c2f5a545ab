// Showing the computer's turn roll by roll. The turn is already stored, so this can be cut short at any time.

import { state, update } from "./store.js";

const ROLL_MS = 750;
const HOLD_MS = 550;

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** `before` is the computer as it stood, so that its card does not give the ending away. */
export async function playBack(before, { rolls }) {
  if (prefersStillness()) return;
  const frames = rolls.flatMap(({ dice, hold }, i) => [
    { before, dice, roll: i + 1, held: rolls[i - 1]?.hold ?? [], ms: ROLL_MS },
    ...(hold ? [{ before, dice, roll: i + 1, held: hold, ms: HOLD_MS }] : []),
  ]);
  for (const frame of frames) {
    update({ playback: frame });
    await new Promise((resolve) => setTimeout(resolve, frame.ms));
    if (state.playback !== frame) return;
  }
  update({ playback: null });
}
