// Everyone's chance of the win or the record. It can take the service a while, so play never waits for it.

import * as api from "../api/requests.js";
import { stakeOf } from "../game/game.js";
import { isReady, state, update } from "../state/store.js";

let asking = false;

export async function refreshChances() {
  const { game, chances } = state;
  if (asking || !isReady(state) || !stakeOf(game) || game.view.finished || chances?.match === game.match)
    return;
  asking = true;
  const bySeat = await api.actInMatch({ match: game.match, hints: true }).then(
    ({ view }) => view.players.map(({ chance }) => chance),
    () => [], // the next move will tell what is wrong
  );
  asking = false;
  if (state.game?.match === game.match) update({ chances: { match: game.match, bySeat } });
  else refreshChances();
}
