// The named constructions, and what the corpora showed of a whole-frame construction.

import { get } from "./api.js";
import { html } from "./dom.js";
import { frameLine } from "./frames.js";
import { learnMeanings } from "./meanings.js";
import { longTable } from "./tables.js";
import * as ui from "./widgets.js";

/** An example with its roles marked. */
export const marked = ({ text, tokens, frame }, terse) =>
  html(
    "div.example",
    frame ? frameLine(tokens, frame, { terse, whole: true }) : html("p.words", text),
    !terse && ui.link("comprehend", { text }, "Open →"),
  );

const withoutTree = (name) => name.split("@")[0].replaceAll("+", " ");

export async function gallery() {
  const named = await get("named");
  await learnMeanings(named.flatMap(({ frames }) => frames.map(({ frame }) => frame)));
  const verb = ({ lemma, count }, at) => [at > 0 && " · ", ui.verbLink(lemma), ` ${ui.number(count)}`];
  const card = ({ name, description, frequency, verbs, instances, frames }) =>
    html(
      "section.card",
      html(
        "h2",
        ui.link("constructicon", { name }, name),
        html("span.quiet", ui.count(frequency, "frame")),
      ),
      html("p.gloss", description),
      frames.map((example) => marked(example, true)),
      instances.map((each) => html("p.quiet", "mostly ", html("code", withoutTree(each.name)))),
      html("p.quiet", verbs.map(verb)),
    );
  return named.length > 0 && html("div.gallery", named.map(card));
}

export function usage({ verbs, instances, instance_of: named }) {
  const verb = ({ lemma, count }) => [ui.verbLink(lemma), ui.number(count)];
  const whole = ({ name, count }) => [ui.constructionLink(name), ui.number(count)];
  const listed = (title, items, row, kind) =>
    items.length > 0 &&
    html("div", { class: kind }, longTable([`${title} (${ui.number(items.length)})`, "#frames"], items, row));
  return (
    verbs.length > 0 &&
    ui.section(
      "In the training corpora",
      html(
        "div.pair.usage",
        listed("verb", verbs, verb, "verbs"),
        listed("instance", instances, whole, "instances"),
        listed("an instance of", named, whole, "instances"),
      ),
    )
  );
}

export const buildsOn = (sources) =>
  Object.entries(sources).map(([feature, names]) =>
    html(
      "p.sources",
      html("span.quiet", html("code", feature), " comes from "),
      names.map((name, place) => [place > 0 && ", ", ui.constructionLink(name)]),
    ),
  );
