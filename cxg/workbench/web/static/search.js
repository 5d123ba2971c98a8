// Search: a concordance of the frames that fit a pattern, and the words most attracted to it.

import { get } from "./api.js";
import { html } from "./dom.js";
import { frameLine, namedOf } from "./frames.js";
import { learnMeanings } from "./meanings.js";
import { longTable, paged, pager } from "./tables.js";
import * as ui from "./widgets.js";

const PAGE = 25;
const EXAMPLES = {
  "v arg2(np) arg1(np) ...": "double objects, with or without a subject",
  "caused-motion": "a named construction",
  "arg0(np) v": "intransitives",
  "give.01": "a roleset",
  "give.01 arg2(pp:to)": "a roleset with a role of this class and preposition",
  "arg1=money": "a role that has this word",
};
const [FIRST_EXAMPLE] = Object.keys(EXAMPLES);

export const form = (params, grammar) =>
  grammar.corpora.length > 0 &&
  ui.queryForm(
    "search",
    (fields) => fields,
    ui.corpusChoice(params, grammar),
    ui.field("Pattern", "pattern", params, { placeholder: FIRST_EXAMPLE, "data-key": "/" }),
    params.roleset && ui.field("Only this roleset", "roleset", params),
    ui.button("Search"),
  );

export async function results(params, { corpora }) {
  if (!corpora.length) return ui.noCorpus("search one, annotated or written by cxg comprehend");
  const { pattern, roleset: only, corpus = 0 } = params;
  if (!pattern?.trim()) return help(params);
  const ask = (page) => get("search", { pattern, roleset: only, corpus, ...page });
  const found = await paged(params, PAGE, ask, ({ frames }) => frames);
  const searched = ui.count(found.searched_frames, "frame");
  const nothing = `None of ${searched} fits. ${found.hint ?? ""}`;
  if (!found.frames) return [ui.warning(nothing), help(params)];
  await learnMeanings(found.hits.map(({ frame }) => frame));

  const hit = ({ sentence, id, tokens, frame }) =>
    html(
      "div.hit",
      { title: tokens.join(" ") },
      keywordInContext(frameLine(tokens, frame, { terse: true })),
      html("span.quiet.named", namedOf(frame).join(", ")),
      ui.link(
        "comprehend",
        { corpus, sentence, word: frame.predicate.start },
        { title: id },
        "Open →",
      ),
    );
  const attraction = ({ lemma, observed, expected, strength }) => [
    lemma,
    ui.number(observed),
    ui.score(expected),
    ui.score(strength),
  ];
  const roleset = ({ roleset: name, count: n }) => [
    ui.link("search", { corpus, pattern, roleset: name }, name),
    ui.number(n),
  ];
  return html(
    "div.columns",
    found.hint && ui.warning(found.hint),
    html(
      "div",
      found.attracted.length > 0 &&
        ui.section(
          "Most attracted to it",
          longTable(["lemma", "#observed", "#expected", "#strength"], found.attracted, attraction),
          ui.note("Strength is −log₁₀ p of Fisher’s exact test."),
        ),
      ui.section(
        ui.count(found.rolesets.length, "roleset"),
        { class: "rolesets" },
        longTable(["roleset", "#frames"], found.rolesets, roleset),
        only && ui.link("search", { corpus, pattern }, "Show every roleset"),
      ),
    ),
    ui.section(
      `${ui.number(found.frames)} of ${searched}, in ${ui.count(found.sentences, "sentence")}`,
      found.hits.map(hit),
      pager("search", params, found),
    ),
  );
}

function help({ corpus }) {
  const example = ([pattern, finds]) =>
    html("li", ui.link("search", { corpus, pattern }, pattern), html("span.quiet", ` ${finds}`));
  return [
    ui.note("Find frames by construction, by roleset or by role filler:"),
    html("ul.examples", Object.entries(EXAMPLES).map(example)),
    ui.note(
      ["With a ", html("code", "v"), " for the predicate, the roles stand in that order, and "],
      ["are all of the frame’s core roles. ", html("code", "..."), " allows further core roles, "],
      "such as a subject.",
    ),
  ];
}

/** The line cut in two before its predicate, so that all predicates stand in one column. */
function keywordInContext(line) {
  const before = html("span");
  while (!line.firstChild.matches?.(".predicate")) before.append(line.firstChild);
  return [html("p.words", before), line];
}
