// A frame drawn over the words of its sentence.

import { html } from "./dom.js";
import { meaningOf } from "./meanings.js";

const CONTEXT = 5; // words kept on either side of a frame, and of a long gap in it
const SURE = 0.7; // below this confidence, a role is drawn as doubtful
const WIDEST_GLOSS = 26; // letters
const GUESSED = "guessed: the grammar does not know this verb";

export function roleClass(label) {
  const [, core] = label.match(/^(?:[RC]-)?(?:ARG)?(V|\d|A)\b/) ?? [];
  return `role-${{ V: "v", 0: 0, 1: 1, 2: 2, undefined: "m" }[core] ?? 3}`;
}

export const roleTag = (label) => html("span.tag", { class: roleClass(label) }, label);

export const roleKey = ({ label, start, end }) => `${label}:${start}:${end}`;

export const percent = (share) => `${Math.floor(100 * share + 1e-9)}%`;

export const frameAt = (record, word) =>
  record.frames.find(({ predicate }) => predicate.start === word);

/** Its named constructions, without its constellation. */
export const namedOf = ({ constructions = [] }) => constructions.filter((n) => !n.includes("@"));

function parts(frame) {
  if (!frame) return [];
  const { predicate, roleset, confidence, description, guessed, roles } = frame;
  const evoker = { ...predicate, label: "V", shown: roleset, confidence, description, guessed };
  return [evoker, ...roles].map((part) => ({ ...part, roleset }));
}

const isDoubtful = ({ confidence }) => confidence != null && confidence < SURE;

export const doubtLegend = (frames) =>
  frames.flatMap(parts).some(isDoubtful) &&
  html("p.legend", `A dotted role or sense is doubtful: its confidence is under ${percent(SURE)}.`);

const identity = (part) => [part.shown ?? part.label, part.start, part.end].join();

/** The parts of one frame that another lacks. */
export function differences(frame, other) {
  const theirs = new Set(parts(other).map(identity));
  return parts(frame).filter((part) => !theirs.has(identity(part)));
}

/**
 * `rivals` are other analyses of the same predicate: all are cut from the same words, so that they
 * line up. What one of those `against` it lacks is marked. `asking` gives a part the attributes of
 * a link. A `terse` line keeps meanings to its tooltips, and a `whole` one cuts no words.
 */
export function frameLine(tokens, frame, options = {}) {
  const { rivals = [], against = rivals, asking, terse, whole } = options;
  const marked = new Set(against.flatMap((rival) => differences(frame, rival)).map(identity));
  const all = [frame, ...rivals].flatMap(parts);
  const near = (place) => all.some((p) => place >= p.start - CONTEXT && place < p.end + CONTEXT);
  const line = html("p.words");
  let place = 0;
  function plain(end) {
    const words = [];
    for (; place < end; place++) {
      if (whole || near(place)) words.push(tokens[place]);
      else if (words.at(-1) !== "…") words.push("…");
    }
    if (words.length) line.append(html("span.context", words.join(" ")), " ");
  }
  for (const part of parts(frame).sort((a, b) => a.start - b.start)) {
    plain(part.start);
    line.append(role(tokens, part, marked.has(identity(part)), asking?.(part), terse), " ");
    place = Math.max(place, part.end);
  }
  plain(tokens.length);
  return line;
}

function role(tokens, part, differs, linked, terse) {
  const meaning = part.guessed ? GUESSED : meaningOf(part.roleset, part.label) || part.description;
  const confidence = part.confidence != null && `confidence ${percent(part.confidence)}`;
  const title = [meaning, part.construction, confidence].filter(Boolean).join("\n");
  const label = (differs ? "≠ " : "") + (part.shown ?? part.label);
  const doubt = isDoubtful(part) && html("span.doubt", `${percent(part.confidence)} sure`);
  const gloss = !terse && meaning;
  // The label sits on as many words as it is wide, and the others may wrap.
  const width = Math.max(1.2 * label.length, Math.min(0.8 * (gloss || "").length, WIDEST_GLOSS));
  const [first, rest] = [[], tokens.slice(part.start, part.end)];
  while (rest.length && first.join(" ").length < width) first.push(rest.shift());
  return html(
    linked ? "a.role" : "span.role",
    linked,
    { class: roleClass(part.label), title: title || null },
    { class: differs && "differs" },
    { class: doubt && "doubtful" },
    { class: part.shown && "predicate" },
    { class: part.guessed && "guessed" },
    html(
      "span.first",
      html("span.heading", html("span.label", label), doubt),
      gloss && html("span.meaning", gloss),
      first.join(" "),
    ),
    rest.map((word) => ` ${word}`),
  );
}
