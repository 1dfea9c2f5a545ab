// Questions asked of a rule set's description.

import * as api from "../api/requests.js";

/** Exact values need a table, and the rule set only lists an expected score when it has one. */
export const hasTable = (rules) => rules.expected_score !== null;

export const categoryOf = (rules, id) => rules.categories.find((category) => category.id === id);

export const categoryName = (rules, id) => categoryOf(rules, id).name;

/** Whether a game's total is only the rank of a poker hand, which means nothing as a number. */
export const isRanked = ({ categories }) => categories.length === 1 && categories[0].hands.length > 0;

/** Points as people know them: a number, or the name of a ranked hand. */
export const scoreIn = ({ hands }, points) =>
  hands.find(({ lowest, highest }) => lowest <= points && points <= highest)?.name ?? points;

export const totalIn = (rules, total) => (isRanked(rules) ? scoreIn(rules.categories[0], total) : total);

export const faceNames = (rules, dice) => dice.map((face) => rules.faces[face - 1]);

/** The rule set that gives a family its name, and that the others are told apart from. */
export const headOf = (rulesets, family) =>
  rulesets.find(({ id }) => id === family) ?? rulesets.find((rules) => rules.family === family);

/** Players' own rules are not in the server's list. Null if the server has no such rule set. */
export async function findRules(rulesets, id, language) {
  try {
    return rulesets.find((rules) => rules.id === id) ?? (await api.getRuleset(id, language));
  } catch (error) {
    if (api.isRefusal(error)) return null;
    throw error;
  }
}
