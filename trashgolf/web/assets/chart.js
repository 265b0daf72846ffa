// Draws a line chart with a line for each player.
import { fillElement, html } from "./dom.js";

const COLOURS = ["#2f7de1", "#e8710a", "#1fa463", "#d6409f", "#8e6bdf", "#b08d00"];

/**
 * `lines` has each player's [round, value] pairs. The y axis covers at least `low` to `high`.
 * @param {[number, number][][]} lines
 */
export function drawChart(chart, legend, names, lines, { low = Infinity, high = -Infinity, unit = "" } = {}) {
  const svg = (tag, attributes, ...children) =>
    fillElement(document.createElementNS(chart.namespaceURI, tag), attributes, children);
  const values = lines.flat().map(([, value]) => value);
  low = values.reduce((one, other) => Math.min(one, other), low);
  high = values.reduce((one, other) => Math.max(one, other), Math.max(high, low + 1));
  const roundCount = Math.max(...lines.map((line) => Math.ceil(line.at(-1)[0])), 1);
  // These convert to the SVG's coordinates, and leave margins for the labels.
  const x = (round) => 44 + (304 * round) / roundCount;
  const y = (value) => 156 - (146 * (value - low)) / (high - low);
  for (const value of new Set([low, Math.round((low + high) / 2), high])) {
    chart.append(
      svg("line", { class: "axis", x1: x(0), x2: x(roundCount), y1: y(value), y2: y(value) }),
      svg("text", { x: x(0) - 5, y: y(value) + 3, "text-anchor": "end" }, value + unit),
    );
  }
  for (let round = 0; round <= roundCount; round += Math.ceil(roundCount / 10)) {
    chart.append(svg("text", { x: x(round), y: 174, "text-anchor": "middle" }, round || "start"));
  }
  names.forEach((name, seat) => {
    const lineStyle = {
      fill: "none", stroke: COLOURS[seat % COLOURS.length], "stroke-width": 2,
      "stroke-dasharray": ["none", "6 3", "2 3", "8 3 2 3"][seat % 4],
    };
    const points = lines[seat].map(([round, value]) => `${x(round)},${y(value)}`).join(" ");
    chart.append(svg("polyline", { ...lineStyle, points }));
    const swatch = svg("svg", { "aria-hidden": "true" }, svg("line", { ...lineStyle, x2: 26, y1: 5, y2: 5 }));
    legend.append(html("li", {}, swatch, html("bdi", {}, name)));
  });
  const lastValuesText = names.map((name, seat) => `${name} ${Math.round(lines[seat].at(-1)[1])}${unit}`).join(", ");
  chart.setAttribute("aria-label", `Round by round, ending at ${lastValuesText}`);
}
