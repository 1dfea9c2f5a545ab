// The day's puzzles, one at a time. They leave the game that is being played alone.

import { isPaused, pause } from "../flow/pace.js";
import { toggled } from "../game/moves.js";
import { getPuzzles, judge } from "../game/puzzles.js";
import { categoryName, isRanked, scoreIn } from "../game/rules.js";
import { t } from "../i18n.js";
import { state, update } from "../state/store.js";
import { $, enable, fill, html } from "../views/dom.js";
import { face } from "../views/faces.js";
import { miniCard } from "../views/mini-card.js";
import { describeAim, describeGap, describeMove } from "../views/words.js";
import { ask, isWaiting } from "./dialog.js";

const dialog = $("puzzles");

let sitting; // {rules, date, puzzles, number, held, verdict}

/** For each puzzle that has been answered, whether the first answer was right. */
function solvedSoFar() {
  const { ruleset, date, solved } = state.puzzles ?? {};
  return ruleset === sitting.rules.id && date === sitting.date ? solved : [];
}

function describeVerdict(rules, { solved, played, best, aim }) {
  const right = [html("b", {}, t(solved ? "puzzles.right" : "puzzles.wrong")), " "];
  const cost = !solved && !isRanked(rules) && t("puzzles.cost", { points: describeGap(played.loss) });
  const words = [t("puzzles.best", { move: describeMove(rules, best) }), describeAim(rules, aim), cost];
  return [right, words.filter(Boolean).join(" ")];
}

function question(rules, { rolls_left, declared }) {
  const playedFor = declared && `${t("say.due", { name: categoryName(rules, declared) })} `;
  return [
    playedFor,
    t("rollsLeft", { count: rolls_left }),
    ". ",
    t(rolls_left ? "puzzles.ask" : "puzzles.askScore"),
  ];
}

function drawPuzzle({ position, totals, categories }) {
  const { rules, held, verdict } = sitting;
  const canHold = position.rolls_left > 0 && !verdict;
  const die = (value, i) =>
    html(
      "button",
      {
        id: `puzzle-die-${i}`,
        "data-die": i,
        "aria-label": t("dice.die", { number: i + 1, face: rules.faces[value - 1] }),
        "aria-pressed": String(held.includes(i)),
        "aria-disabled": String(!canHold),
      },
      face(rules, value, held.includes(i)),
    );
  const openCell = (category) => {
    const { id, legal, points } = categories.find((each) => each.id === category.id);
    const score = scoreIn(category, points);
    const label = t("card.score", { name: category.name, score });
    const attributes = {
      class: ["choice", verdict?.best.category === id && "best"],
      "data-answer": id,
      "aria-label": label,
      disabled: verdict !== null,
    };
    return legal ? html("button", attributes, score) : t("card.open");
  };
  fill($("puzzle-card"), miniCard(rules, position.scorecard, totals, openCell));
  fill($("puzzle-dice"), position.dice.map(die));
  fill($("puzzle-text"), verdict ? describeVerdict(rules, verdict) : question(rules, position));
  $("puzzle-go").hidden = !position.rolls_left && !verdict;
  const isRolling = canHold && held.length < position.dice.length;
  fill($("puzzle-go"), t(verdict ? "puzzles.next" : held.length ? "puzzles.roll" : "move.reroll"));
  enable($("puzzle-go"), verdict !== null || isRolling);
}

function draw() {
  const { puzzles, number } = sitting;
  const puzzle = puzzles?.[number];
  const count = puzzles?.length;
  fill($("puzzles-title"), puzzle ? t("puzzles.number", { number: number + 1, count }) : t("puzzles"));
  $("puzzle-card").hidden = $("puzzle-dice").hidden = $("puzzle-go").hidden = !puzzle;
  if (puzzle) return drawPuzzle(puzzle);
  const solved = solvedSoFar().filter(Boolean).length;
  fill($("puzzle-text"), puzzles && t(count ? "puzzles.done" : "puzzles.none", { solved, count }));
}

function change(changes) {
  sitting = { ...sitting, ...changes };
  draw();
}

function answer(move) {
  if (sitting.verdict || isWaiting(dialog)) return;
  const { rules, date, puzzles, number } = sitting;
  const record = (verdict) => {
    const solved = solvedSoFar().toSpliced(number, 1, verdict.solved);
    update({ puzzles: { ruleset: rules.id, date, solved } });
    change({ verdict, held: verdict.best.hold ?? [] });
    $("puzzle-go").focus();
    pause();
  };
  ask(dialog, () => judge(puzzles[number], move), record);
}

function goOn() {
  const { puzzles, number, held, verdict } = sitting;
  if (isPaused() || $("puzzle-go").ariaDisabled === "true") return;
  if (!verdict) return answer({ keep: held.map((die) => puzzles[number].position.dice[die]).sort() });
  change({ number: number + 1, held: [], verdict: null });
  pause();
}

export function openPuzzles(rules, date) {
  sitting = { rules, date, puzzles: null, number: 0, held: [], verdict: null };
  draw();
  dialog.showModal();
  const begin = (puzzles) => change({ puzzles, number: solvedSoFar().length });
  ask(dialog, () => getPuzzles(rules.id, date), begin);
}

$("puzzle-go").onclick = goOn;
$("puzzle-card").onclick = ({ target }) =>
  target.dataset.answer && answer({ category: target.dataset.answer });
$("puzzle-dice").onclick = ({ target }) => {
  const die = target.closest("[aria-disabled=false]");
  if (die) change({ held: toggled(sitting.held, Number(die.dataset.die)) });
};
