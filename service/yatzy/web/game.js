// A game is one plain JSON value that is never changed in place. These are the questions asked of it.

/** `options` is what /v1/categories said of the dice on the table. */
export const NEW_TURN = { rolls: [], held: [], declared: null, options: [] };

/** What the game waits for: "declare", "play", "sabotage" (the player's choice), "computer" or "over". */
export function stage({ you, computer, turn, declaredBy }) {
  if (computer && computer.totals.turns_left > you.totals.turns_left) {
    return declaredBy === "opponent" ? "sabotage" : "computer";
  }
  if (!you.totals.turns_left) return "over";
  return declaredBy === "player" && !turn.rolls.length ? "declare" : "play";
}

export const currentDice = (game) => game.turn.rolls.at(-1)?.dice;

export const rollsLeft = (game) => game.rolls + game.you.scorecard.saved_rolls - game.turn.rolls.length;

export const computersFirstRoll = ({ computer }) => computer.firstRolls.at(-computer.totals.turns_left);

export const canHold = (game) => game.turn.rolls.length > 0 && rollsLeft(game) > 0;

export function canRoll(game) {
  if (stage(game) === "declare") return game.turn.declared !== null;
  return stage(game) === "play" && rollsLeft(game) > 0 && game.turn.held.length !== currentDice(game)?.length;
}

/** The categories that can be picked now, to score in or to declare. */
export function choices(game) {
  if (stage(game) === "declare") return game.you.totals.playable;
  if (stage(game) === "sabotage") return game.computer.totals.playable;
  return game.turn.options.filter((option) => option.legal).map((option) => option.id);
}

/** The player's card and dice, as the scoring and advice endpoints take them. */
export const position = (game) => ({
  ruleset: game.ruleset,
  scorecard: game.you.scorecard,
  dice: currentDice(game),
  declared: game.turn.declared,
});

/** Exact values need a table, and the rule set only lists an expected score when it has one. */
export const hasTable = (rules) => rules.expected_score !== null;

export const categoryName = (rules, id) =>
  rules.categories.find((category) => category.id === id)?.name ?? id;
