// Teach: correct one frame of a sentence, by the descriptions of its sense and its roles.

import { get, post } from "./api.js";
import { sentenceField, sentenceTabs, sourceOf } from "./comprehend.js";
import { html } from "./dom.js";
import * as drafting from "./draft.js";
import { differences, frameAt, frameLine, roleTag } from "./frames.js";
import { action, editorSection, pendingSection } from "./lessons.js";
import { learnMeanings, meaningOf, rolesOf } from "./meanings.js";
import * as ui from "./widgets.js";

const { NO_FRAME, drawable, draftParams, labelled } = drafting;
const SENSES = 12;
const UNSELECTED = { from: null, till: null };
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
  return [
    source ? await correction(params, source) : invitation(),
    await pendingSection(patch, params, grammar),
    editorSection(patch),
  ];
}

async function correction(params, source) {
  corpusText = "";
  const explained = await post("explain", { ...source, word: params.word, listed: 0 });
  const { record, word, units, sentences = [] } = explained;
  const { tokens } = record;
  corpusText = record.text;
  const draft = drafting.readDraft(params, record, word);
  const own = units.findLast((u) => !u.near_miss && u.start === word && u.end === word + 1);
  const lemma = own.features.lemma?.slice(1, -1);
  const senses = await get("senses", { word: tokens[word], lemma, query: params.find });
  const now = frameAt(record, word);
  const listed = senses.rolesets.slice(0, params.find ? SENSES : undefined);
  await learnMeanings([now, draft, ...listed.map((roleset) => ({ roleset }))]);

  const here = (changes, ...parts) => ui.link("teach", { ...params, ...changes }, ...parts);
  const drafted = (changed, ...parts) => here({ ...draftParams(changed), ...UNSELECTED }, ...parts);
  const predicate = (token, place) =>
    here(
      { ...UNDRAFTED, word: place },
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
      senseChoice(params, draft, { ...senses, listed }, drafted),
      drawable(draft) && [
        html("h3", "3. Its roles"),
        selector(params, draft, tokens),
        roleChoice(draft, drafting.readSelection(params, tokens), word, drafted),
      ],
      preview(params, source, tokens, now, draft),
    ),
  ];
}

const picker = (label, words, ...more) =>
  html(
    "nav.picker",
    { "aria-label": label },
    more,
    words.map((word) => [word, " "]),
  );

function senseChoice(params, draft, { rolesets, listed, new: unused }, drafted) {
  const typed = /^\S+\.\w+$/.test(params.find ?? "") && params.find;
  const sense = (roleset) =>
    drafted(
      { ...draft, roleset },
      { "aria-current": roleset === draft.roleset },
      roleset === NO_FRAME
        ? "no frame"
        : [
            html("b", roleset),
            " ",
            meaningOf(roleset, "V") ||
              ([unused, typed].includes(roleset) && !rolesets.includes(roleset) && "a new sense"),
          ],
    );
  const offered = new Set([...listed, draft.roleset, typed || unused, NO_FRAME]);
  const hint = { placeholder: "die, or make known" };
  return [
    html("nav.choices", { "aria-label": "Senses" }, [...offered].map(sense)),
    listed.length < rolesets.length &&
      ui.note(`${listed.length} of ${ui.number(rolesets.length)} are shown: add a word.`),
    ui.queryForm(
      "teach",
      (fields) => ({ ...params, ...draftParams(draft), ...fields }),
      ui.field("Another word’s sense, by its name or description", "find", params, hint),
      html("button.plain", "Find"),
    ),
  ];
}

/** Words are selected by a click on the first and one on the last, or by dragging over them. */
function selector(params, draft, tokens) {
  const selection = drafting.readSelection(params, tokens);
  const address = (changes) => ui.url("teach", { ...params, ...draftParams(draft), ...changes });
  const between = (a, b) => address({ from: Math.min(a, b), till: Math.max(a, b) + 1 });
  const isOpen = selection && !params.till;
  let pressed = null;
  const word = (token, place) =>
    html(
      "a",
      { id: `select-${place}`, draggable: "false" },
      { href: isOpen ? between(selection.start, place) : address({ from: place, till: null }) },
      { "aria-current": Boolean(selection) && selection.start <= place && place < selection.end },
      { onpointerdown: () => (pressed = place) },
      { onpointerup: () => (pressed ?? place) !== place && (location.hash = between(pressed, place)) },
      token,
    );
  return picker("Words", tokens.map(word), { class: "selector" });
}

function roleChoice(draft, selection, word, drafted) {
  if (!selection) return ui.note("Select words: click the first and the last, or drag over them.");
  const option = (label, ...parts) => drafted(labelled(draft, selection, label), ...parts);
  const role = (label) => option(label, roleTag(label), " ", meaningOf(draft.roleset, label));
  const ofPredicate = option("V", "part of the predicate");
  const { numbered, modifiers } = rolesOf(draft.roleset);
  const others = numbered.flatMap((label) => [`R-${label}`, `C-${label}`]);
  const choices = (...parts) => html("nav.choices", { "aria-label": "Roles" }, parts);
  if (selection.start <= word && word < selection.end) return choices(ofPredicate);
  return [
    choices(numbered.map(role), ofPredicate, option(null, "no role")),
    choices({ class: "minor" }, modifiers.map(role)),
    html(
      "details",
      html("summary", "Relative pronouns and continuations"),
      choices({ class: "minor" }, others.map(role)),
    ),
  ];
}

function preview(params, source, tokens, now, draft) {
  const wanted = drawable(draft);
  const same = !differences(now, wanted).length && !differences(wanted, now).length;
  const side = (caption, frame, other) =>
    html(
      "div.side",
      { class: caption },
      html("div.caption", caption),
      frame ? frameLine(tokens, frame, { rivals: [other] }) : html("p.words.context", "no frame"),
    );
  const { roleset, predicate } = draft;
  const body = { ...source, roleset, ...predicate, roles: wanted?.roles ?? [] };
  const taught = ui.url("teach", { ...params, ...UNDRAFTED, word: predicate.start });
  return html(
    "div.preview",
    side("now", now, same ? now : wanted),
    !same && side("corrected", wanted, now),
    action(same ? "Add it as a test" : "Teach this", "patch/teach", () => body, {
      then: taught,
      plain: same,
    }),
  );
}
