// Where the keys of a review take the selection: from part to part, or along the parser's phrases.

import { overlap } from "./reasons.js";

const size = ({ start, end }) => end - start;
const holds = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;

/** A frame's most doubtful role, or else its predicate. */
export function firstSelection({ predicate, roles }) {
  const { start, end } = roles.toSorted((a, b) => a.confidence - b.confidence)[0] ?? predicate;
  return { from: start, till: end };
}

/** Each key, what it does, and the words that it selects. */
export function moves(selection, { predicate, roles }, bounds, length) {
  const own = selection || predicate;
  const { start, end } = own;
  const word = (place) => ({ start: place, end: place + 1 });
  const parts = [predicate, ...roles];
  function beside(place) {
    if (place < 0 || place >= length) return own;
    return parts.find((part) => holds(part, word(place)) && !overlap(part, own)) ?? word(place);
  }
  const phrases = bounds
    .map(([from, till]) => ({ start: from, end: till }))
    .filter((phrase) => !overlap(phrase, predicate))
    .sort((a, b) => size(a) - size(b));
  const wider = phrases.find((phrase) => holds(phrase, own) && size(phrase) > size(own));
  const narrower = phrases.findLast((phrase) => holds(own, phrase) && size(phrase) < size(own));
  return [
    ["ArrowLeft", "previous", beside(start - 1)],
    ["ArrowRight", "next", beside(end)],
    ["Shift ArrowLeft", "a word less", { start, end: Math.max(end - 1, start + 1) }],
    ["Shift ArrowRight", "a word more", { start, end: Math.min(end + 1, length) }],
    ["+", "wider phrase", wider ?? own],
    ["-", "narrower", narrower ?? word(start)],
    ["Escape", "none", null],
  ];
}
