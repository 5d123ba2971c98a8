// Text: a whole text's entities and its events.

import { post } from "./api.js";
import { html } from "./dom.js";
import { longTable } from "./tables.js";
import { button, examples, link, note, queryForm, section } from "./widgets.js";

const EXAMPLES = [
  'Acme Corp. hired Maria Lopez on Tuesday. She will run its plant in Ohio. "We are growing. The company doubled its sales," Lopez said.',
];
const COLUMNS = ["Who", "Predicate", "What", "Whom", "When", "Status", "Kind", "Sentence"];

export function form(params) {
  const typing = { id: "text", name: "text", rows: 3, "data-key": "/" };
  const day = { id: "date", name: "date", value: params.date, placeholder: "2026-03-12", size: 10 };
  return queryForm(
    "text",
    (fields) => fields,
    html("label.field.wide", html("span", "Text"), html("textarea", typing, params.text ?? "")),
    html("label.field", html("span", "Written on"), html("input", day)),
    button("Read"),
  );
}

export const sight = ({ entity }) => (entity ? "" : ".reading");

export async function results(params) {
  const { text, date } = params;
  if (!text?.trim()) return [note("Paste a text, or try one:"), examples("text", "text", EXAMPLES)];
  const { records, events } = await post("read", { text, date: date || null });
  const chosen = Number(params.entity);
  const choose = (referent, ...parts) =>
    link("text", { ...params, entity: referent === chosen ? null : referent }, ...parts);
  const all = entities(records);
  const shown = events.filter((event) => !chosen || event.referents.includes(chosen));
  const own = all.find(({ referent }) => referent === chosen);
  return [
    html(
      "p.reading",
      records.map((record) => [marked(record, chosen, choose), " "]),
    ),
    section(
      "Entities",
      longTable(["Name", "Type", "#Mentions", "As"], all, ({ referent, name, type, mentions }) => [
        choose(referent, name ?? "unresolved"),
        type,
        mentions.length,
        [...new Set(mentions.map((mention) => mention.text))].join(" · "),
      ]),
    ),
    own && section("Why", longTable(["Mention", "Reason"], own.mentions, reason)),
    section(
      own ? `Events of ${own.name ?? "this entity"}` : "Events",
      shown.length ? longTable(COLUMNS, shown, cells) : note("There are none."),
    ),
  ];
}

/** The entities with their last names, the most often mentioned first. */
function entities(records) {
  const found = new Map();
  for (const mention of records.flatMap((record) => record.mentions)) {
    const { referent, name, type } = mention;
    const mentions = found.get(referent)?.mentions ?? [];
    mentions.push(mention);
    found.set(referent, { referent, name, type, mentions });
  }
  return [...found.values()].sort((a, b) => b.mentions.length - a.mentions.length);
}

/** A sentence in which each mention's head chooses its entity. */
function marked({ text, mentions }, chosen, choose) {
  const characters = [...text]; // the server counts code points
  const parts = [];
  let end = 0;
  for (const { head, referent, name, type, members, kind } of mentions) {
    if (head.start_char < end || (members && kind !== "pronoun")) continue;
    const about = { title: `${name ?? "unresolved"} (${type})`, class: type };
    const current = { "aria-current": referent === chosen && "true" };
    parts.push(characters.slice(end, head.start_char).join(""));
    parts.push(choose(referent, about, current, head.text));
    end = head.end_char;
  }
  return [...parts, characters.slice(end).join("")];
}

function reason({ text, trace = {} }) {
  const weighed = trace.candidates?.map(([name, chance]) => `${name ?? "unresolved"} ${chance}`);
  const ranking = weighed && `the ranker: ${weighed.join(", ") || "no candidate"}`;
  return [text, trace.construction ?? trace.rule ?? ranking ?? "first mention"];
}

function cells(event) {
  const named = (words, name) => [
    words,
    name && !words?.includes(name) && html("span.quiet", ` = ${name}`),
  ];
  return [
    named(event.who, event.who_name),
    event.predicate,
    named(event.what, event.what_name),
    named(event.whom, event.whom_name),
    named(event.when, event.when_date),
    [event.status, event.source && html("span.quiet", ` by ${event.source_name ?? event.source}`)],
    event.kind,
    link("comprehend", { text: event.sentence }, event.id),
  ];
}
