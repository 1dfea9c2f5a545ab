// What went wrong, in the player's language.

import { Problem, isRefusal } from "../api/requests.js";
import { t } from "../i18n.js";

const REFUSALS = {
  "unknown-ruleset": "error.noRules",
  "strategy-unavailable": "error.noTable",
  forbidden: "error.noDay",
};

export function describeFailure(error) {
  if (!(error instanceof Problem)) return t("error.unreachable");
  if (!isRefusal(error)) return t(error.code === "busy" ? "error.busy" : "error.server");
  return t(REFUSALS[error.code] ?? "error.refused", { code: error.code });
}
