// One predicate's search: its analyses, the tree that they match, and each step's effect.

import { get } from "./api.js";
import { html } from "./dom.js";
import { frameLine } from "./frames.js";
import { TIES, allSteps, askedRole, filled, isTie, reasons, stepBehind, whySection } from "./reasons.js";
import { sentenceTree } from "./sentence-tree.js";
import { drawConstruction, unitBox } from "./structures.js";
import { longTable } from "./tables.js";
import { constructionLink, count, kindName, link, name, score, section } from "./widgets.js";

const FOLD_FROM = 16; // words

export async function searchSection(params, explained) {
  const { record, word, analyses } = explained;
  const { tokens } = record;
  const here = (changes, ...parts) => link("comprehend", { ...params, ...changes }, ...parts);
  const analysis = analyses.find((each) => each.steps);
  const steps = allSteps(analysis);
  const role = askedRole(params.role, tokens);
  const asked = role && stepBehind(role, steps);
  const fillsRole = ({ roles }) => roles.some(({ label }) => label !== "V"); // not just a particle
  const opening = asked || analysis?.steps.find(fillsRole) || analysis?.steps.at(-1);
  const step = steps[params.step - 1] ?? opening ?? steps.at(-1);
  const folded = params.tree ? params.tree === "folded" : tokens.length >= FOLD_FROM;
  const toggle = folded ? ["whole", "Show the whole tree"] : ["folded", "Fold unmatched phrases"];

  return [
    role && whySection(role, params.sense, analysis, explained),
    section(
      `Search for “${tokens[word]}”`,
      { class: "walk" },
      wordPicker(explained, here),
      verdict(params, explained, analysis, here),
      html(
        "div.search",
        html(
          "div",
          sentenceTree(explained, shaping(analysis, step), step, folded),
          explained.trees !== "dependency" &&
            html(
              "p.toggle",
              here({ tree: toggle[0] }, { id: "fold", "data-reveal": "" }, toggle[1]),
            ),
        ),
        step && stepList(analysis, step, tokens, here),
      ),
    ),
    step && (await stepSection(step, steps.indexOf(step), explained, step !== asked)),
    analyses.length > 1 && analysesSection(analyses, analysis, tokens, here),
    analysis?.passed_over.length > 0 && passedOver(analysis, tokens),
  ];
}

/** The steps whose units the tree shows: the search's, and one that is being looked at. */
const shaping = (analysis, step) => [...new Set([...(analysis?.steps ?? []), step])].filter(Boolean);

function wordPicker({ record, candidates, word }, here) {
  const pick = (token, place) =>
    here(
      { word: place, analysis: null, step: null, role: null, sense: null },
      { id: `word-${place}`, "aria-current": place === word, "data-reveal": ".verdict, .walk" },
      { class: candidates.includes(place) && "candidate" },
      token,
    );
  return html(
    "nav.picker",
    { "aria-label": "Words" },
    record.tokens.map((token, place) => [pick(token, place), " "]),
  );
}

function verdict({ text, corpus, sentence }, explained, analysis, here) {
  const { word, analyses, why_no_frame: whyNoFrame } = explained;
  const winner = here({ analysis: null, step: null }, { "data-reveal": ".walk" }, "See the winner.");
  const said = (...parts) => html("p.verdict", parts);
  const teach = link("teach", { text, corpus, sentence, word }, "Teach it one.");
  if (analysis === analyses[0]) return whyNoFrame && said(whyNoFrame, " ", teach);
  if (!analysis) return said("There is no such alternative. ", winner);
  const tied = `This analysis ties with the winner. ${TIES} `;
  return said(isTie(analysis, analyses[0]) ? tied : "This analysis lost. ", winner);
}

function stepList(analysis, current, tokens, here) {
  const { par, score: total, earlier, steps: searched, later } = analysis;
  const steps = allSteps(analysis);
  const item = (step, place = steps.indexOf(step)) =>
    html(
      "li",
      here(
        { step: place + 1 },
        { "aria-current": step === current, "data-reveal": ".step h2" },
        { "data-key": { 1: "n", "-1": "p" }[place - steps.indexOf(current)] },
        html("span.place", place + 1),
        html("div", name(step.construction), filled(step.roles, tokens)),
        step.set
          ? html("span.number.quiet", step.set.replaceAll("-", " "))
          : html("span.number", score(step.score)),
      ),
    );
  const sum = (label, value) => html("div.sum", label, html("span.number", score(value)));
  const list = (label, some) =>
    html(
      "ol",
      { "aria-label": label },
      some.map((step) => item(step)),
    );
  const written = (label, some, open) =>
    some.length > 0 &&
    html(
      "details",
      { open: open || some.includes(current) },
      html("summary", `${label}: ${count(some.length, "construction")}`),
      list(label, some),
    );
  return html(
    "div.steps",
    written("Before the search", earlier, false),
    list("Steps", searched),
    par !== 0 && sum("less the most that slots could add, so that senses compete alone", -par),
    sum("score", total),
    written("After the search", later, true),
  );
}

async function stepSection(step, place, { units, record }, withReasons) {
  const construction = await get("construction", { name: step.construction });
  const changed = ({ before, after }) => JSON.stringify(before) !== JSON.stringify(after);
  function structure(caption, side) {
    const boxes = step.matched
      .toSorted((a, b) => changed(b) - changed(a))
      .map((match) => {
        const { name: title, features } = units[match.unit];
        const heading = [title, html("span.quiet", match.variable)];
        const other = side === "after" ? ["ins", match.before] : ["del", match.after];
        return unitBox(heading, { ...features, ...match[side] }, other[0], {
          ...features,
          ...other[1],
        });
      });
    return html("div.transient", html("div.caption", caption), html("div.boxes", boxes));
  }
  return section(
    `Step ${place + 1}: ${kindName(step.set ?? step.kind)} construction`,
    { class: "step" },
    drawConstruction(construction, constructionLink(step.construction)),
    html(
      "div.pair",
      structure("transient structure before: the matched units", "before"),
      structure("after: what was merged is marked", "after"),
    ),
    withReasons && reasons(step, record.tokens),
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
          { analysis: place, step: null, role: null, sense: null },
          { "data-reveal": ".walk" },
          place ? `Alternative ${place}` : "Winner",
        ),
        html(
          "div.quiet",
          `score ${score(analysis.score)}`,
          place > 0 && isTie(analysis, winner) && ", a tie",
          lacking(analysis.frame, winner.frame),
        ),
      ),
      analysis.frame
        ? frameLine(tokens, analysis.frame, { rivals: frames, against: [winner.frame] })
        : html("p.words.context", "no frame"),
    );
  return section("Alternatives that lost", { class: "alternatives" }, analyses.map(row));
}

function lacking(frame, winner) {
  const labels = frame?.roles.map(({ label }) => label);
  const lacked = winner?.roles.filter(({ label }) => labels && !labels.includes(label)) ?? [];
  return lacked.length > 0 && `, without ${lacked.map(({ label }) => label).join(", ")}`;
}

function passedOver({ passed_over: options, passed_over_total: total }, tokens) {
  const row = (o) => [filled(o.roles, tokens), constructionLink(o.construction), score(o.score)];
  return section(
    "Matched, but passed over",
    { class: "passed" },
    longTable(["role", "construction", "#score"], options, row, total),
  );
}
