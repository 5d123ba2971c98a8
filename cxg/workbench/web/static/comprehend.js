// Comprehend: a sentence's frames, beside those of other heuristics, the neural backend and gold.

import { post } from "./api.js";
import { html } from "./dom.js";
import { differences, frameAt, frameLine } from "./frames.js";
import { searchSection } from "./steps.js";
import {
  button,
  choice,
  count,
  examples,
  failure,
  link,
  note,
  queryForm,
  section,
} from "./widgets.js";

const NEURAL = "neural";
const EXAMPLES = [
  "Sarah gives Peter a new watch.",
  "The old bridge was torn down after the council decided to build a tunnel.",
  "She told me yesterday that he wants to give up smoking.",
];
let corpusText = ""; // of the corpus sentence on show: while it is unedited, its gold frames stay

const compared = (params) => params.compare?.split(";") ?? [];

export function form(params, { heuristics }) {
  const { corpus, sentence, word } = params;
  const text = corpus ? corpusText : (params.text ?? "");
  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  }
  const tick = (value) =>
    html(
      "label.tick",
      html(
        "input",
        { type: "checkbox", name: "compare", id: `compare-${value}`, value },
        {
          checked: compared(params).includes(value),
        },
      ),
      value,
    );
  const rows = Math.min(Math.ceil(text.length / 110) || 1, 4);
  return queryForm(
    "comprehend",
    (data) => (data.get("text") === text ? { corpus, sentence, word } : {}),
    html(
      "label.field.wide",
      html("span", "Sentence"),
      html("textarea", { id: "text", name: "text", rows, onkeydown, "data-key": "/" }, text),
    ),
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
    ),
  );
}

export async function results(params, { heuristics }) {
  const { corpus, heuristic = heuristics[0] } = params;
  if (!corpus && !params.text?.trim()) {
    const invitation =
      "Type a sentence to see who did what to whom, and how the grammar found out.";
    return [
      note(invitation, " Or try one of these:"),
      examples("comprehend", "text", EXAMPLES, params),
    ];
  }
  const sentence = params.sentence ?? 0;
  const source = corpus ? { corpus, sentence } : { text: params.text, sentence };
  const { word, analysis } = params;
  const explained = await post("explain", { ...source, heuristic, word, analysis });
  const { record, gold, sentences = [] } = explained;
  corpusText = record.text;

  const systems = [{ name: heuristic, record }];
  const isOutput = gold?.frames.some(({ confidence }) => confidence != null);
  if (gold) systems.push({ name: isOutput ? "as recorded" : "gold", record: gold });
  const failures = [];
  for (const name of compared(params).filter((each) => each !== heuristic)) {
    const option = name === NEURAL ? { backend: name } : { heuristic: name };
    await post("comprehend", { ...source, ...option }).then(
      ([other]) => systems.push({ name, record: other }),
      (error) => failures.push(failure({ message: `${name}: ${error.message}` })),
    );
  }
  return [
    sentences.length > 1 && sentenceTabs(params, sentences, Number(sentence)),
    failures,
    frames(params, systems, explained.word),
    await searchSection(params, explained),
  ];
}

function sentenceTabs({ text, heuristic, compare }, sentences, current) {
  const tab = (words, sentence) =>
    link(
      "comprehend",
      { text, heuristic, compare, sentence },
      { "aria-current": sentence === current, title: words },
      `${sentence + 1}. ${words}`,
    );
  return html("nav.tabs.sentences", { "aria-label": "Sentences" }, sentences.map(tab));
}

function frames(params, systems, current) {
  const starts = systems.flatMap(({ record }) => record.frames.map((f) => f.predicate.start));
  const words = [...new Set(starts)].sort((a, b) => a - b);
  const keys = {
    [words.findLast((word) => word < current)]: "[",
    [words.find((word) => word > current)]: "]",
  };
  const { tokens } = systems[0].record;
  function row(word) {
    const all = systems.map(({ record }) => frameAt(record, word));
    const chosen = { ...params, word, analysis: null, step: null };
    return html(
      "div.frame",
      word === current && [{ class: "current" }, { class: "focal" }],
      html(
        "div.evoker",
        link(
          "comprehend",
          chosen,
          { "data-key": keys[word], "data-reveal": "body", "aria-current": word === current },
          tokens[word],
        ),
        html("div.quiet", all[0]?.description),
      ),
      systems.length === 1
        ? frameLine(tokens, all[0])
        : html(
            "div.systems",
            systems.map(({ name }, place) => cell(name, tokens, all, place)),
          ),
    );
  }
  if (!words.length) return section("Frames", note("No word evokes a frame."));
  // Once a word is chosen, the list makes room for its search.
  const list = html("div.frames", { class: params.word && "scrolls" }, words.map(row));
  return section(count(words.length, "frame"), list);
}

/** The first system is set against all the others, and each of those against the first. */
function cell(name, tokens, all, place) {
  const frame = all[place];
  const against = place ? [all[0]] : all.slice(1);
  const same = against.every((o) => !differences(frame, o).length && !differences(o, frame).length);
  return html(
    "div.system",
    { class: !same && "disagrees" },
    html("div.caption", name, place > 0 && (same ? " · same" : " · differs")),
    frame ? frameLine(tokens, frame, all, against) : html("p.words.context", "no frame"),
  );
}
