// Language, theme and records.

import { resume } from "../flow/run.js";
import { isRanked, totalIn } from "../game/rules.js";
import { LANGUAGES, decimal, spokenLanguage, t } from "../i18n.js";
import { prefer } from "../state/store.js";
import { $, fill, html, option } from "../views/dom.js";

const fields = $("settings-form").elements;

fields.language.append(...Object.entries(LANGUAGES).map(([code, words]) => option(code, words.languageName)));

$("open-settings").onclick = () => $("settings").showModal();
$("settings-form").onchange = ({ target }) => {
  prefer({ [target.name]: target.value });
  if (target.name === "language") resume();
};

function recordRow({ rulesets, ownRules }, [ruleset, { best, points, games, won, lost }]) {
  const rules = rulesets?.find(({ id }) => id === ruleset);
  const name = (rules ?? ownRules.find(({ id }) => id === ruleset))?.name ?? ruleset;
  const figures = [
    games ? (rules ? totalIn(rules, best) : best) : "–",
    games && !(rules && isRanked(rules)) ? decimal(points / games) : "–",
    games,
    `${won}–${lost}`,
  ];
  const cells = figures.map((figure) => html("td", {}, figure));
  return html("tr", {}, html("th", { scope: "row" }, name), cells);
}

function recordsTable(state) {
  const rows = Object.entries(state.records).map((entry) => recordRow(state, entry));
  if (!rows.length) return html("p", {}, t("records.none"));
  const columns = ["rules", "record", "records.mean", "records.games", "records.wonLost"];
  const head = columns.map((key) => html("th", { scope: "col" }, t(key)));
  return html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows));
}

export function drawSettings(state) {
  fields.language.value = spokenLanguage();
  fields.theme.value = state.preferences.theme;
  fill($("records"), recordsTable(state));
}
