// After the game: luck against skill, a chart, and the costliest decisions.

import { describeMove } from "../hint.js";
import { decimal, percent, signed, strategyName, t } from "../i18n.js";
import { chart } from "./chart.js";
import { smallDice } from "./dice.js";
import { $, fill, html } from "./dom.js";
import { copyShareLine, result } from "./result.js";

$("review").onclick = ({ target }) => target.id === "share" && copyShareLine();

function decisionList(rules, decisions, adviser) {
  const item = ({ turn, roll, dice, played, best, loss }) => {
    const when = t(dice.length ? "review.turnAndRoll" : "review.turn", { turn: turn + 1, roll: roll + 1 });
    // A slip too small to show with one decimal must not read as no loss at all.
    const cost =
      loss !== null &&
      html("b", {}, signed(-loss, loss < 0.05 ? { maximumSignificantDigits: 1 } : undefined));
    const line = (who, move) => [html("dt", {}, who), html("dd", {}, describeMove(rules, move))];
    return html(
      "li",
      {},
      html("div", {}, html("span", {}, when), dice.length > 0 && smallDice(dice, played.hold), cost),
      html("dl", {}, line(t("you"), played), line(adviser, best)),
    );
  };
  if (!decisions.length) return html("p", { id: "flawless" }, t("review.flawless"));
  return html("ol", { id: "decisions" }, decisions.map(item));
}

function exactReview(rules, { start_score, luck, loss, gift, accuracy, turns, decisions }) {
  const figure = (key, value) =>
    html("div", { class: key }, html("dt", {}, t(`review.${key}`)), html("dd", {}, value));
  const series = [
    { kind: "luck", label: t("review.luck"), values: turns.map((turn) => turn.luck) },
    { kind: "skill", label: t("review.skill"), values: turns.map((turn) => -turn.loss) },
  ];
  const summary = t(luck < 0 ? "review.unlucky" : "review.lucky", {
    luck: decimal(Math.abs(luck)),
    loss: decimal(loss),
  });
  return [
    html(
      "dl",
      { id: "account" },
      figure("expected", decimal(start_score)),
      figure("luck", signed(luck)),
      figure("skill", signed(-loss)),
      gift > 0 && figure("gift", signed(gift)),
    ),
    html("p", { class: "note" }, summary, " ", t("review.accuracy", { share: percent(accuracy) })),
    chart(series, summary),
    html("h3", {}, t("review.costliest")),
    decisionList(rules, decisions, t("review.best")),
  ];
}

function roughReview(rules, { strategy, accuracy, turns, decisions }) {
  const name = strategyName(strategy);
  const values = turns.map((turn) => turn.points);
  const label = t("review.points");
  return [
    html(
      "p",
      { class: "note" },
      t("review.noTable"),
      " ",
      t("review.agreement", { name, share: percent(accuracy) }),
    ),
    chart([{ kind: "luck", label, values }], `${label}: ${values.join(", ")}`),
    html("h3", {}, t("review.differences", { name })),
    decisionList(rules, decisions, name),
  ];
}

export function drawReview(state) {
  const { game, rules, playback } = state;
  const review = playback ? null : game.review;
  const appears = review && $("review").hidden;
  $("review").hidden = !review;
  fill(
    $("review"),
    review && [result(state), (review.luck === null ? roughReview : exactReview)(rules, review)],
  );
  if (appears) {
    $("result").focus({ preventScroll: true });
    $("sheet").scrollTo(0, 0);
  }
}
