// What the dialogs share: closing, and asking the service while one is open.

import { isFailure } from "../api/requests.js";
import { ignoreSecondTap } from "../flow/pace.js";
import { t } from "../i18n.js";
import { fill, html } from "../views/dom.js";
import { describeFailure } from "../views/failure.js";

for (const button of document.querySelectorAll("dialog .close")) {
  button.onclick = () => {
    button.closest("dialog").close();
    ignoreSecondTap();
  };
}

const latest = new WeakMap();

export const report = (dialog, words) => fill(dialog.querySelector(".status"), words);

/**
 * Wait for `work`, and hand its result to `use`, unless the dialog has asked something else meanwhile.
 * The page's banners are out of reach behind a dialog, so it has a status line of its own.
 */
export async function ask(dialog, work, use, describe = describeFailure) {
  latest.set(dialog, work);
  const isLatest = () => latest.get(dialog) === work;
  dialog.ariaBusy = "true";
  report(dialog, html("span", { class: "waiting" }, t("waiting")));
  try {
    const result = await work();
    if (!isLatest()) return;
    report(dialog, null);
    dialog.ariaBusy = "false";
    use(result);
  } catch (error) {
    if (!isFailure(error)) throw error;
    if (!isLatest()) return;
    report(dialog, [describe(error), " ", html("button", { type: "button", class: "link" }, t("retry"))]);
    dialog.querySelector(".status button").onclick = () => ask(dialog, work, use, describe);
    dialog.ariaBusy = "false";
  }
}

/** Stop waiting for an answer that is no longer wanted, and say why. */
export function withdraw(dialog, words) {
  latest.delete(dialog);
  dialog.ariaBusy = "false";
  report(dialog, words);
}

export const isWaiting = (dialog) => dialog.ariaBusy === "true";
