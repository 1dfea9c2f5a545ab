// The form for rules of the players' own. It states how they differ from a rule set, and the service solves them.

import * as api from "../api/requests.js";
import { linkTo } from "../game/links.js";
import { hasTable } from "../game/rules.js";
import { decimal, spokenLanguage, t } from "../i18n.js";
import { $, fill, html, option } from "../views/dom.js";
import { describeFailure } from "../views/failure.js";
import { shareBox } from "../views/share.js";
import { ask, withdraw } from "./dialog.js";
import { describeWorth } from "./ruleset-list.js";

const dialog = $("ours");
const form = $("ours-form");
const fields = form.elements;

const ORDERS = ["free", "forced", "half-forced", "bottom-up"];
const SCORINGS = ["unchanged", "fixed", "matched", "all"];
const MOST_POINTS = 1000;

let base; // the rule set that is being changed
let play; // what to do with the finished rules

/** The upper section always scores its faces, and a ranked hand its rank. */
const changeable = (rules) =>
  rules.categories.filter(({ section, hands }) => section === "lower" && !hands.length);

function categoryRow({ id, name, description, example }) {
  const scorings = SCORINGS.map((scoring) => option(scoring, t(`ours.${scoring}`)));
  const points = { type: "number", min: 1, max: MOST_POINTS, value: example.points, required: true };
  return html(
    "li",
    { id: `ours-${id}` },
    html("label", {}, html("b", {}, name), html("select", { name: `scoring-${id}` }, scorings)),
    html("input", { ...points, name: `points-${id}`, "aria-label": t("ours.pointsIn", { name }) }),
    html("p", { class: "note" }, description),
  );
}

function readCategories() {
  return changeable(base).flatMap(({ id }) => {
    const scoring = fields[`scoring-${id}`].value;
    const points = scoring === "fixed" ? fields[`points-${id}`].valueAsNumber : scoring;
    return scoring === "unchanged" ? [] : [[id, { points, plus: 0 }]];
  });
}

function readDocument() {
  const [threshold, points] = [fields.threshold.valueAsNumber, fields.bonus.valueAsNumber];
  return {
    extends: base.id,
    name: fields.title.value.trim() || t("ours"),
    rolls: Number(fields.rolls.value),
    order: fields.order.value === base.order ? null : fields.order.value,
    upper_bonus: points > 0 && { threshold, points },
    categories: Object.fromEntries(readCategories()),
  };
}

function describeRefusal(error) {
  if (error.code === "limit-exceeded") return t("ours.tooLarge");
  if (error.code !== "invalid-request") return describeFailure(error);
  if (error.pointer.startsWith("/upper_bonus")) return t("ours.badBonus");
  return t(fields.order.value === base.order ? "ours.bad" : "ours.badOrder");
}

function drawRules(rules) {
  for (const { id, description } of changeable(rules)) fill($(`ours-${id}`).lastChild, description);
  const before =
    hasTable(base) && t("ours.against", { name: base.name, total: decimal(base.expected_score) });
  fill($("ours-worth"), describeWorth(rules) && [describeWorth(rules), " ", before]);
  fill($("ours-link"), shareBox(linkTo(rules.id)));
}

/** Have the rules solved as the form has them, and `use` them if they make a game. */
function solve(use) {
  for (const { id } of changeable(base)) {
    const points = fields[`points-${id}`];
    points.hidden = points.disabled = fields[`scoring-${id}`].value !== "fixed";
  }
  fields.threshold.disabled = !(fields.bonus.valueAsNumber > 0);
  dialog.classList.add("stale");
  $("ours-link").inert = true;
  if (!form.checkValidity()) return withdraw(dialog, t("ours.badNumber"));
  const document = readDocument();
  const show = (rules) => {
    drawRules(rules);
    dialog.classList.remove("stale");
    $("ours-link").inert = false;
    use?.(rules);
  };
  ask(dialog, () => api.createRuleset(document, spokenLanguage()), show, describeRefusal);
}

export function openOurRules(rules, onPlay) {
  [base, play] = [rules, onPlay];
  const orders = [...new Set([rules.order, ...ORDERS])].map((order) => option(order, t(`order.${order}`)));
  fill($("ours-base"), t("ours.base", { name: rules.name }));
  fields.title.value = "";
  fields.title.placeholder = t("ours");
  fields.rolls.value = rules.rolls;
  fields.order.replaceChildren(...orders);
  fields.bonus.value = rules.upper_bonus?.points ?? 0;
  fields.threshold.value = rules.upper_bonus?.threshold ?? "";
  $("ours-bonus").hidden = !rules.categories.some(({ section }) => section === "upper");
  $("ours-categories").replaceChildren(...changeable(rules).map(categoryRow));
  for (const id of ["ours-link", "ours-worth"]) fill($(id), null);
  dialog.showModal();
  solve();
}

form.onchange = () => solve();
form.onsubmit = (event) => {
  event.preventDefault();
  solve((rules) => {
    if (!dialog.open) return;
    dialog.close();
    play(rules);
  });
};
