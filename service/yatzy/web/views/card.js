// The scorecard, drawn from the rule set's categories. Every number on it comes from the service.

import { pick } from "../flow.js";
import { choices, stage } from "../game.js";
import { t } from "../i18n.js";
import { $, fill, html, spoken } from "./dom.js";

$("card").onclick = ({ target }) => pick(target.closest("[data-category]")?.dataset.category);

const rowHeading = (...content) => html("th", { scope: "row" }, content);

function choiceButton({ game, hint }, { id, name }) {
  const points = game.turn.options.find((option) => option.id === id)?.points;
  const scoring = stage(game) === "play";
  const label = scoring ? t("card.score", { name, count: points }) : t("move.declare", { name });
  return html(
    "button",
    {
      id: `pick-${id}`,
      class: ["choice", points === 0 && "zero"],
      "aria-label": hint?.category === id ? `${label} (${t("hint")})` : label,
      "aria-pressed": stage(game) === "declare" && String(game.turn.declared === id),
    },
    scoring ? points : game.turn.declared === id ? "✓" : "+",
  );
}

function categoryRow(state, players, category) {
  const { game, hint, playback } = state;
  const { id, name } = category;
  const open = !playback && choices(game).includes(id);
  const chooser = stage(game) === "sabotage" ? game.computer : game.you;
  const cell = (player) => {
    if (open && player === chooser) return html("td", {}, choiceButton(state, category));
    const points = Object.hasOwn(player.scorecard.scores, id) ? player.scorecard.scores[id] : null;
    const latest = player.turns.at(-1)?.category === id && !game.turn.rolls.length;
    return html("td", { class: ["written", latest && "latest", points === 0 && "zero"] }, points);
  };
  const marks = [open && "open", hint?.category === id && "hinted", game.turn.declared === id && "declared"];
  return html("tr", { "data-category": id, class: marks }, rowHeading(name), players.map(cell));
}

function bonusRow({ threshold, points }, players) {
  const cell = ({ totals }) => {
    if (!totals.bonus_needed) return html("td", { class: "earned" }, totals.upper_bonus);
    if (!totals.bonus_possible) return html("td", { class: "zero" }, 0);
    return html("td", { class: "needed" }, totals.bonus_needed, " ", html("small", {}, t("card.toGo")));
  };
  const terms = html("small", {}, t("card.bonusAt", { points, threshold }));
  const bar = html("progress", { max: threshold, value: players[0].totals.upper, "aria-hidden": "true" });
  const heading = rowHeading(t("card.bonus"), " ", terms, bar);
  return html("tr", { id: "bonus", class: "sum" }, heading, players.map(cell));
}

export function drawCard(state) {
  const { game, rules, playback } = state;
  const players = game.computer ? [game.you, playback?.before ?? game.computer] : [game.you];
  const sumRow = (id, value) =>
    html(
      "tr",
      { id, class: "sum" },
      rowHeading(t(`card.${id}`)),
      players.map((p) => html("td", {}, value(p))),
    );
  const section = (name, ...sums) => {
    const categories = rules.categories.filter((category) => category.section === name);
    const rows = [
      ...categories.map((category) => categoryRow(state, players, category)),
      ...sums.filter(Boolean),
    ];
    const heading = (...words) => html("th", { scope: "col" }, words);
    const computer = [html("span", { "aria-hidden": "true" }, t("card.computer")), spoken(t("computer"))];
    const head = html(
      "tr",
      {},
      heading(t(`card.${name}`)),
      heading(t("you")),
      game.computer && heading(computer),
    );
    return rows.length > 0 && html("table", {}, html("thead", {}, head), html("tbody", {}, rows));
  };
  $("card").classList.toggle("long", rules.categories.length > 16);
  fill(
    $("card"),
    section(
      "upper",
      rules.upper_bonus && sumRow("sum", ({ totals }) => totals.upper),
      rules.upper_bonus && bonusRow(rules.upper_bonus, players),
      rules.saving && sumRow("saved", ({ scorecard }) => scorecard.saved_rolls),
    ),
    section("lower", rules.joker?.extra_bonus && sumRow("extra", ({ totals }) => totals.extra_bonus)),
  );
  // A short screen scrolls the card, and the row that matters may be out of sight.
  ($("card").querySelector(".hinted") ?? $("card").querySelector(".declared"))?.scrollIntoView({
    block: "nearest",
  });
}
