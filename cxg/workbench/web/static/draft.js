// A frame while it is being corrected. Like all state, it lives in the address.

import { frameAt, roleKey } from "./frames.js";
import { askedRole, overlap } from "./reasons.js";

export const NO_FRAME = "none";

/** The address's draft, or else the frame that the word now has. */
export function readDraft(params, record, word) {
  const { tokens } = record;
  const now = frameAt(record, word);
  const predicate = { start: word, end: now?.predicate.end ?? word + 1 };
  const place = ({ label, start, end }) => ({ label, start, end });
  if (!params.roleset) {
    return { roleset: now?.roleset ?? NO_FRAME, predicate, roles: now?.roles.map(place) ?? [] };
  }
  const parts = (params.roles ?? "").split(";").map((key) => askedRole(key, tokens));
  const own = parts.find((part) => part?.label === "V" && part.start === word);
  return {
    roleset: params.roleset,
    predicate: own ? { start: word, end: own.end } : predicate,
    roles: parts.filter((part) => part && part.label !== "V"),
  };
}

export const draftParams = ({ roleset, predicate, roles }) => ({
  word: predicate.start,
  roleset,
  roles: [{ ...predicate, label: "V" }, ...roles].map(roleKey).join(";"),
});

/** The words from `from` up to `till`. Without a `till`, a second click may still extend it. */
export function readSelection({ from, till }, tokens) {
  return from != null && askedRole(`selection:${from}:${till ?? Number(from) + 1}`, tokens);
}

const isOnce = (label) => /^ARG[\dA]$/.test(label);

/** The draft once these words have the label: V for the predicate, and null for none. */
export function labelled(draft, { start, end }, label) {
  const selected = { label, start, end };
  const roles = draft.roles.filter(
    (role) => !overlap(role, selected) && !(role.label === label && isOnce(label)),
  );
  let { predicate } = draft;
  if (label === "V" && start <= predicate.end && predicate.start <= end) {
    predicate = { start: Math.min(start, predicate.start), end: Math.max(end, predicate.end) };
  } else if (label) roles.push({ ...selected, label: label === "V" ? "C-V" : label });
  if (label !== "V" && start > predicate.start && start < predicate.end) {
    predicate = { start: predicate.start, end: start };
  }
  return { ...draft, predicate, roles };
}

/** As a frame that can be drawn, or nothing. */
export const drawable = (draft) => (draft.roleset === NO_FRAME ? undefined : draft);
