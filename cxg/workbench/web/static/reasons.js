// Why a step was taken: its score's parts and its rival. Why a role was given, or was not.

import { html } from "./dom.js";
import { percent, roleKey, roleTag } from "./frames.js";
import { meaningOf } from "./meanings.js";
import { table } from "./tables.js";
import { constructionLink, note, score, section } from "./widgets.js";

const FEATURES = 8;
const OFFERS = 3;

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
    features.map((f) => [html("code", f.feature), score(f.weight)]),
  );

function shares({ shares: parts, features = [], score: total }) {
  const [strongest, rest] = [features.slice(0, FEATURES), features.slice(FEATURES)];
  return html(
    "div",
    html("h3", `Why it scores ${score(total)}`),
    Object.keys(parts).join() !== "learned" &&
      table(
        ["share", "#score"],
        Object.entries(parts).map(([part, value]) => [part, score(value)]),
      ),
    strongest.length > 0 && weights("learned feature", strongest),
    rest.length > 0 &&
      html("details", html("summary", `${rest.length} weaker features`), weights("feature", rest)),
  );
}

function rival({ kind, runner_up: runnerUp }, tokens) {
  const { construction, roles, score: total, decided_by: deciding = [], why } = runnerUp;
  const nothing = kind === "sense" ? "Evoking no frame" : "Giving these words no role";
  return html(
    "div",
    html("h3", `Its closest rival scores ${score(total)}`),
    html(
      "div.rival",
      construction ? constructionLink(construction) : nothing,
      filled(roles, tokens),
      why && html("p", why),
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

export function whySection(role, analysis, tokens) {
  const { frame, passed_over: passedOver } = analysis;
  const words = `“${tokens.slice(role.start, role.end).join(" ")}”`;
  const step = stepBehind(role, allSteps(analysis));
  const isFrame = role.label === "V";
  const given = isFrame ? frame : frame.roles.find((each) => roleKey(each) === roleKey(role));
  const label = isFrame ? frame.roleset : role.label;
  const meaning = meaningOf(frame.roleset, role.label);
  const sure = given?.confidence != null && `, with a confidence of ${percent(given.confidence)}`;
  return section(
    `Why ${words} ${given ? (isFrame ? "evokes" : "is") : "is not"} ${label}`,
    { class: "why" },
    meaning && html("p.quiet", `${label}: ${meaning}`),
    given
      ? step && html("p", "It comes from ", constructionLink(step.construction), sure, ".")
      : whyNot(role, step, passedOver, tokens),
    step && reasons(step, tokens),
  );
}

function whyNot(role, step, passedOver, tokens) {
  const offers = passedOver.filter(({ roles }) => roles.some((r) => roleKey(r) === roleKey(role)));
  const offer = ({ construction, score: total }) =>
    html("p", constructionLink(construction), ` offers it, and scores only ${score(total)}.`);
  return [
    offers.length
      ? offers.slice(0, OFFERS).map(offer)
      : note("Under this sense, no slot or modifier that matched gives these words that role."),
    step &&
      html("div", "Instead, ", constructionLink(step.construction), filled(step.roles, tokens)),
  ];
}
