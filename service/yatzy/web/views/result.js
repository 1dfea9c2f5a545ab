// How the game ended: the verdict, and for a challenge its standing and a line to share.

import { openPuzzles } from "../dialogs/puzzles.js";
import { parOf } from "../game/daily.js";
import { isWonAtOnce } from "../game/game.js";
import { linkTo } from "../game/links.js";
import { hasTable, isRanked, totalIn } from "../game/rules.js";
import { hasNames } from "../game/terms.js";
import { listed, percent, signed, t } from "../i18n.js";
import { state } from "../state/store.js";
import { $, figures, fill, html } from "./dom.js";
import { smallDice } from "./faces.js";
import { shownStage, subjectOf } from "./scene.js";
import { shareBox } from "./share.js";

$("result").onclick = ({ target }) => {
  if (target.id === "to-puzzles") openPuzzles(state.rules, state.game.daily.date);
};

const describeTotal = (rules, total) =>
  isRanked(rules) ? totalIn(rules, total) : t("points", { count: total });

function headline({ game, rules }) {
  const { players, winners } = game.view;
  if (players.length === 1) return describeTotal(rules, players[0].totals.total);
  if (winners.length === 1) return t("result.won", { who: subjectOf(game, winners[0]) });
  if (winners.length === players.length) return t("result.draw");
  return t("result.shared", { who: listed(winners.map((seat) => subjectOf(game, seat))) });
}

function margin({ game, rules }) {
  if (isWonAtOnce(game)) return t("result.served");
  const [first, second] = game.view.players.map(({ totals }) => totals.total).sort((a, b) => b - a);
  if (!(first > second)) return null;
  const [winner, runnerUp] = [totalIn(rules, first), totalIn(rules, second)];
  if (isRanked(rules)) return t(winner === runnerUp ? "result.higher" : "result.hands", { winner, runnerUp });
  return t("result.margin", { winner, runnerUp });
}

function verdicts(state) {
  const { game, rules } = state;
  const { total } = game.view.players[0].totals;
  const against = (kind, other) => {
    const side = ["Behind", "Level", "Ahead"][Math.sign(total - other) + 1];
    const gap = total !== other && !isRanked(rules) && t("result.gap", { count: Math.abs(total - other) });
    return t(`result.${kind}${side}`, { gap: gap || "" });
  };
  const record = () => {
    if (hasNames(game) || isWonAtOnce(game)) return null;
    if (game.daily?.replay) return t("result.replay");
    if (game.record === null) return t("result.first");
    return (game.mode === "solo" || total > game.record) && against("record", game.record);
  };
  const par = game.daily && parOf(game.daily);
  return [margin(state), par && against("par", par.total), record()].filter(Boolean).join(" ");
}

function shareLine({ game, rules, reviews }) {
  const { daily, view, hints } = game;
  const luck = reviews?.match === game.match && !isRanked(rules) ? reviews.bySeat[0].account?.luck : null;
  const parts = [
    `${rules.name} ${daily.date}: ${describeTotal(rules, view.players[0].totals.total)}`,
    parOf(daily) && `${t("par")} ${totalIn(rules, parOf(daily).total)}`,
    luck != null && `${t("review.luck")} ${signed(luck, { maximumFractionDigits: 0 })}`,
    hints && t("share.hints", { count: hints }),
    daily.replay && t("share.replay"),
    !daily.standing.verified && t("result.unverified"),
    linkTo(game.ruleset, daily.date),
  ];
  return parts.filter(Boolean).join(" · ");
}

function challenge(state) {
  const { game, rules } = state;
  const [par, { verified, diceChanged, percentile, bestPossible }] = [parOf(game.daily), game.daily.standing];
  const [beaten, best] = [percentile != null && percent(Math.round(percentile) / 100), bestPossible != null];
  const notes = [
    !verified && t(diceChanged ? "result.diceChanged" : "result.refused"),
    par && t(`par.${par.strategy}About`),
    beaten && t("result.percentileAbout", { share: beaten }),
    best && t("result.bestAbout"),
  ];
  return [
    figures("standing", [
      par && ["par", t("par"), totalIn(rules, par.total)],
      beaten && ["percentile", t("result.percentile"), Math.round(percentile)],
      best && ["best", t("result.best"), totalIn(rules, bestPossible)],
    ]),
    html("p", { id: "standing-notes", class: "note" }, notes.filter(Boolean).join(" ")),
    shareBox(shareLine(state)),
    hasTable(rules) && html("button", { id: "to-puzzles", class: "plain" }, t("puzzles")),
  ];
}

function result(state) {
  const { game, rules } = state;
  const standing = game.daily?.standing;
  const badge = () =>
    html(
      "span",
      { id: standing.verified ? "verified" : "unverified", class: "badge" },
      standing.verified ? `✓ ${t("result.verified")}` : t("result.unverified"),
    );
  return [
    html("header", {}, html("h2", { id: "headline", tabindex: -1 }, headline(state)), standing && badge()),
    isWonAtOnce(game) && smallDice(rules, game.view.dice),
    html("p", { id: "verdict" }, verdicts(state)),
    standing && challenge(state),
  ];
}

export function drawResult(state) {
  const isOver = shownStage(state) === "over";
  const appears = isOver && $("ending").hidden;
  $("ending").hidden = !isOver;
  fill($("result"), isOver && result(state));
  if (appears) $("headline").focus({ preventScroll: true });
}
