// The scorecard, drawn from the rule set's categories. A name explains its category, and the button beside it
// picks it.

import { openRules } from "../dialogs/rules.js";
import { pick } from "../flow/play.js";
import { choices, dueCategory, stage } from "../game/game.js";
import { isRanked, scoreIn } from "../game/rules.js";
import { hasNames } from "../game/terms.js";
import { t } from "../i18n.js";
import { state } from "../state/store.js";
import { $, fill, html, spoken } from "./dom.js";
import { nameOf, rollingSeat, seatInView, shownPlayers } from "./scene.js";

$("card").onclick = ({ target }) => {
  const category = target.closest("[data-category]")?.dataset.category;
  if (category && target.closest("th")) openRules(state.rules, category);
  else if (target.closest("td")?.querySelector(".choice")) pick(category);
};

const rowHeading = (...content) => html("th", { scope: "row" }, content);

/** A cell for each player. `describe` gives `[classes, content]`. */
function cells(state, describe, tag = "td") {
  const players = shownPlayers(state);
  return players.map((player, seat) => {
    const [classes, ...content] = describe(player, seat);
    const marks = [
      seat === seatInView(state) && "in-view",
      players.length > 1 && seat === rollingSeat(state) && "rolling",
    ];
    return html(tag, { class: [classes, marks].flat(), scope: tag === "th" && "col" }, content);
  });
}

function choiceButton({ game, hint }, category, { points }) {
  const { id, name } = category;
  const [isScoring, bonus, score] = [stage(game) === "play", game.bonuses[id], scoreIn(category, points)];
  const label = [
    isScoring ? t("card.score", { name, score }) : t("move.declare", { name }),
    bonus > 0 && t("card.withBonus", { points: bonus }),
    hint?.move?.category === id && t("hint"),
  ];
  const isWorthless = isScoring && !points && !bonus;
  return html(
    "button",
    {
      id: `pick-${id}`,
      class: ["choice", isWorthless && "zero"],
      "aria-label": label.filter(Boolean).join(", "),
      "data-points": isScoring ? points + (bonus ?? 0) : 0,
    },
    isScoring ? score : "+",
    bonus > 0 && html("small", {}, `+${bonus}`),
  );
}

function categoryRow(state, category) {
  const { game, hint, playback, entry } = state;
  const { id, name } = category;
  const option = !playback && !entry.length && choices(game).find((choice) => choice.id === id);
  const cell = ({ scorecard, turns }, seat) => {
    if (option && seat === game.view.roller) return ["open", choiceButton(state, category, option)];
    if (!Object.hasOwn(scorecard.scores, id)) return ["blank"];
    const points = scorecard.scores[id];
    const isNews = turns.at(-1).category === id && game.news.some((news) => news.seat === seat);
    return [["written", isNews && "latest", points === 0 && "zero"], scoreIn(category, points)];
  };
  const marks = [
    hint?.move?.category === id && "hinted",
    !playback && !isRanked(state.rules) && dueCategory(game) === id && "due",
  ];
  // The R key explains the category in focus, so the names need not slow down the Tab key.
  const heading = rowHeading(html("button", { class: "about", tabindex: -1 }, name));
  return html("tr", { "data-category": id, class: marks }, heading, cells(state, cell));
}

function bonusRow(state, { threshold, points }) {
  const cell = ({ totals }) => {
    if (!totals.bonus_needed) return ["earned", totals.upper_bonus];
    if (!totals.bonus_possible) return ["zero", 0];
    return ["needed", totals.bonus_needed, " ", html("small", {}, t("card.toGo"))];
  };
  const heading = rowHeading(
    t("card.bonus"),
    " ",
    html("small", {}, t("card.bonusAt", { points, threshold })),
  );
  return html("tr", { id: "bonus", class: "sum" }, heading, cells(state, cell));
}

function sumRow(state, id, value) {
  const cell = (player, seat) => [[], value(player, seat)];
  return html("tr", { id, class: "sum" }, rowHeading(t(`card.${id}`)), cells(state, cell));
}

/** A card's saved rolls are those that its turn began with, and the roller may have spent some since. */
function savedRolls({ game: { view } }, { scorecard }, seat) {
  return seat === view.roller ? Math.min(scorecard.saved_rolls, view.rolls_left) : scorecard.saved_rolls;
}

function columnHeading({ game }, seat) {
  if (hasNames(game) || seat === 0) return nameOf(game, seat);
  return [html("span", { "aria-hidden": "true" }, t("card.computer")), spoken(nameOf(game, seat))];
}

function section(state, name, ...sums) {
  const categories = state.rules.categories.filter((category) => category.section === name);
  if (!categories.length) return null;
  const head = html(
    "tr",
    {},
    html("th", { scope: "col" }, isRanked(state.rules) ? t("card") : t(`card.${name}`)),
    cells(state, (_, seat) => [[], columnHeading(state, seat)], "th"),
  );
  const rows = [...categories.map((category) => categoryRow(state, category)), ...sums.filter(Boolean)];
  return html("table", {}, html("thead", {}, head), html("tbody", {}, rows));
}

export function drawCard(state) {
  const { game, rules } = state;
  const seats = game.view.players.length;
  $("card").dataset.seats = seats > 2 ? "many" : seats;
  $("card").classList.toggle("long", rules.categories.length > 16);
  $("card").classList.toggle("ranked", isRanked(rules));
  fill(
    $("card"),
    section(
      state,
      "upper",
      rules.upper_bonus && sumRow(state, "sum", ({ totals }) => totals.upper),
      rules.upper_bonus && bonusRow(state, rules.upper_bonus),
      rules.saving && sumRow(state, "saved", (player, seat) => savedRolls(state, player, seat)),
    ),
    section(
      state,
      "lower",
      rules.joker?.extra_bonus && sumRow(state, "extra", ({ totals }) => totals.extra_bonus),
    ),
  );
}
