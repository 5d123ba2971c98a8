// A sentence's tree, with the units lit that an analysis matched, and its current step brightest.

import { dependencyTree } from "./dependency-tree.js";
import { html } from "./dom.js";
import { drawTree } from "./tree.js";

const FOLDED_WORDS = 4;

export function sentenceTree({ units, record: { tokens }, word, trees }, steps, step, fold) {
  const matchedBy = (some) => new Set(some.flatMap((s) => s.matched.map((m) => units[m.unit])));
  const [matched, lit] = [matchedBy(steps), matchedBy(step ? [step] : [])];
  if (trees === "dependency") {
    const classesOf = (unit) =>
      [matched.has(unit) && "matched", lit.has(unit) && "lit"].filter(Boolean);
    const given = steps.flatMap((each) => each.matched.filter(({ role }) => role));
    const roles = given.map(({ unit, role }) => ({ label: role, start: units[unit].start }));
    if (steps.length) roles.push({ label: "V", start: word });
    return dependencyTree(units, tokens, classesOf, roles);
  }
  const evoker = { start: word, end: word + 1 };
  const wanted = [evoker, ...matched];
  const children = Map.groupBy(
    units.filter((unit) => !unit.near_miss),
    (u) => units[u.parent],
  );
  const leaves = [];

  function node(unit) {
    const { label, start, end } = unit;
    const inside = (place) => start < place && place < end;
    const open =
      children.has(unit) &&
      (!fold ||
        !unit.features.parent ||
        children.get(unit).some((child) => matched.has(child)) ||
        wanted.some((other) => inside(other.start) || inside(other.end)) ||
        (start <= word && word < end));
    const focal = start === word && !children.has(unit);
    const classes = [matched.has(unit) && "matched", lit.has(unit) && "lit", focal && "focal"];
    const drawn = { label, title: unit.name, classes: classes.filter(Boolean) };
    if (open) return { ...drawn, children: children.get(unit).map(node) };
    const words = tokens.slice(start, end);
    const short = words.length > FOLDED_WORDS ? [...words.slice(0, 2), "…", words.at(-1)] : words;
    const folded = children.has(unit);
    leaves.push({ ...drawn, start, end, folded, text: short.join(" "), title: words.join(" ") });
    return leaves.at(-1);
  }

  const [top] = units;
  const root = node(children.get(top).length > 1 || matched.has(top) ? top : units[1]);
  const bars = steps
    .flatMap((each) => each.matched.filter(({ role }) => role))
    .map(({ unit, role }) => bar(role, units[unit]));
  function bar(label, { start, end, near_miss: dashed }) {
    const first = leaves.find((leaf) => leaf.end > start);
    return { label, dashed, first, last: leaves.findLast((leaf) => leaf.start < end) };
  }
  if (steps.length) bars.push(bar("V", evoker));
  return [
    drawTree(root, bars, "The sentence’s tree"),
    bars.some(({ dashed }) => dashed) &&
      html("p.quiet", "A dashed role fills a near miss: a phrase that the parser almost chose."),
  ];
}
