// The form for a new game.

import * as api from "../api/requests.js";
import { start } from "../flow/start.js";
import { openDay } from "../game/daily.js";
import { isUnderWay } from "../game/game.js";
import { findRules, hasTable } from "../game/rules.js";
import { FEWEST_PLAYERS, hasNames } from "../game/terms.js";
import { day, spokenLanguage, t } from "../i18n.js";
import { state } from "../state/store.js";
import { $, fill } from "../views/dom.js";
import { ask, isWaiting, report } from "./dialog.js";
import { openOurRules } from "./our-rules.js";
import { labelSkills, readPlayers, showPlayers, skillSlider } from "./players.js";
import { openPuzzles } from "./puzzles.js";
import { openRules } from "./rules.js";
import { rulesetOptions, rulesetSummary } from "./ruleset-list.js";

const dialog = $("setup");
const fields = $("setup-form").elements;

let offer = null; // {rulesets, rules, daily, lack}: what the server has for the form's choices, and what not
let offered = null; // resolves once the offer that was last asked for is on show
let wanted = null; // {ruleset, date}, where a date of null is today

const readSetup = () => ({
  mode: fields.mode.value,
  skill: $("opponent").querySelector("input").valueAsNumber,
  players: readPlayers(),
});

/** The server is asked afresh, since its rule sets may have changed since the page was loaded. */
async function fetchOffer() {
  const { rulesets } = await api.listRulesets(spokenLanguage());
  const found = await findRules(rulesets, wanted.ruleset, spokenLanguage());
  const rules = found ?? rulesets[0];
  const daily = fields.mode.value === "daily" ? await dayOrToday(rules.id, wanted.date) : null;
  const lacksDay = daily && wanted.date && daily.date !== wanted.date;
  return { rulesets, rules, daily, lack: !found ? "error.noRules" : lacksDay ? "error.otherDay" : null };
}

/** A link may name a day that is not open yet, or no day at all. */
async function dayOrToday(ruleset, date) {
  try {
    return await openDay(ruleset, date, state.goes);
  } catch (error) {
    if (!date || !["forbidden", "invalid-request", "not-found"].includes(error.code)) throw error;
    return openDay(ruleset, null, state.goes);
  }
}

function drawMode() {
  const mode = fields.mode.value;
  fill($("mode-about"), t(`mode.${mode}About`));
  $("opponent").hidden = mode !== "computer";
  $("table-players").hidden = !hasNames({ mode });
  $("day").hidden = mode !== "daily" || !offer?.daily;
  const warnings = [
    mode === "daily" && offer?.daily?.replay && t("setup.replay"),
    isUnderWay(state.game) && t("setup.abandon"),
  ];
  fill($("warning"), warnings.filter(Boolean).join(" "));
  fill($("start"), t(mode === "daily" && offer?.daily?.replay ? "setup.startReplay" : "start"));
}

function drawOffer() {
  const { rulesets, rules, daily, lack } = offer;
  const isKnown = [...rulesets, ...state.ownRules].some(({ id }) => id === rules.id);
  fill(fields.ruleset, rulesetOptions(rulesets, isKnown ? state.ownRules : [rules, ...state.ownRules]));
  fields.ruleset.value = wanted.ruleset = rules.id;
  fill($("rules-summary"), rulesetSummary(rulesets, rules));
  fill($("day-date"), daily && day(daily.date));
  $("open-puzzles").hidden = !hasTable(rules);
  labelSkills(rules);
  drawMode();
  if (lack) report(dialog, t(lack));
}

function refresh() {
  offer = null;
  drawMode();
  offered = new Promise((resolve) => {
    ask(dialog, fetchOffer, (found) => {
      offer = found;
      drawOffer();
      resolve();
    });
  });
  return offered;
}

function seat(players) {
  showPlayers(players, FEWEST_PLAYERS[fields.mode.value] ?? 1);
  if (offer) labelSkills(offer.rules);
}

/** `choices` may have a `mode`, a `ruleset` and a `date`, in place of those of the last game. */
export function openSetup(choices = {}) {
  const { mode, ruleset, skill, players, date = null } = { ...state.preferences, ...choices };
  wanted = { ruleset, date };
  fields.mode.value = mode;
  $("opponent").replaceChildren(skillSlider(skill));
  seat(players);
  dialog.showModal();
  dialog.querySelector("input:checked").focus();
  return refresh();
}

function begin({ rules, daily }) {
  const setup = readSetup();
  // Another tab may have begun the challenge while this form stood open.
  const work = async () => {
    const dayNow = daily && (await openDay(rules.id, daily.date, state.goes));
    const isAsOffered = dayNow?.replay === daily?.replay;
    if (isAsOffered) await start(setup, rules, dayNow);
    return isAsOffered;
  };
  ask(dialog, work, (hasStarted) => {
    if (!hasStarted) return refresh();
    dialog.close();
    $("roll").focus();
  });
}

/** For a start that was asked for before the offer came, and so before any warning about it could be read. */
function beginUnlessWarned() {
  if (dialog.open && !isWaiting(dialog) && !offer.lack && !offer.daily?.replay) begin(offer);
}

/** A link to a challenge starts it, unless there is something to be warned of first. */
export async function accept({ ruleset, date }) {
  const { game, preferences } = state;
  if (date && game?.ruleset === ruleset && game.daily?.date === date) return;
  const mode = date ? "daily" : preferences.mode === "daily" ? "solo" : preferences.mode;
  await openSetup({ mode, ruleset, date });
  if (date && !isUnderWay(state.game)) beginUnlessWarned();
}

/** Rules of the players' own are played as the form stands. */
async function playOurs(rules) {
  wanted.ruleset = rules.id;
  await refresh();
  beginUnlessWarned();
}

function addPlayer(skill) {
  seat([...readPlayers(), { name: "", skill }]);
  $("seats").lastChild.querySelector("input").focus();
}

$("new-game").onclick = () => openSetup();
$("add-person").onclick = () => addPlayer(null);
$("add-computer").onclick = () => addPlayer(readSetup().skill);
$("seats").onclick = ({ target }) => {
  if (!target.matches("button")) return;
  seat(readPlayers().toSpliced(Number(target.value), 1));
  $("add-person").focus();
};
$("all-rules").onclick = () => offer && openRules(offer.rules);
$("open-ours").onclick = () => offer && openOurRules(offer.rules, playOurs);
$("open-puzzles").onclick = () => offer?.daily && openPuzzles(offer.rules, offer.daily.date);

dialog.oninput = () => offer && labelSkills(offer.rules);
dialog.onchange = ({ target }) => {
  if (target.name === "ruleset") wanted.ruleset = target.value;
  if (target.name === "mode") seat(readPlayers());
  if (target.name) refresh();
};
$("setup-form").onsubmit = async (event) => {
  event.preventDefault();
  if (!offer) {
    await (isWaiting(dialog) ? offered : refresh());
    beginUnlessWarned();
  } else if (!isWaiting(dialog)) begin(offer);
};
