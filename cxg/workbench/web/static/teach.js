// Teach: correct one frame of a sentence, by the descriptions of its sense and its roles.

import { get, post } from "./api.js";
import { sentenceField, sentenceTabs, sourceOf } from "./comprehend.js";
import { UNSELECTED, choices, isSame, picker, sensesOf, side } from "./correcting.js";
import { html } from "./dom.js";
import { NO_FRAME, draftParams, drawable, readDraft } from "./draft.js";
import { frameAt } from "./frames.js";
import { action, editorSection, news, pendingSection } from "./lessons.js";
import * as ui from "./widgets.js";

const UNDRAFTED = { ...UNSELECTED, roleset: null, roles: null, find: null };
const EXAMPLES = ["The old dog kicked the bucket.", "Sarah gives Peter a new watch."];
let corpusText = "";

export function form(params) {
  const text = params.corpus ? corpusText : (params.text ?? "");
  const address = (fields) => (fields.text === text ? params : fields);
  return ui.queryForm("teach", address, sentenceField(text), ui.button("Comprehend"));
}

export async function results(params, grammar) {
  const patch = await get("patch");
  const invitation = () => [
    ui.note("Type a sentence that the grammar gets wrong, or try one of these:"),
    ui.examples("teach", "text", EXAMPLES, {}),
  ];
  const source = sourceOf(params);
  function failed(error) {
    if (error.field in params) throw error; // the view is then drawn without that field
    return ui.failure(error);
  }
  const upper = source ? await correction(params, source).catch(failed) : invitation();
  const pending = await pendingSection(patch, params, grammar);
  return [upper, news(patch), pending, editorSection(patch)];
}

async function correction(params, source) {
  corpusText = "";
  const explained = await post("explain", { ...source, word: params.word, listed: 0 });
  const { record, gold, word, units, sentences = [] } = explained;
  const { tokens } = record;
  corpusText = record.text;
  const draft = readDraft(params, record, word);
  const own = units.findLast((u) => !u.near_miss && u.start === word && u.end === word + 1);
  const [now, right] = [frameAt(record, word), gold && frameAt(gold, word)];
  const lemma = own.features.lemma?.slice(1, -1);
  const senses = await sensesOf(tokens[word], lemma, params.find, [now, draft, right]);
  const part = choices("teach", params, tokens, draft);
  const predicate = (token, place) =>
    ui.link(
      "teach",
      { ...params, ...UNDRAFTED, word: place },
      { "aria-current": place === word, class: frameAt(record, place) && "candidate" },
      token,
    );
  return [
    sentences.length > 1 && sentenceTabs("teach", params, sentences),
    ui.section(
      `Correct the frame of “${tokens[word]}”`,
      { class: "correction" },
      html("h3", "1. The word that evokes it"),
      picker("Predicate", tokens.map(predicate)),
      html("h3", "2. Its sense"),
      part.senses(senses),
      drawable(draft) && [html("h3", "3. Its roles"), part.words(), part.roles()],
      preview(params, source, explained, draft),
    ),
  ];
}

function preview(params, source, { record, gold, word }, draft) {
  const { tokens } = record;
  const [now, wanted] = [frameAt(record, word), drawable(draft)];
  const same = isSame(now, wanted);
  // A partly annotated corpus says nothing of a word that it does not mark.
  const hasGold = gold && (gold.annotated?.includes(word) ?? true);
  const right = hasGold ? frameAt(gold, word) : undefined;
  const taken = right ?? { ...draft, roleset: NO_FRAME, roles: [] };
  const rivals = [now, wanted, right];
  const { roleset, predicate } = draft;
  const body = { ...source, roleset, ...predicate, roles: wanted?.roles ?? [] };
  const taught = ui.url("teach", { ...params, ...UNDRAFTED, word: predicate.start });
  return html(
    "div.preview",
    side("now", tokens, now, { rivals, against: [wanted] }),
    !same && side("corrected", tokens, wanted, { rivals, against: [now] }),
    hasGold && side("gold", tokens, right, { rivals, against: [wanted] }),
    html(
      "div.actions",
      action(same ? "Add it as a test" : "Teach this", "patch/teach", () => body, {
        then: taught,
        plain: same,
      }),
      hasGold &&
        !isSame(right, wanted) &&
        ui.link("teach", { ...params, ...UNSELECTED, ...draftParams(taken) }, "Take the gold frame"),
    ),
  );
}
