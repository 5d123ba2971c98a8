// A frame drawn over the words of its sentence.

import { html } from "./dom.js";

const CONTEXT = 5; // words kept on either side of a frame, and of a long gap in it

export function roleClass(label) {
  const [, core] = label.match(/^(?:[RC]-)?(?:ARG)?(V|\d|A)\b/) ?? [];
  return `role-${{ V: "v", 0: 0, 1: 1, 2: 2, undefined: "m" }[core] ?? 3}`;
}

export const roleTag = (label) => html("span.tag", { class: roleClass(label) }, label);

export const frameAt = (record, word) =>
  record.frames.find(({ predicate }) => predicate.start === word);

const parts = (frame) =>
  frame ? [{ ...frame.predicate, label: "V", shown: frame.roleset }, ...frame.roles] : [];

const identity = (part) => [part.shown ?? part.label, part.start, part.end].join();

/** The parts of one frame that another lacks. */
export function differences(frame, other) {
  const theirs = new Set(parts(other).map(identity));
  return parts(frame).filter((part) => !theirs.has(identity(part)));
}

/**
 * `rivals` are other analyses of the same predicate. What one of them lacks is marked, and all are
 * cut from the same words, so that they line up.
 */
export function frameLine(tokens, frame, rivals = [], against = rivals) {
  const marked = new Set(against.flatMap((rival) => differences(frame, rival)).map(identity));
  const all = [frame, ...rivals].flatMap(parts);
  const near = (place) => all.some((p) => place >= p.start - CONTEXT && place < p.end + CONTEXT);
  const line = html("p.words");
  let place = 0;
  function plain(end) {
    const words = [];
    for (; place < end; place++) {
      if (near(place)) words.push(tokens[place]);
      else if (words.at(-1) !== "…") words.push("…");
    }
    if (words.length) line.append(html("span.context", words.join(" ")), " ");
  }
  for (const part of parts(frame).sort((a, b) => a.start - b.start)) {
    plain(part.start);
    line.append(role(tokens, part, marked.has(identity(part))), " ");
    place = Math.max(place, part.end);
  }
  plain(tokens.length);
  return line;
}

function role(tokens, part, differs) {
  const confidence = part.confidence != null && `confidence ${part.confidence.toFixed(2)}`;
  const title = [part.description, part.construction, confidence].filter(Boolean).join("\n");
  const label = (differs ? "≠ " : "") + (part.shown ?? part.label);
  // The label sits on as many words as it is wide, and the others may wrap.
  const [first, rest] = [[], tokens.slice(part.start, part.end)];
  while (rest.length && first.join(" ").length < 1.2 * label.length) first.push(rest.shift());
  return html(
    "span.role",
    { class: roleClass(part.label), title: title || null },
    { class: differs && "differs" },
    { class: part.shown && "predicate" },
    html("span.first", html("span.label", label), first.join(" ")),
    rest.map((word) => ` ${word}`),
  );
}
