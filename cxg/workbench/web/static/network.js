// Network: a category between its neighbours, with links as thick as they are heavy.

import { get } from "./api.js";
import { html, svg } from "./dom.js";
import { MOST, longTable } from "./tables.js";
import * as ui from "./widgets.js";

const LIMIT = 12;
const ROW = 24; // pixels
const TITLES = {
  sense: "Senses",
  lexical: "Words",
  written: "Named constructions",
  constellation: "Constellations",
  argument_structure: "Argument structures",
  modifier: "Modifiers",
};

export const form = (params) =>
  ui.queryForm(
    "network",
    (fields) => fields,
    ui.field("A word, a roleset or an argument structure", "category", params, {
      placeholder: "give, give.01, ditransitive, or arg0(np) v arg2(np) arg1(np)",
      "data-key": "/",
    }),
    ui.button("Show"),
  );

export const sight = () => "main section";

export async function results(params, grammar) {
  if (!params.category?.trim()) return invitation(grammar);
  const limit = Math.min(Math.max(parseInt(params.limit) || LIMIT, 1), MOST);
  const found = await get("network", { category: params.category, limit, listed: MOST });
  const { category, construction, neighbours, similar } = found;
  const groups = Object.keys({ ...TITLES, ...neighbours }).filter((kind) => neighbours[kind]);
  const others = ui.seeAlso("network", "category", found.see_also);
  if (!groups.length) return [ui.note("Nothing in the network is linked to that."), others];
  const cut = groups.some((kind) => neighbours[kind].total > limit);
  const longer = { category, limit: Math.min(limit * 3, MOST) };
  return [
    others,
    found.caveat && ui.warning(found.caveat),
    ui.section(
      "Neighbourhood",
      graph(found, groups),
      legend(),
      cut && limit === MOST && cap(construction),
      html(
        "p.onward",
        construction && ui.link("constructicon", { name: category }, "See its construction →"),
        cut && limit < MOST && ui.link("network", longer, { id: "more", "data-reveal": "" }, "Show more links"),
      ),
    ),
    similar.length > 0 && similarWords(similar, found.similar_total),
  ];
}

const cap = (construction) =>
  ui.note(
    `The page draws at most ${ui.number(MOST)} links of each kind. `,
    html("code", `cxg inspect ${construction ? "--links" : "--words"} … --limit 0`),
    " lists them all.",
  );

function legend() {
  const line = (weight) => svg("svg", { viewBox: "0 0 30 10" }, stroke("M0 5H30", weight, 2));
  return html(
    "p.legend",
    html(
      "span",
      "A link’s number is its weight: how often the two met in the training corpora. ",
      "Constellations and named constructions are counted only in those that have words.",
    ),
    html("span", line(1), "thicker is heavier"),
    html("span", line(0), "weight 0: allowed, as by the frame files, but never seen"),
  );
}

const stroke = (d, weight, heaviest) =>
  svg("path", {
    d,
    "stroke-width": 1 + 8 * Math.sqrt(Math.max(weight, 0) / heaviest),
    "stroke-dasharray": weight === 0 && "3 4",
  });

async function invitation({ constructions }) {
  const questions = {
    lexical: "Which words behave most like this one?",
    sense: "Which structures does this roleset take?",
    [constructions.constellation ? "constellation" : "argument_structure"]:
      "Which words share this argument structure?",
  };
  async function starts([kind, question]) {
    const commonest = await get("constructions", { kind, limit: 8 });
    const items = commonest.constructions.map(({ name }) => html("li", categoryLink(name)));
    return ui.section(question, html("ul", items));
  }
  return html("div.starts", await Promise.all(Object.entries(questions).map(starts)));
}

const categoryLink = (category) =>
  ui.link("network", { category }, { title: category, "data-reveal": "body" }, ui.name(category));

function graph({ category, construction, neighbours }, groups) {
  const heaviest = Math.max(1, ...groups.map((kind) => neighbours[kind].links[0]?.weight ?? 0));
  const cut = Math.ceil(groups.length / 2 - (groups.length === 3));
  const [left, right] = [groups.slice(0, cut), groups.slice(cut)].map((kinds) =>
    kinds.flatMap((kind) => {
      const { total, links } = neighbours[kind];
      const shown = links.length < total ? `${links.length} of ` : "";
      return [{ heading: `${TITLES[kind] ?? "Others"} (${shown}${ui.number(total)})` }, ...links];
    }),
  );
  return html(
    "div.graph",
    html("div.neighbours.left", left.map(row)),
    curves(left, heaviest, "left"),
    html(
      "div.centre",
      ui.name(category),
      html("div.quiet", construction && what(construction)),
    ),
    curves(right, heaviest, "right"),
    html("div.neighbours.right", right.map(row)),
  );
}

/** A word says that it is one, since the word "v" is spelled as the structure v(v) is. */
const what = ({ name, kind, description }) =>
  kind === "lexical" && !name.startsWith("*")
    ? `the word “${name.replace(/\(\w+\)$/, "").replaceAll("_", " ")}”`
    : description || ui.kindName(kind);

function row({ heading, category, weight }) {
  const parts = heading
    ? html("b", heading)
    : [categoryLink(category), html("span.number", ui.number(weight))];
  return html("div", { style: { height: `${ROW}px` } }, parts);
}

function curves(rows, heaviest, side) {
  const height = Math.max(rows.length * ROW, 1);
  const [centre, end] = side === "left" ? [100, 0] : [0, 100];
  function curve({ heading, weight }, place) {
    const y = (place + 0.5) * ROW;
    const d = `M${centre} ${height / 2}C50 ${height / 2} 50 ${y} ${end} ${y}`;
    return !heading && stroke(d, weight, heaviest);
  }
  const frame = { viewBox: `0 0 100 ${height}`, preserveAspectRatio: "none", height };
  return svg("svg", frame, { "aria-hidden": true }, rows.map(curve));
}

function similarWords(similar, total) {
  const row = ({ category, similarity, shared }) => [
    categoryLink(category),
    [html("meter", { value: similarity, "aria-hidden": true }), ` ${similarity.toFixed(2)}`],
    shared.map((structure) => [categoryLink(structure), " "]),
  ];
  return ui.section(
    "Words that behave most like it",
    { class: "similar" },
    longTable(["word", "similarity", "structures that they share most"], similar, row, total),
  );
}
