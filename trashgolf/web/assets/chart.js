import { fill, html } from "./dom.js";

const COLOURS = ["#2f7de1", "#e8710a", "#1fa463", "#d6409f", "#8e6bdf", "#b08d00"];

/** `history` has the totals at the start, and after each round. */
export function drawChart(chart, legend, names, history) {
  const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS(chart.namespaceURI, tag), attributes, children);
  const low = Math.min(...history.flat());
  const high = Math.max(...history.flat(), low + 1);
  const rounds = Math.max(history.length - 1, 1);
  const x = (round) => 44 + (304 * round) / rounds;
  const y = (total) => 156 - (146 * (total - low)) / (high - low);
  for (const total of new Set([low, Math.round((low + high) / 2), high])) {
    chart.append(
      svg("line", { class: "axis", x1: x(0), x2: x(rounds), y1: y(total), y2: y(total) }),
      svg("text", { x: x(0) - 5, y: y(total) + 3, "text-anchor": "end" }, total),
    );
  }
  for (let round = 0; round <= rounds; round += Math.ceil(rounds / 10)) {
    chart.append(svg("text", { x: x(round), y: 174, "text-anchor": "middle" }, round || "start"));
  }
  names.forEach((name, seat) => {
    const lineStyle = {
      fill: "none", stroke: COLOURS[seat % COLOURS.length], "stroke-width": 2,
      "stroke-dasharray": ["none", "6 3", "2 3", "8 3 2 3"][seat % 4],
    };
    const points = history.map((totals, round) => `${x(round)},${y(totals[seat])}`).join(" ");
    chart.append(svg("polyline", { ...lineStyle, points }));
    const key = svg("svg", { "aria-hidden": "true" }, svg("line", { ...lineStyle, x2: 26, y1: 5, y2: 5 }));
    legend.append(html("li", {}, key, html("bdi", {}, name)));
  });
  const finalTotals = names.map((name, seat) => `${name} ${history.at(-1)[seat]}`).join(", ");
  chart.setAttribute("aria-label", `After each round, ending at ${finalTotals}`);
}
