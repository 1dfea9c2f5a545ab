// A small line chart of running sums over the turns.

import { t } from "../i18n.js";
import { html, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [340, 130, 34, 8, 8, 20];

function runningSums(values) {
  let sum = 0;
  return [0, ...values.map((value) => (sum += value))];
}

/** Round values that span `low` to `high` in a few steps. */
function ticks(low, high) {
  const rough = Math.max(high - low, 4) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((n) => n * power).find((n) => n >= rough);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, i) => (first + i) * step);
}

/** `series` is a list of `{kind, label, values}`, with a value for each turn. */
export function chart(series, description) {
  const sums = series.map(({ values }) => runningSums(values));
  const turns = series[0].values.length;
  const levels = ticks(Math.min(...sums.flat()), Math.max(...sums.flat()));
  const x = (turn) => LEFT + (turn / turns) * (WIDTH - LEFT - RIGHT);
  const y = (value) =>
    TOP + ((levels.at(-1) - value) / (levels.at(-1) - levels[0])) * (HEIGHT - TOP - BOTTOM);
  const grid = levels.map((level) => [
    svg("line", { class: level ? "grid" : "axis", x1: x(0), x2: x(turns), y1: y(level), y2: y(level) }),
    svg("text", { x: LEFT - 6, y: y(level) + 3.5, "text-anchor": "end" }, String(level).replace("-", "−")),
  ]);
  const numbers = series[0].values
    .map((_, i) => i + 1)
    .filter((turn) => turns < 10 || turn === 1 || turn % 5 === 0)
    .map((turn) => svg("text", { x: x(turn), y: HEIGHT - 4, "text-anchor": "middle" }, turn));
  const lines = series.map(({ kind }, i) =>
    svg("polyline", { class: kind, points: sums[i].map((sum, turn) => `${x(turn)},${y(sum)}`).join(" ") }),
  );
  const legend = series.map(({ kind, label }) => html("span", { class: kind }, label));
  return html(
    "figure",
    { id: "chart" },
    html("figcaption", {}, t("review.byTurn"), legend),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
      grid,
      numbers,
      lines,
    ),
  );
}
