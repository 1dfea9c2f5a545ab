// After the game: luck against decisions, a chart, and the costliest decisions with their reasons.

import { stakeOf } from "../game/game.js";
import { categoryName, isRanked } from "../game/rules.js";
import { hasNames, hasRealDice } from "../game/terms.js";
import { decimal, percent, signed, strategyName, t } from "../i18n.js";
import { update } from "../state/store.js";
import { chart } from "./chart.js";
import { $, figures, fill, html } from "./dom.js";
import { smallDice } from "./faces.js";
import { describeBonus, miniCard } from "./mini-card.js";
import { nameOf, seatInView } from "./scene.js";
import { describeAim, describeGap, describeMove } from "./words.js";

/** What scoring did for the bonuses, given the card's totals `before` and after it. */
function effectOnBonus(rules, before, totals) {
  const extra = totals.extra_bonus - before.extra_bonus;
  const isOpen = before.bonus_needed > 0 && before.bonus_possible;
  const bonus = { points: rules.upper_bonus?.points };
  if (isOpen && !totals.bonus_possible) return t("review.bonusLost", bonus);
  if (isOpen && !totals.bonus_needed) return t("review.bonusWon", bonus);
  if (extra) return t("say.extraBonus", { points: extra });
  return isOpen && totals.upper > before.upper ? describeBonus(rules, totals) : null;
}

/** What one of a decision's two moves aimed for, gained or gave up. */
function consequence(rules, { position, totals, played, best }, move) {
  if (move.action !== "score") return describeAim(rules, move.aim);
  const wasEarly = move === played && best.action === "hold" && !rules.saving;
  const spared = move === best && played.action === "score" && categoryName(rules, played.category);
  const words = [
    effectOnBonus(rules, totals, move.totals),
    wasEarly && t("review.unusedRolls", { count: position.rolls_left }),
    spared && t("review.keepsOpen", { name: spared }),
  ];
  return words.filter(Boolean).join(" ");
}

function decisionItem({ game, rules }, adviser, decision) {
  const { turn, roll, position, totals, played, best, loss, forGoal } = decision;
  const { dice, declared, scorecard, rolls_left } = position;
  const when = t(dice.length ? "review.turnAndRoll" : "review.turn", { turn: turn + 1, roll: roll + 1 });
  const hasPrice = loss !== null && !isRanked(rules);
  const due = declared ?? (dice.length > 0 && totals.playable.length === 1 && totals.playable[0]);
  const setting = [
    dice.length > 0 && `${t("rollsLeft", { count: rolls_left })}.`,
    due && !isRanked(rules) && t("review.playedFor", { name: categoryName(rules, due) }),
  ];
  const line = (who, move) => [
    html("dt", {}, who),
    html("dd", {}, html("b", {}, describeMove(rules, move), "."), " ", consequence(rules, decision, move)),
  ];
  return html(
    "li",
    {},
    html("header", {}, when, dice.length > 0 && smallDice(rules, dice, played.hold)),
    html("p", { class: "note" }, setting.filter(Boolean).join(" ")),
    html("dl", { class: "moves" }, line(t("review.played"), played), line(adviser, best)),
    hasPrice && html("p", { class: "cost" }, t("review.cost", { points: describeGap(loss) })),
    forGoal && html("p", { class: "for-goal" }, t(`review.for.${stakeOf(game)}`)),
    !isRanked(rules) &&
      html("details", {}, html("summary", {}, t("review.card")), miniCard(rules, scorecard, totals)),
  );
}

function decisionList(state, decisions, adviser) {
  if (!decisions.length) return html("p", { id: "flawless" }, t("review.flawless"));
  const items = decisions.map((decision) => decisionItem(state, adviser, decision));
  return html("ol", { id: "decisions" }, items);
}

function luckAndDecisions({ account, turns }) {
  const { expected, luck, loss, gift, total } = account;
  const series = [
    { kind: "luck", label: t("review.luck"), values: turns.map((turn) => turn.luck) },
    { kind: "skill", label: t("review.skill"), values: turns.map((turn) => -turn.loss) },
  ];
  const summary = [
    t("review.start", { expected: decimal(expected) }),
    t(luck < 0 ? "review.unlucky" : "review.lucky", { luck: decimal(Math.abs(luck)), loss: decimal(loss) }),
    gift > 0 && t("review.gifted", { gift: decimal(gift) }),
    t("review.addsUp", { total }),
  ];
  return [
    figures("account", [
      ["expected", t("review.expected"), decimal(expected)],
      ["luck", t("review.luck"), signed(luck)],
      ["skill", t("review.skill"), signed(-loss)],
      gift > 0 && ["gift", t("review.gift"), signed(gift)],
      ["total", t("review.total"), `= ${total}`],
    ]),
    html("p", { class: "note" }, summary.filter(Boolean).join(" ")),
    chart(series, summary[1]),
  ];
}

function exactReview(state, review) {
  const { accuracy, decisions } = review;
  return [
    !isRanked(state.rules) && luckAndDecisions(review),
    html("h3", {}, t("review.costliest")),
    accuracy !== null && html("p", { class: "note" }, t("review.accuracy", { share: percent(accuracy) })),
    decisionList(state, decisions, t("review.best")),
  ];
}

function roughReview(state, { accuracy, turns, decisions }) {
  const name = strategyName(state.rules.strategies[0]);
  const [label, values] = [t("review.points"), turns.map((turn) => turn.points)];
  const agreement = t("review.agreement", { name, share: percent(accuracy) });
  return [
    html("p", { class: "note" }, t("review.noTable"), " ", agreement),
    chart([{ kind: "luck", label, values }], `${label}: ${values.join(", ")}`),
    html("h3", {}, t("review.differences", { name })),
    decisionList(state, decisions, name),
  ];
}

/** With several people at the table, a button for each one's review. */
function tabs(state, seat) {
  const { game, reviews } = state;
  const tab = (review, value) =>
    review &&
    html(
      "button",
      { id: `review-${value}`, class: "plain", value, "aria-pressed": String(value === seat) },
      nameOf(game, value),
    );
  return hasNames(game) && html("div", { class: "tabs" }, reviews.bySeat.map(tab));
}

$("review").onclick = ({ target }) => {
  if (target.matches(".tabs button")) update({ viewedSeat: Number(target.value) });
};

export function drawReview(state) {
  const { game, reviews } = state;
  const bySeat = reviews?.match === game.match ? reviews.bySeat : [];
  const seat = bySeat[seatInView(state)] ? seatInView(state) : bySeat.findIndex(Boolean);
  const review = bySeat[seat];
  $("review").hidden = !review;
  fill(
    $("review"),
    review && [
      html("h3", {}, t("review")),
      tabs(state, seat),
      hasRealDice(game) && html("p", { class: "note" }, t("review.realDice")),
      (review.account ? exactReview : roughReview)(state, review),
    ],
  );
}
