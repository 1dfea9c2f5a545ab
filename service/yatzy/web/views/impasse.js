// In place of a game that cannot go on: what has changed on the server, and the ways on.

import { openSetup } from "../dialogs/setup.js";
import { goOnWithStandIns } from "../flow/start.js";
import { t } from "../i18n.js";
import { $, fill } from "./dom.js";

$("go-on").onclick = goOnWithStandIns;
$("start-over").onclick = () => openSetup();

export function drawImpasse({ impasse, rules }) {
  const appears = impasse && $("impasse").hidden;
  $("impasse").hidden = !impasse;
  // No computer can declare without a table.
  const canGoOn = impasse === "table" && !rules.declared_by;
  $("go-on").hidden = !canGoOn;
  const why = impasse && [t(`impasse.${impasse}`, { name: rules?.name }), canGoOn && t("impasse.standIn")];
  fill($("impasse-text"), why && [...why, t("impasse.kept")].filter(Boolean).join(" "));
  if (appears) $("impasse-title").focus();
}
