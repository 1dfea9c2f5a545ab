// Choosing a rule set: the list by family, and what sets one apart.

import { categoryName, categoryOf, hasTable, headOf, isRanked } from "../game/rules.js";
import { decimal, spokenLanguage, t } from "../i18n.js";
import { html, option } from "../views/dom.js";

const group = (label, members) =>
  members.length > 0 &&
  html(
    "optgroup",
    { label },
    members.map(({ id, name }) => option(id, name)),
  );

export function rulesetOptions(rulesets, own) {
  const families = [...new Set(rulesets.map(({ family }) => family))];
  const family = (id) => {
    const head = headOf(rulesets, id);
    return group(head.name, [head, ...rulesets.filter((rules) => rules.family === id && rules !== head)]);
  };
  return [group(t("ours"), own), families.map(family)];
}

function sentences(text) {
  const segments = new Intl.Segmenter(spokenLanguage(), { granularity: "sentence" }).segment(text);
  return [...segments].map(({ segment }) => segment.trim());
}

/** The names of a card's rows, by id. */
function rowsOf({ categories, upper_bonus, saving, joker }) {
  const sums = { bonus: upper_bonus, saved: saving, extra: joker?.extra_bonus };
  return new Map([
    ...categories.map(({ id, name }) => [id, name]),
    ...Object.keys(sums).flatMap((id) => (sums[id] ? [[`card.${id}`, t(`card.${id}`)]] : [])),
  ]);
}

/** The service puts equal rules into equal sentences, so those that the head lacks are the differences. */
function differences(rules, head) {
  const [[, ...own], heads] = [sentences(rules.description), sentences(head.description)];
  const hasOwnJoker = rules.joker && JSON.stringify(rules.joker) !== JSON.stringify(head.joker);
  const changed = rules.categories.filter(
    ({ id, description }) => categoryOf(head, id)?.description !== description,
  );
  const dropped = [...rowsOf(head)].filter(([id]) => !rowsOf(rules).has(id)).map(([, name]) => name);
  return [
    hasOwnJoker && t("rules.joker", { name: categoryName(rules, rules.joker.category) }),
    ...own.filter((sentence) => !heads.includes(sentence)),
    ...changed.map(({ name, description }) => `${name}: ${description}`),
    dropped.length > 0 && t("rules.without", { names: dropped.join(", ") }),
  ].filter(Boolean);
}

export const describeWorth = (rules) =>
  hasTable(rules) && !isRanked(rules) && t("rules.expected", { total: decimal(rules.expected_score) });

/** Whose rules they are, and how they differ from the head of their family. The head's are told whole. */
export function rulesetSummary(rulesets, rules) {
  const head = headOf(rulesets, rules.family);
  const changes = head && head.id !== rules.id ? differences(rules, head) : null;
  const items = changes?.map((change) => html("li", {}, change));
  return [
    html("p", {}, changes ? sentences(rules.description)[0] : rules.description, " ", describeWorth(rules)),
    changes?.length > 0 && [
      html("h4", {}, t("rules.differences", { name: head.name })),
      html("ul", {}, items),
    ],
  ];
}
