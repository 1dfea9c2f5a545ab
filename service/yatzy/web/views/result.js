// How the game ended: the verdict, and for a challenge its par and a line to share.

import { signed, strategyName, t } from "../i18n.js";
import { isReplay, recordOf } from "../records.js";
import { $, fill, html } from "./dom.js";
import { par } from "./scoreboard.js";

function verdicts({ game, rules, records }) {
  const { total } = game.review;
  const { games, best } = recordOf(records, game.ruleset);
  const against = (kind, other) =>
    t(`result.${kind}${["Behind", "Level", "Ahead"][Math.sign(total - other) + 1]}`, {
      points: Math.abs(total - other),
    });
  const record = () => {
    if (isReplay(records, game)) return t("result.replay");
    if (!games) return t("result.first");
    return (game.mode === "solo" || total > best) && against("record", best);
  };
  return [
    game.computer && against("computer", game.computer.totals.total),
    game.daily && par(game, rules) !== undefined && against("par", par(game, rules)),
    record(),
  ].filter(Boolean);
}

function shareLine({ game, rules, records }) {
  const { total, luck } = game.review;
  const parts = [
    `${rules.name} ${game.daily.date}: ${t("points", { count: total })}`,
    par(game, rules) !== undefined && `${t("par")} ${par(game, rules)}`,
    luck !== null && `${t("review.luck")} ${signed(luck, { maximumFractionDigits: 0 })}`,
    game.hints && t("share.hints", { count: game.hints }),
    isReplay(records, game) && t("share.replay"),
    new URL(".", location).href,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** Browsers keep the clipboard from plain HTTP, so the line is also selected for copying by hand. */
export async function copyShareLine() {
  getSelection().selectAllChildren($("share-line"));
  const copied = await navigator.clipboard?.writeText($("share-line").textContent).then(
    () => true,
    () => false,
  );
  fill($("share-status"), t(copied ? "share.copied" : "share.selected"));
}

function challenge(state) {
  const { game, rules } = state;
  const pars = rules.strategies
    .filter((id) => id in game.daily.par)
    .map((id) => `${strategyName(id)} ${game.daily.par[id]}`);
  return [
    pars.length > 0 && html("p", { id: "pars", class: "note" }, t("result.pars", { pars: pars.join(" · ") })),
    html(
      "div",
      { class: "share" },
      html("p", { id: "share-line" }, shareLine(state)),
      html("button", { id: "share", class: "plain" }, t("share.copy")),
    ),
    html("p", { id: "share-status", class: "note", role: "status" }),
  ];
}

export function result(state) {
  const { daily, review } = state.game;
  return [
    html(
      "header",
      {},
      html("h2", { id: "result", tabindex: -1 }, t("points", { count: review.total })),
      review.verified && html("span", { id: "verified" }, `✓ ${t("result.verified")}`),
    ),
    html("p", { id: "verdict" }, verdicts(state).join(" ")),
    daily && challenge(state),
  ];
}
