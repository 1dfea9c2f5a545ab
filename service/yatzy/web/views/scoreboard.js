// Above the card: what is being played, and each player's total and chance.

import { openRules } from "../dialogs/rules.js";
import { parOf } from "../game/daily.js";
import { stakeOf } from "../game/game.js";
import { bestOf } from "../game/records.js";
import { isRanked, totalIn } from "../game/rules.js";
import { hasNames, isComputer } from "../game/terms.js";
import { day, percent, t } from "../i18n.js";
import { isReady, state, update } from "../state/store.js";
import { $, fill, html } from "./dom.js";
import { nameOf, rollingSeat, seatInView, shownPlayers, shownStage } from "./scene.js";
import { describeStrength } from "./words.js";

$("open-rules").onclick = () => isReady(state) && openRules(state.rules);
$("players").onclick = ({ target }) => {
  const chip = target.closest("button");
  if (chip) update({ viewedSeat: Number(chip.value) });
};

const chipParts = (name, total, note) => [
  html("span", { class: "name" }, name),
  " ",
  html("b", { class: "total" }, total),
  " ",
  html("small", { class: "aside" }, note),
];

function chanceOf({ game, chances, playback }, seat) {
  const chance = chances?.bySeat[seat];
  if (chance == null || !stakeOf(game) || playback || game.view.finished) return null;
  const hasRoom = game.entrants.length <= 3;
  return hasRoom ? t(`chance.${stakeOf(game)}`, { chance: percent(chance) }) : percent(chance);
}

const goOf = ({ daily }) => daily && (daily.replay ? t("share.replay") : day(daily.date));

function playerChip(state, { totals, turns }, seat) {
  const { game, rules } = state;
  const entrant = game.entrants[seat];
  const isNameless = !hasNames(game) && isComputer(entrant);
  const name = isNameless ? `${t("card.computer")} · ${describeStrength(entrant)}` : nameOf(game, seat);
  const total = isRanked(rules) && !turns.length ? "–" : totalIn(rules, totals.total);
  const isChoice = hasNames(game) && game.entrants.length > 1;
  return html(
    isChoice ? "button" : "div",
    {
      id: `player-${seat}`,
      class: ["chip", seat === rollingSeat(state) && "rolling"],
      value: isChoice && seat,
      "aria-pressed": isChoice && String(seat === seatInView(state)),
    },
    chipParts(name, total, goOf(game) ?? chanceOf(state, seat)),
  );
}

/** The total that a lone player is up against. */
function yardstick({ game, rules, records }) {
  if (game.entrants.length > 1 || hasNames(game)) return null;
  const total = game.daily ? parOf(game.daily)?.total : bestOf(records, game.ruleset);
  const note = game.daily && total != null && t(`par.${parOf(game.daily).strategy}`);
  const parts = chipParts(
    t(game.daily ? "par" : "record"),
    total == null ? "–" : totalIn(rules, total),
    note,
  );
  return html("div", { id: "yardstick", class: "chip" }, parts);
}

export function drawScoreboard(state) {
  const { rules } = state;
  const players = shownPlayers(state);
  const turn = players[rollingSeat(state)]?.turns.length + 1;
  const turns = rules.categories.length;
  fill($("rules-name"), rules.name);
  fill($("progress"), shownStage(state) === "over" ? t("finished") : t("turnOf", { turn, turns }));
  $("players").classList.toggle("ranked", isRanked(rules));
  $("players").classList.toggle("crowd", players.length > 2);
  fill(
    $("players"),
    players.map((player, seat) => playerChip(state, player, seat)),
    yardstick(state),
  );
}
