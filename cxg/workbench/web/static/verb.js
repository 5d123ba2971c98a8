// A verb with its senses, and the constructions that it occurs in.

import { get } from "./api.js";
import { html } from "./dom.js";
import { longTable } from "./tables.js";
import * as ui from "./widgets.js";

export async function verbPage(verb, { corpora }) {
  const found = await ui.awaiting("Counting in the loaded corpora.", get("verb", { lemma: verb }));
  const { lemma, senses, words } = found;
  const searched = (pattern) => (counts, corpus) =>
    counts[pattern]
      ? ui.link("search", { pattern, roleset: lemma, corpus }, ui.number(counts[pattern]))
      : "0";
  const row = ({ name, count }) => [
    ui.constructionLink(name),
    ui.number(count),
    ...found.corpora.map(searched(name)),
  ];
  function listed(title, items) {
    const headings = [`${title} (${items.length})`, "#in training", ...corpora.map(heading)];
    return items.length > 0 && html("div.counted", longTable(headings, items, row));
  }
  const sense = ({ name, description, frequency }) => [
    [ui.constructionLink(name), description && html("span.quiet", ` ${description}`)],
    ui.number(frequency),
  ];
  const tables = [
    listed("named", found.named),
    listed("constellation", found.constellations),
  ].filter(Boolean);
  return [
    ui.section(
      `The constructions of “${lemma}”`,
      { class: "verb" },
      html(
        "p.onward",
        words.map(({ name }) =>
          ui.link("network", { category: name }, ui.name(name), " in the network →"),
        ),
      ),
      tables.length ? tables : ui.note("No corpus with words shows it in a whole frame."),
    ),
    senses.length
      ? ui.section(
          ui.count(senses.length, "sense"),
          longTable(["roleset", "#frequency"], senses, sense),
          ui.note("A sense is also counted in corpora without words, and a construction is not."),
        )
      : ui.note("The grammar has no sense of it."),
  ];
}

const heading = ({ name }) => `#in ${name.split(/[/\\]/).slice(-2).join("/")}`;
