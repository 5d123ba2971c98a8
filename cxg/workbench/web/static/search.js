// Search: a concordance of the frames that fit a pattern, and the words most attracted to it.

import { get } from "./api.js";
import { html } from "./dom.js";
import { frameLine, namedOf } from "./frames.js";
import { learnMeanings } from "./meanings.js";
import { longTable, paged, pager } from "./tables.js";
import * as ui from "./widgets.js";

const PAGE = 25;
const EXAMPLES = {
  "double-object": "a named construction",
  "v arg1(np) arg2(pp:to) ...": "an object and a phrase with “to”, with or without a subject",
  "arg0(np) v": "intransitives",
  "give.01": "a roleset",
  "give.01 arg2(pp:to)": "a roleset with a role of this class and preposition",
  "arg1=money": "a role that has this word",
};
const [FIRST_EXAMPLE] = Object.keys(EXAMPLES);

export function form(params, grammar) {
  /** A roleset narrows the pattern that it was chosen for, and not the next one. */
  function address(fields) {
    const isStale = fields.pattern !== params.pattern && fields.roleset === params.roleset;
    return isStale ? { ...fields, roleset: null } : fields;
  }
  const { corpora } = grammar;
  const others = [["", "none"], ...corpora.map(({ name }, place) => [place, name])];
  return (
    corpora.length > 0 &&
    ui.queryForm(
      "search",
      address,
      ui.corpusChoice(params, grammar),
      corpora.length > 1 && ui.choice("Against", "against", params, others),
      ui.field("Pattern", "pattern", params, { placeholder: FIRST_EXAMPLE, "data-key": "/" }),
      params.roleset && ui.field("Only this roleset", "roleset", params),
      ui.button("Search"),
    )
  );
}

export const sight = ({ page }) => (page ? ".hits" : ".failure, .warning, .contrast, .hits");

export async function results(params, { corpora }) {
  if (!corpora.length) return ui.noCorpus("search one, annotated or of raw text");
  const { pattern, roleset, corpus = 0, against } = params;
  if (!pattern?.trim()) return help(params);
  const ask = (page) => get("search", { pattern, roleset, corpus, against, ...page });
  const searching = paged(params, PAGE, ask, ({ frames }) => frames);
  const found = await ui.awaiting("Searching. The first search of a corpus is slow.", searching);
  const narrowed = (changes, text) =>
    ui.link("search", { corpus, against, pattern, ...changes }, { "data-reveal": ".hits" }, text);
  const searched = ui.count(found.searched_frames, "frame");
  const filter =
    roleset &&
    html("p.onward.filter", `Only ${roleset} is shown.`, narrowed({}, "Show every roleset"));
  const contrasted = found.against && contrast(found, corpora, params, narrowed);
  if (!found.frames) {
    const nothing = ui.warning(`None of ${searched} fits. ${found.hint ?? ""}`);
    return [nothing, filter, contrasted, help(params)];
  }
  await learnMeanings(found.hits.map(({ frame }) => frame));
  const rolesetRow = ({ roleset: name, count }) => [
    narrowed({ roleset: name }, name),
    ui.number(count),
  ];
  return [
    contrasted,
    html(
      "div.columns",
      found.hint && ui.warning(found.hint),
      html(
        "div",
        found.attracted.length > 0 && attracted(found.attracted, narrowed, roleset),
        ui.section(
          ui.count(found.rolesets.length, "roleset"),
          { class: "rolesets" },
          longTable(["roleset", "#frames"], found.rolesets, rolesetRow),
        ),
      ),
      ui.section(
        `${ui.number(found.frames)} of ${searched}, in ${ui.count(found.sentences, "sentence")}`,
        { class: "hits" },
        filter,
        found.lemmas.length === 1 && verbOnward(found.lemmas[0].lemma),
        found.hits.map((each) => hit(each, corpus)),
        pager("search", params, found),
      ),
    ),
  ];
}

const verbOnward = (lemma) => html("p", ui.verbLink(lemma, `The constructions of ${lemma} →`));

export const hit = ({ sentence, id, tokens, frame }, corpus) =>
  html(
    "div.hit",
    { title: tokens.join(" ") },
    keywordInContext(frameLine(tokens, frame, { terse: true })),
    html(
      "span.quiet.named",
      namedOf(frame).map((name, at) => [at > 0 && ", ", ui.link("constructicon", { name }, name)]),
    ),
    ui.link("comprehend", { corpus, sentence, word: frame.predicate.start }, { title: id }, "Open →"),
  );

function attracted(attractions, narrowed, isFiltered) {
  const row = ({ lemma, observed, expected, strength }) => [
    narrowed({ roleset: lemma }, lemma),
    ui.number(observed),
    ui.score(expected),
    ui.score(strength),
  ];
  return ui.section(
    "Most attracted to it",
    { class: "attracted" },
    longTable(["lemma", "#observed", "#expected", "#strength"], attractions, row),
    ui.note(
      "Strength is −log₁₀ p of Fisher’s exact test.",
      isFiltered && " It is for all the lemma’s senses, against all words, as without the filter.",
    ),
  );
}

/** The distinctive collexemes of each of two corpora. */
function contrast(found, corpora, { corpus = 0, against }, narrowed) {
  const counted = (n, changes) => (n ? narrowed(changes, ui.number(n)) : "0");
  function side(prefers, own, other, { frames, searched_frames: searched }) {
    const isFirst = prefers === "corpus";
    function row({ lemma, observed, against: elsewhere, strength }) {
      const [here, there] = isFirst ? [observed, elsewhere] : [elsewhere, observed];
      return [
        lemma,
        counted(here, { roleset: lemma, corpus: own, against: null }),
        counted(there, { roleset: lemma, corpus: other, against: null }),
        ui.score(strength),
      ];
    }
    const lemmas = found.distinctive.filter((each) => each.prefers === prefers);
    return html(
      "div",
      html("h3", corpora[own].name),
      html("p.quiet", `${ui.number(frames)} of ${ui.count(searched, "frame")} fit.`),
      lemmas.length
        ? longTable(["lemma", "#here", "#in the other", "#strength"], lemmas, row)
        : ui.note("No lemma has a greater share of the hits here."),
    );
  }
  return ui.section(
    "Distinctive collexemes",
    { class: "contrast" },
    html(
      "div.pair",
      side("corpus", corpus, against, found),
      side("against", against, corpus, found.against),
    ),
    ui.note("Strength is −log₁₀ p of Fisher’s exact test on the two corpora’s hits: 1.3 is p = 0.05."),
  );
}

function help({ corpus, against }) {
  const example = ([pattern, finds]) =>
    html("li", ui.link("search", { corpus, against, pattern }, pattern), html("span.quiet", ` ${finds}`));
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
