// The two dialogs: a new game, and settings with records.

import { prefer, start } from "../flow.js";
import { stage } from "../game.js";
import { LANGUAGES, decimal, languageFor, strategyName, t } from "../i18n.js";
import { withResult } from "../records.js";
import { state } from "../store.js";
import { $, fill, html } from "./dom.js";

const setup = $("setup-form").elements;
const settings = $("settings-form").elements;

/** Offer `[value, label]` pairs, with `wanted` selected if it is among them, and else the first. */
function offer(select, pairs, wanted) {
  fill(
    select,
    pairs.map(([value, label]) => html("option", { value }, label)),
  );
  select.value = pairs.some(([value]) => value === wanted) ? wanted : pairs[0][0];
}

function describe(rules) {
  const { dice, rolls, categories, order, declared_by, saving, joker, expected_score } = rules;
  const facts = [
    t("rules.size", { dice, rolls, turns: categories.length }),
    order !== "free" && t(`rules.${order}`),
    declared_by && t(`rules.${declared_by}`),
    saving && t("rules.saving"),
    joker && t("rules.joker"),
    expected_score !== null && t("rules.expected", { total: decimal(expected_score) }),
  ];
  return facts.filter(Boolean).join(" ");
}

function drawSetup(strategy) {
  const rules = state.rulesets.list.find(({ id }) => id === setup.ruleset.value);
  offer(
    setup.strategy,
    rules.strategies.map((id) => [id, strategyName(id)]),
    strategy,
  );
  $("strength").hidden = setup.mode.value !== "computer";
  fill($("rules-facts"), describe(rules));
}

export function openSetup() {
  const { rulesets, preferences, game } = state;
  if (!rulesets) return;
  setup.mode.value = preferences.mode;
  offer(
    setup.ruleset,
    rulesets.list.map(({ id, name }) => [id, name]),
    preferences.ruleset,
  );
  drawSetup(preferences.strategy);
  $("abandon").hidden = !game?.you.turns.length || stage(game) === "over";
  $("setup").showModal();
  $("setup").querySelector("input:checked").focus();
}

$("new-game").onclick = openSetup;
$("setup-form").onchange = () => drawSetup(setup.strategy.value);
$("setup-form").onsubmit = () => {
  $("setup").close();
  $("roll").focus();
  start({ mode: setup.mode.value, ruleset: setup.ruleset.value, strategy: setup.strategy.value });
};
$("open-settings").onclick = () => $("settings").showModal();
$("settings-form").onchange = ({ target }) => prefer({ [target.name]: target.value });
for (const button of document.querySelectorAll("dialog .close")) {
  button.onclick = () => button.closest("dialog").close();
}

function recordsTable({ records, game, rulesets }) {
  const rows = Object.entries(withResult(records, game)).map(
    ([ruleset, { best, points, games, won, lost }]) => {
      const name = rulesets?.list.find(({ id }) => id === ruleset)?.name ?? ruleset;
      const cells = [best, decimal(points / games), games, `${won}–${lost}`].map((value) =>
        html("td", {}, value),
      );
      return html("tr", {}, html("th", { scope: "row" }, name), cells);
    },
  );
  if (!rows.length) return html("p", {}, t("records.none"));
  const columns = ["rules", "records.best", "records.mean", "records.games", "records.wonLost"];
  const head = html(
    "tr",
    {},
    columns.map((key) => html("th", { scope: "col" }, t(key))),
  );
  return html("table", {}, html("thead", {}, head), html("tbody", {}, rows));
}

export function drawMenus({ preferences, busy }) {
  const languages = Object.entries(LANGUAGES).map(([code, words]) => [code, words.languageName]);
  offer(settings.language, languages, languageFor(preferences.language));
  settings.theme.value = preferences.theme;
  $("start").disabled = busy;
  fill($("records"), recordsTable(state));
}
