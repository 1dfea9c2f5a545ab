// What is on show, which lags behind the game while computers' turns are played back.

import { stage } from "../game/game.js";
import { hasNames } from "../game/terms.js";
import { t } from "../i18n.js";

export const shownPlayers = ({ game, playback }) => playback?.players ?? game.view.players;

export const shownStage = ({ game, playback }) => (playback ? "computer" : stage(game));

/** Whose turn it is. Null once the game is over. */
export const rollingSeat = ({ game, playback }) => playback?.seat ?? game.view.roller;

/** Whose card and review a small screen shows. */
export const seatInView = (state) =>
  state.viewedSeat ?? rollingSeat(state) ?? Math.max(0, state.reviews?.bySeat.findIndex(Boolean) ?? 0);

const nameBy = (keys) => (game, seat) => (hasNames(game) ? game.view.players[seat].name : t(keys[seat]));

/** For a heading. */
export const nameOf = nameBy(["you", "computer"]);

/** For the start of a sentence. */
export const subjectOf = nameBy(["subject.you", "subject.computer"]);
