// The line above the card: what is being played, and the total against the one to beat.

import { day, strategyName, t } from "../i18n.js";
import { recordOf } from "../records.js";
import { $, fill, html } from "./dom.js";

/** The day's total of the strongest computer that has one. */
export const par = (game, rules) => game.daily.par[rules.strategies.find((id) => id in game.daily.par)];

function rival({ game, rules, records, playback }) {
  if (game.computer) {
    return [strategyName(game.computer.strategy), (playback?.before ?? game.computer).totals.total];
  }
  if (game.daily) return [t("par"), par(game, rules) ?? "–"];
  const { games, best } = recordOf(records, game.ruleset);
  return [t("record"), games ? best : "–"];
}

const total = (id, label, points) => html("div", {}, html("dt", {}, label), html("dd", { id }, points));

export function drawScoreboard(state) {
  const { game, rules } = state;
  const turns = rules.categories.length;
  const turn = Math.min(turns, (state.playback?.before ?? game.computer ?? game.you).turns.length + 1);
  const mode = game.daily ? day(game.daily.date) : t(`mode.${game.mode}`);
  fill(
    $("scoreboard"),
    html(
      "div",
      {},
      html("h2", { id: "rules-name" }, rules.name),
      html("p", {}, html("span", {}, `${mode} ·`), " ", html("span", {}, t("turnOf", { turn, turns }))),
    ),
    html("dl", {}, total("total", t("you"), game.you.totals.total), total("rival", ...rival(state))),
  );
}
