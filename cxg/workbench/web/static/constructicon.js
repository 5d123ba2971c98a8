// Constructicon: the inventory, and one construction with its examples and links.

import { get } from "./api.js";
import { html } from "./dom.js";
import { buildsOn, gallery, marked, usage } from "./gallery.js";
import { learnMeanings } from "./meanings.js";
import { drawConstruction } from "./structures.js";
import { MOST, longTable, paged, pager, table } from "./tables.js";
import { drawTree } from "./tree.js";
import * as ui from "./widgets.js";

const PAGE = 25;

export function form(params, { constructions }) {
  const kinds = Object.entries(constructions).map(([kind, n]) => [
    kind,
    `${ui.kindName(kind)} (${ui.number(n)})`,
  ]);
  const hint = { placeholder: "double object, give, or arg2(pp) vp-passive", "data-key": "/" };
  return ui.queryForm(
    "constructicon",
    (fields) => fields,
    ui.field("Words of a name or a description", "query", params, hint),
    ui.choice("Kind", "kind", params, [["", "any"], ...kinds]),
    ui.button("Find"),
  );
}

export async function results(params, grammar) {
  const { query, kind } = params;
  const named = !query && !kind && !params.page && (await gallery());
  if (named && !params.name) {
    return [named, html("p", ui.link("constructicon", { page: 1 }, "All constructions →"))];
  }
  if (named) {
    const back = ui.link("constructicon", {}, "← The named constructions");
    return [html("p.back", back), await details(params.name, grammar).catch(ui.failure)];
  }
  const ask = (page) => get("constructions", { query, kind, ...page });
  const found = await paged(params, PAGE, ask, ({ total }) => total);
  const chosen = params.name ?? found.constructions[0]?.name;
  if (!chosen) return ui.note("No construction matches.");
  const row = ({ name, frequency, description }) => [
    [
      ui.link(
        "constructicon",
        { ...params, name },
        { "aria-current": name === chosen, "data-reveal": "body" },
        ui.name(name),
      ),
      description && html("span.quiet", ` ${description}`),
    ],
    ui.number(frequency),
  ];
  return html(
    "div.columns",
    ui.section(
      ui.count(found.total, "construction"),
      { class: "inventory" },
      ui.seeAlso("constructicon", "query", found.see_also),
      table(["name", "#frequency"], found.constructions.map(row)),
      pager("constructicon", params, found),
    ),
    html("div", await details(chosen, grammar).catch(ui.failure)),
  );
}

async function details(name, { corpora }) {
  const construction = await get("construction", { name });
  await learnMeanings(construction.frames.map(({ frame }) => frame));
  const { kind, category, description, weight, slot, units, text, pattern } = construction;
  const facts = [
    description && kind !== "written" && `“${description}”`,
    slot && "A slot: it combines freely with others.",
    weight !== 0 && `Its weight adds ${ui.score(weight)} to its score.`,
  ];
  return [
    ui.section(
      "Construction",
      drawConstruction(construction),
      ui.note(facts.filter(Boolean).join(" ")),
      buildsOn(construction.builds_on),
      units.length > 1 && formTree(units),
      corpora.length > 0 &&
        html(
          "p.onward",
          pattern && ui.link("search", { pattern }, "Find it in a corpus →"),
          (pattern || kind !== "written") &&
            ui.link("errors", { construction: construction.name }, "See its mistakes →"),
        ),
      html("div.caption", "in the text format"),
      html("pre", text),
    ),
    ui.section("Examples", examples(construction)),
    usage(construction, corpora.length > 0) || ui.section("Links", await links(category)),
  ];
}

function formTree(units) {
  const bars = [];
  function node(place) {
    const { class: label, words, role } = units[place];
    const children = units.flatMap(({ parent }, child) => (parent === place ? [node(child)] : []));
    const text = Object.values(words).join(" ") || "…";
    const drawn = { label, classes: ["matched"], ...(children.length ? { children } : { text }) };
    const edge = (below, side) => (below.children ? edge(below.children.at(side), side) : below);
    if (role) bars.push({ label: role, first: edge(drawn, 0), last: edge(drawn, -1) });
    return drawn;
  }
  return drawTree(node(0), bars, "The piece of tree that it matches");
}

function examples({ examples: ids, sentences, frames }) {
  if (frames.length) return frames.map((example) => marked(example));
  if (!ids.length) return ui.note("The grammar keeps none for it.");
  const shown = ({ corpus, sentence, text }) =>
    html("li", ui.link("comprehend", { corpus, sentence }, text));
  const absent = ids.filter((id) => !sentences.some((each) => each.id === id));
  return [
    sentences.length > 0 && html("ul.examples", sentences.map(shown)),
    absent.length > 0 && [
      html(
        "ul",
        absent.map((id) => html("li", html("code", id))),
      ),
      ui.note(
        "For this kind a grammar keeps only ids. To read them, load its corpus with ",
        html("code", "--corpus"),
        ".",
      ),
    ],
  ];
}

async function links(category) {
  const { neighbours = {} } = category ? await get("network", { category, limit: MOST, listed: 0 }) : {};
  const row = (each) => [
    ui.link("network", { category: each.category }, ui.name(each.category)),
    ui.number(each.weight),
  ];
  const tables = Object.entries(neighbours).map(([kind, { total, links: heaviest }]) =>
    longTable([`${ui.kindName(kind)} (${ui.number(total)})`, "#weight"], heaviest, row, total),
  );
  if (!tables.length) return ui.note("It has no links in the categorial network.");
  return [html("div.pair", tables), ui.link("network", { category }, "See them in the network →")];
}
