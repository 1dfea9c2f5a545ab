// Running one piece of work at a time, saying when it takes long, and keeping what failed for another try.

import * as api from "../api/requests.js";
import { state, update } from "../state/store.js";
import { refreshChances } from "./chances.js";
import { nextStep } from "./steps.js";

const SLOW_MS = 500;

/** Run `work` with the state's `flag` raised. A failure is shown, with `retry` for its button. */
export async function waitFor(flag, work, retry) {
  update({ [flag]: true, failure: null });
  const timer = setTimeout(() => update({ slow: true }), SLOW_MS);
  try {
    await work();
  } catch (error) {
    if (!api.isFailure(error)) throw error;
    if (api.isRefusal(error)) await lookForChanges(error);
    if (!state.impasse) update({ failure: { error, retry } });
  } finally {
    clearTimeout(timer);
    update({ [flag]: false, slow: false });
  }
}

/** The page only asks what the rules allow, so a refusal means that the server has changed. */
async function lookForChanges({ code }) {
  update({ described: null });
  await nextStep()().catch(() => {}); // the refusal is the failure to show
  if (code === "invalid-match") update({ impasse: "lost" });
}

/** Run `action`, and then all that follows from it. */
export async function run(action) {
  if (state.busy) return;
  const work = async () => {
    await action?.();
    action = null;
    for (let step; (step = nextStep());) await step();
  };
  await waitFor("busy", work, () => run(action));
  refreshChances();
}

export const resume = () => run();
