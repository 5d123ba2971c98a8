// Comprehend: a sentence's frames, beside those of other heuristics, the neural backend and gold.

import { post } from "./api.js";
import { framesSection } from "./comparison.js";
import { html } from "./dom.js";
import { learnMeanings } from "./meanings.js";
import { questionIn } from "./reasons.js";
import { searchSection } from "./steps.js";
import { awaiting, button, choice, examples, failure, link, note, queryForm } from "./widgets.js";

const NEURAL = "neural";
const LOADING = "Asking the neural model. The first time, it takes up to a minute to load.";
const PASSED_OVER = 200; // constructions to list
const EXAMPLES = [
  "Sarah gives Peter a new watch.",
  "The old bridge was torn down after the council decided to build a tunnel.",
  "She told me yesterday that he wants to give up smoking.",
];
let corpusText = ""; // of the corpus sentence on show: while it is unedited, its gold frames stay

const compared = (params) => params.compare?.split(";") ?? [];

/** What the address names for the server to comprehend, if anything. */
export function sourceOf({ corpus, text, sentence = 0 }) {
  return corpus ? { corpus, sentence } : text?.trim() && { text, sentence };
}

export function sentenceField(text) {
  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  }
  const typing = { id: "text", name: "text", rows: 1, onkeydown, "data-key": "/" };
  return html("label.field.wide", html("span", "Sentence"), html("textarea", typing, text));
}

export function form(params, { heuristics, heuristic_meanings: meanings }) {
  const text = params.corpus ? corpusText : (params.text ?? "");
  /** The place in the sentence stays while the text does. A choice leaves a draft unsent. */
  function address(fields, isChoice) {
    if (fields.text !== text && !(isChoice && text)) return fields;
    const sameSearch = fields.heuristic === (params.heuristic ?? heuristics[0]);
    const within = sameSearch ? {} : { analysis: null, step: null };
    return { ...params, compare: null, ...fields, text: params.text, ...within };
  }
  const tick = (value) =>
    html(
      "label.tick",
      { title: `${value} ${meanings[value]}` },
      html(
        "input",
        { type: "checkbox", name: "compare", id: `compare-${value}`, value },
        {
          checked: compared(params).includes(value),
        },
      ),
      value,
    );
  return queryForm(
    "comprehend",
    address,
    sentenceField(text),
    button("Comprehend"),
    html(
      "div.options",
      choice(
        "Heuristic",
        "heuristic",
        params,
        heuristics.map((each) => [each, each]),
      ),
      html(
        "div.ticks",
        { role: "group", "aria-label": "Compare with" },
        html("span", "Compare with"),
        [...heuristics.filter((each) => each !== (params.heuristic ?? heuristics[0])), NEURAL].map(
          tick,
        ),
      ),
      html(
        "details.heuristics",
        html("summary", "What these mean"),
        html("p", "A heuristic scores the constructions that compete for a word."),
        html("ul", Object.entries(meanings).map(([name, does]) => html("li", html("b", name), ` ${does}.`))),
      ),
    ),
  );
}

/** What the address is about, from the most particular to the most general. */
export function sight({ step, role, analysis, word }) {
  const wanted = [step && ".step", role && ".why", analysis && ".walk"];
  wanted.push(word && ".verdict, .frames .current", ".failure, .sentences, main section");
  return wanted.filter(Boolean).join();
}

export async function results(params, { heuristics }) {
  const { heuristic = heuristics[0] } = params;
  const source = sourceOf(params);
  if (!source) {
    const invitation =
      "Type a sentence to see who did what to whom, and how the grammar found out.";
    return [
      note(invitation, " Or try one of these:"),
      examples("comprehend", "text", EXAMPLES, params),
    ];
  }
  corpusText = "";
  const { word, analysis } = params;
  const asked = { heuristic, word, analysis, listed: PASSED_OVER, question: questionIn(params) };
  const explained = await post("explain", { ...source, ...asked });
  const { record, gold, sentences = [] } = explained;
  corpusText = record.text;

  const systems = [{ name: heuristic, record }];
  const isOutput = gold?.frames.some(({ confidence }) => confidence != null);
  if (gold) systems.push({ name: isOutput ? "as recorded" : "gold", record: gold });
  const failures = [];
  for (const name of compared(params).filter((each) => each !== heuristic)) {
    const option = name === NEURAL ? { backend: name } : { heuristic: name };
    const answer = post("comprehend", { ...source, ...option });
    await (name === NEURAL ? awaiting(LOADING, answer) : answer).then(
      ([other]) => systems.push({ name, record: other }),
      (error) => failures.push(failure({ ...error, message: `${name}: ${error.message}` })),
    );
  }
  const frames = systems.flatMap((system) => system.record.frames);
  await learnMeanings([...frames, ...explained.analyses.map(({ frame }) => frame)]);
  return [
    sentences.length > 1 && sentenceTabs("comprehend", params, sentences),
    failures,
    record.language && note(`This sentence has no frames: it is taken for “${record.language}”.`),
    await framesSection(params, { ...source, heuristic }, systems, explained),
    !record.language && (await searchSection(params, explained)),
  ];
}

export function sentenceTabs(view, params, sentences) {
  const { text, heuristic, compare, sentence: current = 0 } = params;
  const tab = (words, sentence) =>
    link(
      view,
      { text, heuristic, compare, sentence },
      { "aria-current": sentence === Number(current), title: words },
      { class: sentence === Number(current) && "focal", "data-reveal": ".sentences" },
      `${sentence + 1}. ${words}`,
    );
  return html("nav.tabs.sentences.scrolls", { "aria-label": "Sentences" }, sentences.map(tab));
}
