// Showing computers' turns roll by roll. They are already stored, so this can be cut short at any time.

import { isComputer } from "../game/terms.js";
import { state, update } from "../state/store.js";
import { pause } from "./pace.js";

const ROLL_MS = 750;
const HOLD_MS = 550;

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** A frame has the `players` as they stood, so that no card gives the ending away. */
function framesOf(before, { view, news, entrants }) {
  const seats = news.map(({ seat }) => seat).filter((seat) => isComputer(entrants[seat]));
  return seats.flatMap((seat, done) => {
    const players = view.players.map((now, i) => (seats.indexOf(i) >= done ? before.players[i] : now));
    const { rolls } = view.players[seat].turns.at(-1);
    return rolls.flatMap(({ dice, hold }, i) => {
      const frame = { players, seat, dice, roll: i + 1 };
      const thrown = { ...frame, held: rolls[i - 1]?.hold ?? [], ms: ROLL_MS };
      return i < rolls.length - 1 ? [thrown, { ...frame, held: hold ?? [], ms: HOLD_MS }] : [thrown];
    });
  });
}

export function skip() {
  if (!state.playback) return;
  update({ playback: null });
  pause();
}

/** `before` is the view from which a move led to `game`. */
export async function playBack(before, game) {
  if (prefersStillness()) return;
  for (const frame of framesOf(before, game)) {
    update({ playback: frame });
    await new Promise((resolve) => setTimeout(resolve, frame.ms));
    if (state.playback !== frame) return;
  }
  skip();
}
