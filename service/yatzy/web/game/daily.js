// A day's challenge. A *go* is an attempt at one, and it begins with its first roll.

import * as api from "../api/requests.js";

/** By the device's clock, so that it does not matter whether the server knows the device's time zone. */
function localDate() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

async function fetchToday(ruleset) {
  try {
    return await api.getDaily(localDate(), ruleset);
  } catch (error) {
    if (error.code !== "forbidden") throw error;
    return api.getDaily("today", ruleset); // the device's day has not begun on the server
  }
}

/** `goes` lists by rule set the dates on which a go has begun. */
const datesIn = (goes, ruleset) => (Object.hasOwn(goes, ruleset) ? goes[ruleset] : []);

export const withGo = (goes, ruleset, date) => ({
  ...goes,
  [ruleset]: [...new Set([...datesIn(goes, ruleset), date])],
});

/** The challenge of `date`, or of today if that is null. `pars` has each strategy's total with its dice. */
export async function openDay(ruleset, date, goes) {
  const day = await (date ? api.getDaily(date, ruleset) : fetchToday(ruleset));
  return { date: day.date, pars: day.par, replay: datesIn(goes, ruleset).includes(day.date), standing: null };
}

/** The strongest computer that has a total for the day, and that total. */
export function parOf({ pars }) {
  const strategy = ["optimal", "classic"].find((id) => id in pars);
  return strategy ? { strategy, total: pars[strategy] } : null;
}

/** A finished challenge with its standing. If the service refuses to verify it, the result stands unverified. */
export async function withStanding(game) {
  const { ruleset, daily, view } = game;
  let standing;
  try {
    const answer = await api.verifyDaily(daily.date, { ruleset, turns: view.players[0].turns });
    standing = { verified: true, percentile: answer.percentile, bestPossible: answer.best_possible };
  } catch (error) {
    if (!api.isRefusal(error)) throw error;
    standing = { verified: false, diceChanged: error.code === "dice-mismatch" };
  }
  return { ...game, daily: { ...daily, standing } };
}
