// Constructicon: the inventory, and one construction with its examples and links.

import { get } from "./api.js";
import { html } from "./dom.js";
import { buildsOn, gallery, marked, usage } from "./gallery.js";
import { learnMeanings } from "./meanings.js";
import { hit } from "./search.js";
import { drawConstruction } from "./structures.js";
import { MOST, longTable, paged, pager, table } from "./tables.js";
import { drawTree } from "./tree.js";
import { verbPage } from "./verb.js";
import * as ui from "./widgets.js";

const PAGE = 25;
const SHOWN = 3; // hits from each corpus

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

export const sight = ({ name, verb, query, kind, page }) =>
  query || kind || page ? (name ? ".details" : ".inventory") : (name || verb) && "body";

export async function results(params, grammar) {
  const { query, kind } = params;
  const back = html("p.back", ui.link("constructicon", {}, "← The named constructions"));
  if (params.verb) return [back, await verbPage(params.verb, grammar).catch(ui.failure)];
  const named = !query && !kind && !params.page && (await gallery());
  if (named && !params.name) {
    return [named, html("p", ui.link("constructicon", { page: 1 }, "All constructions →"))];
  }
  if (named) return [back, await details(params.name, grammar).catch(misspelt(params.name))];
  const ask = (page) => get("constructions", { query, kind, ...page });
  const found = await paged(params, PAGE, ask, ({ total }) => total);
  const chosen = params.name ?? found.constructions[0]?.name;
  if (!chosen) {
    return [
      back,
      ui.note(`No ${kind ? `${ui.kindName(kind)} ` : ""}construction matches.`),
      ui.seeAlso("constructicon", "query", found.suggestions, "Did you mean"),
    ];
  }
  const row = ({ name, frequency, description }) => [
    [
      ui.link(
        "constructicon",
        { ...params, name },
        { "aria-current": name === chosen },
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
      pager("constructicon", params, found, ".inventory"),
    ),
    html("div.details", await details(chosen, grammar).catch(misspelt(chosen))),
  );
}

/** A name that is refused leads to what a query for it finds, or would with another spelling. */
const misspelt = (query) => async (error) => {
  const { total, suggestions } = await get("constructions", { query, limit: 0 });
  return [ui.failure(error), ui.seeAlso("constructicon", "query", total ? [query] : suggestions, "Look for")];
};

async function details(name, { corpora }) {
  const construction = await get("construction", { name });
  await learnMeanings(construction.frames.map(({ frame }) => frame));
  const { kind, category, description, weight, slot, units, text, pattern } = construction;
  const { neighbours = {} } = category ? await get("network", { category, limit: MOST, listed: 0 }) : {};
  const senses = kind === "lexical" ? (neighbours.sense?.links ?? []).map((each) => each.category) : [];
  const lemmas = [...new Set((kind === "sense" ? [construction.name] : senses).map(lemmaOf))];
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
      html(
        "p.onward",
        lemmas.map((lemma) => ui.verbLink(lemma, `The constructions of ${lemma} →`)),
        Object.keys(neighbours).length > 0 &&
          ui.link("network", { category }, "See it in the network →"),
        corpora.length > 0 &&
          (pattern || kind !== "written") &&
          ui.link("errors", { construction: construction.name }, "See its mistakes →"),
      ),
      html("div.caption", "in the text format"),
      html("pre", text),
    ),
    ui.section("Examples", examples(construction)),
    usage(construction) || ui.section("Links", links(neighbours)),
    pattern &&
      corpora.length > 0 &&
      ui.section(
        "In the loaded corpora",
        { class: "loaded" },
        corpora.map((corpus, place) => ui.later("Counting …", occurrences(pattern, corpus, place))),
      ),
  ];
}

const lemmaOf = (roleset) => roleset.replace(/(?<=.)\.[^.]*$/, "");

/** A link to its search only where that finds something. */
async function occurrences(pattern, { name }, corpus) {
  const { frames, hits } = await get("search", { pattern, corpus, limit: SHOWN });
  if (!frames) return ui.note(`It does not occur in ${name}.`);
  await learnMeanings(hits.map(({ frame }) => frame));
  const text = `Find it in a corpus: ${ui.count(frames, "frame")} of ${name} →`;
  return [html("p", ui.link("search", { pattern, corpus }, text)), hits.map((each) => hit(each, corpus))];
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
  const shown = ({ corpus, sentence, text }) =>
    html("li", ui.link("comprehend", { corpus, sentence }, text));
  if (sentences.length) return html("ul.examples", sentences.map(shown));
  return ui.note(
    "The grammar keeps no sentence for it.",
    ids.length > 0 && [
      " To read those that it was learned from, load their corpus with ",
      html("code", "--corpus"),
      ".",
    ],
  );
}

function links(neighbours) {
  const tables = Object.entries(neighbours).map(([kind, { total, links: heaviest }]) => {
    const isWhole = kind === "written" || kind === "constellation"; // named as its category is
    const row = ({ category, weight }) => [
      isWhole ? ui.constructionLink(category) : ui.link("network", { category }, ui.name(category)),
      ui.number(weight),
    ];
    const title = kind === "written" ? "named construction" : ui.kindName(kind);
    return longTable([`${title} (${ui.number(total)})`, "#weight"], heaviest, row, total);
  });
  if (!tables.length) return ui.note("It has no links in the categorial network.");
  return html("div.pair", tables);
}
