// The choices that correct a frame: its sense, some words, and their role. Each is a link.

import { get } from "./api.js";
import { html } from "./dom.js";
import { NO_FRAME, draftParams, labelled, readSelection } from "./draft.js";
import { differences, frameAt, frameLine, roleTag } from "./frames.js";
import { learnMeanings, meaningOf, rolesOf } from "./meanings.js";
import * as ui from "./widgets.js";

const FOUND = 12; // senses listed for a search
const ROLESET = /^\S+\.\w+$/;

export const UNSELECTED = { from: null, till: null };

export const isSame = (one, other) =>
  !differences(one, other).length && !differences(other, one).length;

export const side = (caption, tokens, frame, options) =>
  html(
    "div.side",
    { class: caption },
    html("div.caption", caption),
    frame ? frameLine(tokens, frame, options) : html("p.words.context", "no frame"),
  );

export const picker = (label, words, ...more) =>
  html(
    "nav.picker",
    { "aria-label": label },
    more,
    words.map((word) => [word, " "]),
  );

/** A word's senses, or those that `find` finds. They and `frames` can then be described. */
export async function sensesOf(word, lemma, find, frames) {
  const senses = await get("senses", { word, lemma, query: find });
  const listed = senses.rolesets.slice(0, find ? FOUND : undefined);
  await learnMeanings([...frames, ...listed.map((roleset) => ({ roleset }))]);
  return { ...senses, listed };
}

/**
 * The parts of a view whose address holds a draft. `after` is what a choice does to the selection,
 * and `keyOf` gives what shows the key for a label.
 */
export function choices(view, params, tokens, draft, { after = UNSELECTED, keyOf } = {}) {
  const selection = readSelection(params, tokens);
  const address = (changes) => ui.url(view, { ...params, ...draftParams(draft), ...changes });
  const drafted = (changed, ...parts) =>
    html("a", { href: address({ ...draftParams(changed), ...after }) }, ...parts);

  function senses({ rolesets, listed, new: unused }) {
    const typed = ROLESET.test(params.find ?? "") && params.find;
    const isNew = (roleset) => [unused, typed].includes(roleset) && !rolesets.includes(roleset);
    const sense = (roleset) =>
      drafted(
        { ...draft, roleset },
        { "aria-current": roleset === draft.roleset },
        roleset === NO_FRAME
          ? "no frame"
          : [html("b", roleset), " ", meaningOf(roleset, "V") || (isNew(roleset) && "a new sense")],
      );
    const offered = new Set([NO_FRAME, ...listed, typed || unused, draft.roleset]);
    const hint = { placeholder: "die, or make known", "data-key": keyOf && "/" };
    return [
      html("nav.choices", { "aria-label": "Senses" }, [...offered].map(sense)),
      listed.length < rolesets.length &&
        ui.note(`${listed.length} of ${ui.number(rolesets.length)} are shown: add a word.`),
      params.find &&
        !rolesets.length &&
        ui.note(
          { role: "status" },
          `No sense has “${params.find}” in its name or description. `,
          ui.link(view, { ...params, find: null }, "Show this word’s senses"),
          ".",
        ),
      ui.queryForm(
        view,
        (fields) => ({ ...params, ...draftParams(draft), ...fields }),
        ui.field("Another word’s sense, by its name or description", "find", params, hint),
        html("button.plain", "Find"),
      ),
    ];
  }

  /**
   * Words are selected by a click on the first and one on the last, or by dragging over them.
   * Those that have a frame in `record` are marked.
   */
  function words(record) {
    const between = (a, b) => address({ from: Math.min(a, b), till: Math.max(a, b) + 1 });
    const isOpen = selection && !params.till;
    let pressed = null;
    const word = (token, place) =>
      html(
        "a",
        { id: `select-${place}`, draggable: "false" },
        { class: record && frameAt(record, place) && "candidate" },
        { href: isOpen ? between(selection.start, place) : address({ from: place, till: null }) },
        { "aria-current": Boolean(selection) && selection.start <= place && place < selection.end },
        { onpointerdown: () => (pressed = place) },
        { onpointerup: () => (pressed ?? place) !== place && (location.hash = between(pressed, place)) },
        token,
      );
    return picker("Words", tokens.map(word), { class: "selector" });
  }

  function roles() {
    if (!selection) return ui.note("Select words: click the first and the last, or drag over them.");
    const option = (label, ...parts) =>
      drafted(labelled(draft, selection, label), keyOf?.(label), ...parts);
    const role = (label) => option(label, roleTag(label), " ", meaningOf(draft.roleset, label));
    const ofPredicate = option("V", "part of the predicate");
    const { numbered, modifiers } = rolesOf(draft.roleset);
    const others = numbered.flatMap((label) => [`R-${label}`, `C-${label}`]);
    const row = (...parts) => html("nav.choices", { "aria-label": "Roles" }, parts);
    const word = draft.predicate.start;
    if (selection.start <= word && word < selection.end) return row(ofPredicate);
    return [
      row(numbered.map(role), ofPredicate, option(null, "no role")),
      row({ class: "minor" }, modifiers.map(role)),
      html(
        "details",
        html("summary", "Relative pronouns and continuations"),
        row({ class: "minor" }, others.map(role)),
      ),
    ];
  }

  return { selection, address, senses, words, roles };
}
