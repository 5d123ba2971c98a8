// Trees. A node is { label, children } or, at the bottom, { label, text }, and may have `classes`.
// A leaf that is `folded` is drawn as a triangle. A bar is { label, first, last } over leaves.

import { html, svg } from "./dom.js";
import { roleClass } from "./frames.js";

const LEVEL = 36;
const GAP = 14;
export const WORD_FONT = '16px Charter, "Iowan Old Style", Georgia, serif';
export const LABEL_FONT = "600 12px system-ui, sans-serif";
const MOST_SHRUNK = 0.8;
const ruler = document.createElement("canvas").getContext("2d");

export function measure(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

export function drawTree(root, bars, description) {
  let width = 0;
  let floor = 0; // where the words stand
  (function place(node, y) {
    node.y = y;
    floor = Math.max(floor, y + LEVEL + 6);
    node.children?.forEach((child) => place(child, y + LEVEL));
    if (node.children) {
      node.x = (node.children[0].x + node.children.at(-1).x) / 2;
      return;
    }
    const labels = [node, ...bars.filter((bar) => bar.first === node && bar.last === node)];
    const widths = labels.map(({ label }) => measure(label, LABEL_FONT) + 8);
    node.width = Math.max(measure(node.text, WORD_FONT), ...widths);
    node.x = width + (GAP + node.width) / 2;
    width += node.width + GAP;
  })(root, 12);

  const edges = [];
  const nodes = [];
  (function draw(node) {
    for (const child of node.children ?? []) {
      const shared = (child.classes ?? []).filter((name) => node.classes?.includes(name));
      const ends = { x1: node.x, y1: node.y + 9, x2: child.x, y2: child.y - 9 };
      edges.push(
        svg(
          "line.edge",
          ends,
          shared.map((name) => ({ class: name })),
        ),
      );
      draw(child);
    }
    nodes.push(drawNode(node, floor));
  })(root);

  const height = floor + (bars.length ? 36 : 10);
  const style = { minWidth: `${width * MOST_SHRUNK}px`, maxWidth: `${width}px` };
  const picture = svg("svg.tree", { viewBox: `0 0 ${width} ${height}`, style }, edges, nodes);
  picture.append(...bars.map((bar) => drawBar(bar, floor + 11)));
  return html("div.scrolls", { tabindex: 0, role: "img", "aria-label": description }, picture);
}

function drawNode({ label, text, title, folded, classes = [], x, y, width }, floor) {
  const half = measure(label, LABEL_FONT) / 2 + 5;
  const corners = `${x},${y + 9} ${x - width / 2},${floor - 15} ${x + width / 2},${floor - 15}`;
  return svg(
    "g.unit",
    classes.map((name) => ({ class: name })),
    title && svg("title", title),
    svg("rect", { x: x - half, y: y - 9, width: 2 * half, height: 18, rx: 9 }),
    svg("text", { x, y: y + 4, style: { font: LABEL_FONT } }, label),
    folded && svg("polygon.edge", { points: corners }),
    text && !folded && svg("line.edge.stem", { x1: x, y1: y + 9, x2: x, y2: floor - 15 }),
    text && svg("text.word", { x, y: floor, style: { font: WORD_FONT } }, text),
  );
}

export function drawBar({ label, first, last, dashed }, y) {
  const [x1, x2] = [first.x - first.width / 2, last.x + last.width / 2];
  return svg(
    "g.bar",
    { class: roleClass(label) },
    svg("line", { x1, x2, y1: y, y2: y, "stroke-dasharray": dashed && "6 4" }),
    svg("text", { x: (x1 + x2) / 2, y: y + 17, style: { font: LABEL_FONT } }, label),
  );
}
