// Why a step was taken: its score's parts and its rival. Why a role was given, or was not.

import { html } from "./dom.js";
import { percent, roleKey, roleTag } from "./frames.js";
import { meaningOf } from "./meanings.js";
import { table } from "./tables.js";
import { constructionLink, note, score, section } from "./widgets.js";

const FEATURES = 8;
export const TIES = "A tie goes to the more frequent sense, or else by the inventory’s order.";

export const isTie = (one, other) => Math.abs(one.score - other.score) < 1e-9;

export const filled = (roles, tokens) =>
  roles.map(({ label, start, end }) =>
    html("div.filled", roleTag(label), " ", tokens.slice(start, end).join(" ")),
  );

/** The search's steps, between the written constructions that they build on and that follow. */
export const allSteps = (analysis) =>
  analysis ? [...analysis.earlier, ...analysis.steps, ...analysis.later] : [];

export const reasons = (step, tokens) =>
  step.shares
    ? html("div.pair", shares(step), step.runner_up && rival(step, tokens))
    : note("A written construction has no score and no rival: it applies wherever it matches.");

const weights = (heading, features) =>
  table(
    [heading, "#weight"],
    features.map(({ feature, said, weight }) => [html("span", { title: feature }, said), score(weight)]),
  );

function shares({ parts, features, score: total }) {
  const [strongest, rest] = [features.slice(0, FEATURES), features.slice(FEATURES)];
  return html(
    "div",
    html("h3", `Why it scores ${score(total)}`),
    parts.some(({ feature }) => feature !== "learned") && weights("part of the score", parts),
    strongest.length > 0 && weights("learned feature", strongest),
    rest.length > 0 &&
      html("details", html("summary", `${rest.length} weaker features`), weights("feature", rest)),
  );
}

function rival(step, tokens) {
  const { kind, runner_up: runnerUp } = step;
  const tied = isTie(step, runnerUp);
  const { construction, roles, score: total, decided_by: deciding = [], why } = runnerUp;
  const nothing = kind === "sense" ? "Evoking no frame" : "Giving these words no role";
  return html(
    "div",
    html("h3", `Its closest rival ${tied ? "ties with it, at" : "scores"} ${score(total)}`),
    html(
      "div.rival",
      construction ? constructionLink(construction) : nothing,
      filled(roles, tokens),
      why && html("p", why),
      tied && html("p", `The rest of the frame may tell them apart. ${TIES}`),
    ),
    construction && deciding.length > 0 && weights("what told them apart", deciding),
  );
}

/** The role that the address names, as `roleKey` writes it. */
export function askedRole(key, tokens) {
  const [, label, start, end] = key?.match(/^(.+):(\d+):(\d+)$/) ?? [];
  return label && +start < +end && +end <= tokens.length && { label, start: +start, end: +end };
}

export const overlap = (one, other) => one.start < other.end && other.start < one.end;

/** The step that gives a role, or else the one that gives its words another. */
export function stepBehind(role, steps) {
  const evokes = ({ merges }) => merges.some(({ feature }) => feature === "roleset");
  if (role.label === "V") return steps.findLast(evokes);
  const giving = (fits) => steps.findLast(({ roles }) => roles.some(fits));
  return giving((r) => roleKey(r) === roleKey(role)) ?? giving((r) => overlap(r, role));
}

/** What the address asks of the server: why a word has, or lacks, a role or a sense. */
export function questionIn({ role, sense }) {
  const { label, start, end } = askedRole(role, { length: Number.MAX_SAFE_INTEGER }) || {};
  if (label === "V") return sense ? { name: sense } : null;
  return label ? { name: label, start, end } : null;
}

export function whySection(role, sense, analysis, { record: { tokens }, answer }) {
  const frame = analysis?.frame;
  const words = `“${tokens.slice(role.start, role.end).join(" ")}”`;
  const step = stepBehind(role, allSteps(analysis));
  const isSense = role.label === "V";
  const label = isSense ? (sense ?? frame?.roleset) : role.label;
  if (!label) return null;
  const given = isSense
    ? frame?.roleset === label && frame
    : frame?.roles.find((each) => roleKey(each) === roleKey(role));
  const meaning = meaningOf(isSense ? label : frame?.roleset, role.label);
  const sure = given?.confidence != null && `, with a confidence of ${percent(given.confidence)}`;
  const [has, lacks] = isSense ? ["evokes", "does not evoke"] : ["is", "is not"];
  return section(
    `Why ${words} ${given ? has : lacks} ${label}`,
    { class: "why" },
    meaning && html("p.quiet", `${label}: ${meaning}`),
    given?.guessed && html("p", "The grammar does not know this verb, so the roleset is a guess."),
    given
      ? step && [
          html("p", "It comes from ", constructionLink(step.construction), sure, "."),
          reasons(step, tokens),
        ]
      : whyNot(answer, step, tokens),
  );
}

const whyNot = ({ offer, why, decided_by: deciding }, step, tokens) => [
  offer && offer.kind !== "sense" && html("p", constructionLink(offer.construction), ` offers it, and scores ${score(offer.score)}.`),
  html("p", why.replaceAll(/-(?=\d+\.\d\d)/g, "−")),
  step && html("div", "Instead, ", constructionLink(step.construction), filled(step.roles, tokens)),
  deciding.length > 0 && weights("what counts for the winner, against this", deciding),
];
