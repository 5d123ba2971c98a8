// Errors: gold against predicted, and the constructions that cause the most mistakes.

import { get } from "./api.js";
import { html } from "./dom.js";
import { doubtLegend, frameLine } from "./frames.js";
import { learnMeanings } from "./meanings.js";
import { whenFinished } from "./progress.js";
import { MOST, longTable, paged, pager, table } from "./tables.js";
import * as ui from "./widgets.js";

const PAGE = 20;
const CULPRITS = ["construction", "#mistakes", "#applied"];
const NOBODY = "(none)"; // as the server calls it
const KINDS = [
  ...["wrong label", "wrong span", "spurious role", "missed role"],
  ...["wrong sense", "spurious frame", "missed frame"],
];

export const form = (params, grammar) =>
  grammar.corpora.length > 0 &&
  ui.queryForm(
    "errors",
    (fields) => fields,
    ui.corpusChoice(params, grammar),
    ui.field("Role", "role", params, { placeholder: "ARG2", "data-key": "/" }),
    ui.field("Roleset or lemma", "roleset", params, { placeholder: "give.01" }),
    ui.field("Construction", "construction", params),
    ui.choice("Kind", "kind", params, [["", "any"], ...KINDS.map((kind) => [kind, kind])]),
    ui.button("Filter"),
  );

export const sight = () => ".failure, .wrongs";

export async function results(params, { corpora }) {
  if (!corpora.length) return ui.noCorpus("set the grammar against gold frames");
  const { corpus = 0, role, roleset, construction, kind, by } = params;
  const filters = { corpus, role, roleset, construction, kind, by, listed: MOST };
  async function ask() {
    const page = (paging) => get("errors", { ...filters, ...paging });
    const found = await paged(params, PAGE, page, ({ total }) => total);
    await learnMeanings(found.frames?.flatMap(({ gold, predicted }) => [gold, predicted]) ?? []);
    return found.scores ? { ...found, finished: true } : { ...found, total: found.sentences };
  }
  return whenFinished(ask, "Comprehending", (found) => report(params, found));
}

function report(params, found) {
  const { scores, total, mistakes, kinds, constructions, frames, hint, warning } = found;
  const narrowed = (changes, ...parts) =>
    ui.link("errors", { ...params, page: null, ...changes }, ...parts);
  const metric = ([metricName, counts]) => [
    metricName,
    ...["precision", "recall", "f1"].map((rate) => counts[rate].toFixed(1)),
  ];
  const culprit = ({ construction, mistakes: made, applied }) => [
    narrowed({ by: construction }, ui.name(construction)),
    ui.number(made),
    ui.number(applied),
  ];
  const filtered = ["role", "roleset", "construction", "kind", "by"].some((key) => params[key]);
  return html(
    "div.columns",
    warning && ui.warning(warning),
    html(
      "div",
      total > 0 &&
        ui.section(
          "Constructions that cause the most mistakes",
          { class: "culprits" },
          constructions.length > 0 &&
            longTable(CULPRITS, constructions, culprit, found.constructions_total),
          found.unattributed > 0 &&
            html(
              "p.note.unattributed",
              "No construction answers for ",
              narrowed({ by: NOBODY }, ui.count(found.unattributed, "mistake")),
              ` of the ${ui.number(mistakes)}: a role or a frame was missed, since none applied.`,
            ),
          (params.construction || params.roleset) &&
            ui.note("“Applied” counts only in the frames of the roleset and construction above."),
          params.role && ui.note(`“Applied” counts where it gave ${params.role}, or should have.`),
        ),
      total > 0 &&
        ui.section(
          "Kinds of mistake",
          table(
            ["kind", "#mistakes"],
            Object.entries(kinds).map(([kind, n]) => [narrowed({ kind }, kind), ui.number(n)]),
          ),
        ),
      ui.section(
        "Scores on the whole corpus",
        table(["metric", "#precision", "#recall", "#F1"], Object.entries(scores).map(metric)),
      ),
    ),
    ui.section(
      `${ui.count(mistakes, "mistake")} in ${ui.count(total, "frame")}`,
      { class: "wrongs" },
      hint && ui.note(hint),
      params.by &&
        html(
          "p.filter",
          "Only those that count against ",
          params.by === NOBODY ? "no construction" : ui.constructionLink(params.by),
          ". ",
          narrowed({ by: null }, "Show the others too"),
        ),
      filtered &&
        html(
          "p.onward",
          ui.link("errors", { corpus: params.corpus }, "Clear the filters"),
          found.chosen.map((name) => ui.link("constructicon", { name }, "See ", ui.name(name), " →")),
        ),
      frames.map((wrong) => wrongFrame(wrong, params.corpus ?? 0)),
      doubtLegend(frames.map(({ predicted }) => predicted)),
      pager("errors", params, found),
    ),
  );
}

function wrongFrame({ sentence, id, tokens, gold, predicted, mistakes }, corpus) {
  const word = (gold ?? predicted).predicate.start;
  const side = (caption, frame, other) =>
    html("div.side", html("div.caption", caption), frameLine(tokens, frame, { rivals: [other] }));
  const mistake = ({ kind, construction, gold: right, predicted: guess }) =>
    html(
      "li",
      html("b", kind),
      " ",
      kind === "wrong span" ? right : [guess, right].filter(Boolean).join(" instead of "),
      construction && [html("span.quiet", " by "), ui.constructionLink(construction)],
    );
  return html(
    "article.wrong",
    html(
      "div.heading",
      html("ul", mistakes.map(mistake)),
      ui.link("comprehend", { corpus, sentence, word }, { title: id }, "See why →"),
    ),
    side("gold", gold, predicted),
    side("predicted", predicted, gold),
  );
}
