// Search: a concordance of the frames that fit a pattern, and the words most attracted to it.

import { get } from "./api.js";
import { html } from "./dom.js";
import { frameLine } from "./frames.js";
import * as ui from "./widgets.js";

const PAGE = 25;
const LISTED = 15;
const EXAMPLES = ["arg0(np) v arg2(np) arg1(np)", "give.01", "give.01 arg2(pp:to)", "arg1=money"];

export const form = (params, grammar) =>
  grammar.corpora.length > 0 &&
  ui.queryForm(
    "search",
    () => ({}),
    ui.corpusChoice(params, grammar),
    ui.field("Pattern", "pattern", params, { placeholder: EXAMPLES[0], "data-key": "/" }),
    ui.button("Search"),
  );

export async function results(params, { corpora }) {
  if (!corpora.length) return ui.noCorpus("search one, annotated or written by cxg comprehend");
  const { pattern, corpus = 0 } = params;
  if (!pattern?.trim()) {
    const invitation = "Find frames by construction, by roleset or by role filler:";
    return [ui.note(invitation), ui.examples("search", "pattern", EXAMPLES, params)];
  }
  const found = await get("search", { pattern, corpus, ...ui.paging(params, PAGE) });
  const searched = ui.count(found.searched_frames, "frame");
  if (!found.frames) return ui.note(`None of ${searched} fits.`);

  const hit = ({ sentence, id, tokens, frame }) =>
    html(
      "div.hit",
      { title: tokens.join(" ") },
      keywordInContext(frameLine(tokens, frame)),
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
    ui.link("search", { corpus, pattern: name }, name),
    ui.number(n),
  ];
  return html(
    "div.columns",
    html(
      "div",
      found.attracted.length > 0 &&
        ui.section(
          "Most attracted to it",
          ui.table(
            ["lemma", "#observed", "#expected", "#strength"],
            found.attracted.slice(0, LISTED).map(attraction),
          ),
          ui.note("Strength is −log₁₀ p of Fisher’s exact test."),
        ),
      ui.section(
        ui.count(found.rolesets.length, "roleset"),
        ui.table(["roleset", "#frames"], found.rolesets.slice(0, LISTED).map(roleset)),
      ),
    ),
    ui.section(
      `${ui.number(found.frames)} of ${searched}, in ${ui.count(found.sentences, "sentence")}`,
      found.hits.map(hit),
      ui.pager("search", params, found.frames, PAGE),
    ),
  );
}

/** The line cut in two before its predicate, so that all predicates stand in one column. */
function keywordInContext(line) {
  const before = html("span");
  while (!line.firstChild.matches?.(".predicate")) before.append(line.firstChild);
  return [html("p.words", before), line];
}
