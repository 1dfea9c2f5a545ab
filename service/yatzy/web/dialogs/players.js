// The part of a new game's form that says who plays.

import { MAX_PLAYERS, defaultName, strengthFor } from "../game/terms.js";
import { t } from "../i18n.js";
import { $, html } from "../views/dom.js";
import { describeStrength } from "../views/words.js";

const MAX_NAME_LENGTH = 20;

export function skillSlider(skill) {
  const slider = html("input", { type: "range", min: 0, max: 1, step: 0.1, value: skill });
  return html("label", { class: "skill" }, html("span", {}, t("skill")), slider, html("output"));
}

/** A skill's name depends on the rules, since those without a table have fewer computers. */
export function labelSkills(rules) {
  for (const label of $("setup").querySelectorAll(".skill")) {
    const [, slider, output] = label.children;
    const strength = strengthFor(rules, slider.valueAsNumber);
    const level = strength.strategy ? "" : `${Math.round(strength.skill * 10)} · `;
    slider.ariaValueText = output.value = level + describeStrength(strength);
  }
}

function row(player, seat, canGo) {
  const name = html("input", {
    type: "text",
    value: player.name,
    placeholder: defaultName(player, seat),
    "aria-label": t("players.name", { number: seat + 1 }),
    maxlength: MAX_NAME_LENGTH,
    autocomplete: "off",
  });
  const label = t("players.remove", { number: seat + 1 });
  const remove = html("button", { type: "button", class: "icon", value: seat, "aria-label": label }, "×");
  remove.disabled = !canGo;
  return html("li", {}, name, remove, player.skill !== null && skillSlider(player.skill));
}

export const readPlayers = () =>
  [...$("seats").children].map((item) => ({
    name: item.querySelector("[type=text]").value.replace(/\p{Cc}/gu, " "),
    skill: item.querySelector("[type=range]")?.valueAsNumber ?? null,
  }));

/** Filled up with people to `fewest`. The last person cannot leave. */
export function showPlayers(players, fewest) {
  const seated = [...players];
  while (seated.length < fewest) seated.push({ name: "", skill: null });
  const people = seated.filter(({ skill }) => skill === null).length;
  const canGo = ({ skill }) => seated.length > fewest && (skill !== null || people > 1);
  $("seats").replaceChildren(...seated.map((player, seat) => row(player, seat, canGo(player))));
  $("add-person").disabled = $("add-computer").disabled = seated.length >= MAX_PLAYERS;
}
