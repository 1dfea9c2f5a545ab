// Reaching a category with the arrow keys.

import { $ } from "./dom.js";

const choicesIn = (element) => [...element.querySelectorAll(".choice")];

const hinted = () => $("card").querySelector(".hinted .choice");

export const focusHinted = () => hinted()?.focus();

const best = (choices, score) => choices.toSorted((a, b) => score(b) - score(a))[0];

/** The first arrow goes to the hinted category, or else to the best paid. False if none is on offer. */
export function moveFocus(arrow) {
  const [choices, current] = [choicesIn($("card")), document.activeElement];
  if (!choices.length) return false;
  if (!choices.includes(current)) {
    (hinted() ?? best(choices, (choice) => Number(choice.dataset.points))).focus();
  } else if (arrow === "ArrowUp" || arrow === "ArrowDown") {
    choices.at((choices.indexOf(current) + (arrow === "ArrowUp" ? -1 : 1)) % choices.length).focus();
  } else {
    const row = (choice) => choice.closest("tr").rowIndex;
    const across = choices.filter((choice) => choice.closest("table") !== current.closest("table"));
    best(across, (choice) => -Math.abs(row(choice) - row(current)))?.focus();
  }
  return true;
}
