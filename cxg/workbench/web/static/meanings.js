// What rolesets and roles mean. Only the grammar's own frames bring descriptions along, so gold
// frames and the neural backend's get theirs from here.

import { get } from "./api.js";

const AT_A_TIME = 200; // rolesets in one address
const rolesets = new Map();
let shared = {};

export const forgetMeanings = () => rolesets.clear();

/** The labels that a frame may have. One that is not described may have any numbered role. */
export function rolesOf(roleset) {
  const own = Object.keys(rolesets.get(roleset)?.roles ?? {}).filter((l) => !l.startsWith("ARGM"));
  return {
    numbered: own.length ? own : ["ARG0", "ARG1", "ARG2", "ARG3", "ARG4"],
    modifiers: Object.keys(shared).filter((label) => /^ARGM-(?!PNC|PRX)/.test(label)),
  };
}

/** To be awaited before these frames are drawn. */
export async function learnMeanings(frames) {
  const names = new Set(frames.filter(Boolean).map(({ roleset }) => roleset));
  const unknown = [...names].filter((name) => !rolesets.has(name));
  while (unknown.length) {
    const roleset = unknown.splice(0, AT_A_TIME);
    const found = await get("meanings", { roleset });
    const described = new Map(Object.entries(found.rolesets));
    for (const name of roleset) rolesets.set(name, described.get(name));
    shared = found.roles;
  }
}

/** The label V stands for the frame itself. */
export function meaningOf(roleset, label) {
  const { description, roles = {} } = rolesets.get(roleset) ?? {};
  if (label === "V") return description;
  const whole = roles[label] || shared[label];
  const [, kind, base] = label.match(/^([CR])-(.+)/) ?? [];
  if (whole || !kind) return whole;
  const meaning = meaningOf(roleset, base) || base;
  return kind === "C" ? `${meaning}, continued` : `stands for: ${meaning}`;
}
