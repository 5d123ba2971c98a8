// One predicate's search: its analyses, the tree that they match, and each step's effect.

import { get } from "./api.js";
import { html } from "./dom.js";
import { frameLine, roleTag } from "./frames.js";
import { sentenceTree } from "./sentence-tree.js";
import { drawConstruction, unitBox } from "./structures.js";
import { constructionLink, kindName, link, name, note, score, section, table } from "./widgets.js";

const FOLD_FROM = 16; // words
const FEATURES = 8;

export async function searchSection(params, explained) {
  const { record, word, analyses } = explained;
  const { tokens } = record;
  const here = (changes, ...parts) => link("comprehend", { ...params, ...changes }, ...parts);
  const analysis = analyses.find((each) => each.steps);
  const steps = analysis?.steps ?? [];
  const step = steps[params.step - 1] ?? steps.find(({ roles }) => roles.length) ?? steps.at(-1);
  const folded = params.tree ? params.tree === "folded" : tokens.length >= FOLD_FROM;
  const toggle = folded ? ["whole", "Show the whole tree"] : ["folded", "Fold unmatched phrases"];

  return [
    section(
      `Search for “${tokens[word]}”`,
      { class: "walk" },
      wordPicker(explained, here),
      verdict(explained, analysis),
      html(
        "div.search",
        html(
          "div",
          sentenceTree(explained, steps, step, folded),
          html("p.toggle", here({ tree: toggle[0] }, { id: "fold" }, toggle[1])),
        ),
        step && stepList(analysis, step, tokens, here),
      ),
    ),
    step && (await stepSection(step, steps.indexOf(step), explained)),
    analyses.length > 1 && analysesSection(analyses, analysis, tokens, here),
    analysis?.passed_over.length > 0 && passedOver(analysis.passed_over, tokens),
  ];
}

function wordPicker({ record, candidates, word }, here) {
  const pick = (token, place) =>
    candidates.includes(place)
      ? here(
          { word: place, analysis: null, step: null },
          { id: `word-${place}`, "aria-current": place === word, "data-reveal": "body" },
          token,
        )
      : token;
  const label = { "aria-label": "Words that have a lexical construction" };
  return html(
    "nav.picker",
    label,
    record.tokens.map((token, place) => [pick(token, place), " "]),
  );
}

function verdict({ analyses, candidates, word }, analysis) {
  if (!candidates.includes(word)) return note("No lexical construction matches this word.");
  if (!analysis && analyses.length) return note("There is no such alternative.");
  if (!analysis)
    return note("A lexical construction matches, but no linked structure and sense do.");
  if (analysis !== analyses[0]) return note("This analysis lost. The winner is listed below.");
  return !analysis.frame && note("No sense scores above 0, so this word evokes no frame.");
}

const filled = (roles, tokens) =>
  roles.map(({ label, start, end }) =>
    html("div.filled", roleTag(label), " ", tokens.slice(start, end).join(" ")),
  );

function stepList({ steps, par, score: total }, current, tokens, here) {
  const item = (step, place) =>
    html(
      "li",
      here(
        { step: place + 1 },
        { "aria-current": step === current },
        { "data-key": { 1: "n", "-1": "p" }[place - steps.indexOf(current)] },
        html("span.place", place + 1),
        html("div", name(step.construction), filled(step.roles, tokens)),
        html("span.number", score(step.score)),
      ),
    );
  const sum = (label, value) => html("div.sum", label, html("span.number", score(value)));
  return html(
    "div.steps",
    html("ol", { "aria-label": "Steps" }, steps.map(item)),
    par !== 0 && sum("less par, the best that this sense’s slots can add", -par),
    sum("score", total),
  );
}

async function stepSection(step, place, { units, word, record }) {
  const construction = await get("construction", { name: step.construction });
  const evoking = ({ unit }) => units[unit].start === word && units[unit + 1]?.parent !== unit;
  function structure(caption, added) {
    const boxes = step.matched
      .toSorted((a, b) => evoking(b) - evoking(a))
      .map((match) => {
        const { name: title, features } = units[match.unit];
        const heading = [title, html("span.quiet", match.variable)];
        return evoking(match)
          ? unitBox(heading, { ...features, ...added }, { ...features, ...step.before })
          : unitBox(heading, features);
      });
    return html("div.transient", html("div.caption", caption), html("div.boxes", boxes));
  }
  return section(
    `Step ${place + 1}: ${kindName(step.kind)} construction`,
    drawConstruction(construction, constructionLink(step.construction)),
    html(
      "div.pair",
      structure("transient structure before: the matched units", step.before),
      structure("after", step.after),
    ),
    html("div.pair", shares(step), step.runner_up && runnerUp(step.runner_up, record.tokens)),
  );
}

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

function runnerUp({ construction, roles, score: total, decided_by: deciding }, tokens) {
  return html(
    "div",
    html("h3", `Its closest rival scores ${score(total)}`),
    html(
      "div.rival",
      construction ? constructionLink(construction) : "Applying nothing",
      filled(roles, tokens),
    ),
    construction && deciding.length > 0 && weights("what told them apart", deciding),
  );
}

function analysesSection(analyses, current, tokens, here) {
  const [winner] = analyses;
  const frames = analyses.map(({ frame }) => frame);
  const row = (analysis, place) =>
    html(
      "div.frame",
      { class: analysis === current && "current" },
      html(
        "div.evoker",
        here(
          { analysis: place, step: null },
          { "data-reveal": ".walk" },
          place ? `Alternative ${place}` : "Winner",
        ),
        html("div.quiet", `score ${score(analysis.score)}`, lacking(analysis.frame, winner.frame)),
      ),
      analysis.frame
        ? frameLine(tokens, analysis.frame, frames, [winner.frame])
        : html("p.words.context", "no frame"),
    );
  return section("Alternatives that lost", { class: "alternatives" }, analyses.map(row));
}

function lacking(frame, winner) {
  const labels = frame?.roles.map(({ label }) => label);
  const lacked = winner?.roles.filter(({ label }) => labels && !labels.includes(label)) ?? [];
  return lacked.length > 0 && `, without ${lacked.map(({ label }) => label).join(", ")}`;
}

function passedOver(options, tokens) {
  const row = (o) => [filled(o.roles, tokens), constructionLink(o.construction), score(o.score)];
  return section(
    "Matched, but passed over",
    table(["role", "construction", "#score"], options.map(row)),
  );
}
