// A dependency tree, as arcs over its words. Each phrase stands where its head does, so its arc
// leads from its parent's place to its own.

import { html, svg } from "./dom.js";
import { drawBar, LABEL_FONT, measure, WORD_FONT } from "./tree.js";

const LEVEL = 26;
const GAP = 16;
const MOST_SHRUNK = 0.8;

/** `classesOf` says how a unit is lit, and a role is { label, start }. */
export function dependencyTree(units, tokens, classesOf, roles) {
  const holders = new Set(units.map(({ parent }) => units[parent]));
  const phrases = units.filter((unit) => holders.has(unit) && unit.parent !== null);
  const words = units.filter((unit) => !holders.has(unit) && !unit.near_miss);
  words.sort((one, other) => one.start - other.start);

  let width = 0;
  const columns = words.map(({ label, start }) => {
    const labels = [...phrases, ...roles].filter((each) => each.start === start);
    const widths = [{ label }, ...labels].map((each) => measure(each.label, LABEL_FONT) + 10);
    const own = Math.max(measure(tokens[start], WORD_FONT), ...widths);
    width += own + GAP;
    return { x: width - (own + GAP) / 2, width: own };
  });

  const arcs = stacked(phrases, units);
  const floor = LEVEL * Math.max(...arcs.map(({ level }) => level)) + 14;
  const height = floor + (roles.length ? 78 : 52);
  const style = { minWidth: `${width * MOST_SHRUNK}px`, maxWidth: `${width}px` };
  const bar = ({ label, start }) => ({ label, first: columns[start], last: columns[start] });
  const picture = svg(
    "svg.tree.dependencies",
    { viewBox: `0 0 ${width} ${height}`, style },
    arcs.map((arc) => drawArc(arc, columns, floor, classesOf(arc.unit))),
    arcs.map(({ unit, from, to, level }) =>
      drawLabel(unit, (columns[from].x + columns[to].x) / 2, floor - level * LEVEL, classesOf),
    ),
    words.map((unit) => {
      const { x } = columns[unit.start];
      const font = { font: WORD_FONT };
      return [
        svg("text.word", { x, y: floor + 18, style: font }, tokens[unit.start]),
        drawLabel(unit, x, floor + 36, classesOf),
      ];
    }),
    roles.map((role) => drawBar(bar(role), floor + 54)),
  );
  const described = { tabindex: 0, role: "img", "aria-label": "The sentence’s dependency tree" };
  return html("div.scrolls", described, picture);
}

/** Each arc lies above the shorter ones that it overlaps. A root's only goes down. */
function stacked(phrases, units) {
  const arcs = phrases.map((unit) => {
    const from = units[unit.parent].parent === null ? unit.start : units[unit.parent].start;
    const [left, right] = [Math.min(from, unit.start), Math.max(from, unit.start)];
    return { unit, from, to: unit.start, left, right, level: 0 };
  });
  const length = ({ left, right }) => right - left || arcs.length;
  for (const arc of arcs.sort((one, other) => length(one) - length(other))) {
    const reach = arc.left === arc.right ? 1 : 0;
    const below = arcs.filter((o) => o.left < arc.right + reach && arc.left - reach < o.right);
    arc.level = 1 + Math.max(0, ...below.map(({ level }) => level));
  }
  return arcs;
}

function drawArc({ from, to, level }, columns, floor, classes) {
  const [side, top] = [Math.sign(to - from), floor - level * LEVEL];
  const [start, end] = [columns[from].x + 5 * side, columns[to].x];
  const over = side ? `M${start},${floor} L${start + 4 * side},${top} H` : `M${end},${top} H`;
  const d = `${over}${end - 4 * side} L${end},${floor} m-3,-6 l3,6 l3,-6`;
  return svg("path.edge", { d }, named(classes));
}

function drawLabel(unit, x, y, classesOf) {
  const half = measure(unit.label, LABEL_FONT) / 2 + 5;
  return svg(
    "g.unit",
    named(classesOf(unit)),
    svg("title", Object.entries(unit.features).flatMap((pair) => `${pair.join(": ")}\n`)),
    svg("rect", { x: x - half, y: y - 9, width: 2 * half, height: 18, rx: 9 }),
    svg("text", { x, y: y + 4, style: { font: LABEL_FONT } }, unit.label),
  );
}

const named = (classes) => classes.map((name) => ({ class: name }));
