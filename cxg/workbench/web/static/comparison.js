// A sentence's frames, predicate by predicate, from one system or from several side by side.

import { html } from "./dom.js";
import { frameFacts, paraphrases } from "./facts.js";
import { differences, doubtLegend, frameAt, frameLine, roleKey } from "./frames.js";
import { count, link, note, section, url } from "./widgets.js";

/** `systems` are a `name` and a `record` each. The first is the one whose search is on show. */
export async function framesSection(params, source, systems, current) {
  const frames = systems.flatMap(({ record }) => record.frames);
  const words = [...new Set(frames.map((f) => f.predicate.start))].sort((a, b) => a - b);
  const keys = {
    [words.findLast((word) => word < current)]: "[",
    [words.find((word) => word > current)]: "]",
  };
  const { tokens } = systems[0].record;
  async function row(word) {
    const all = systems.map(({ record }) => frameAt(record, word));
    const chosen = { ...params, word, analysis: null, step: null, role: null };
    const asking = (part) => ({
      href: url("comprehend", { ...chosen, role: roleKey(part) }),
      "aria-current": word === current && params.role === roleKey(part),
      "data-reveal": ".why, .verdict",
    });
    const { text, corpus, sentence } = source;
    const facts =
      all[0] &&
      frameFacts(
        all[0],
        link("teach", { text, corpus, sentence, word }, "Correct it"),
        await paraphrases({ ...source, word }, word === current && !all[0].auxiliary),
      );
    return html(
      "div.frame",
      word === current && [{ class: "current" }, { class: "focal" }],
      html(
        "div.evoker",
        link(
          "comprehend",
          chosen,
          { "data-key": keys[word], "data-reveal": "body", "aria-current": word === current },
          tokens[word],
        ),
      ),
      html(
        "div",
        systems.length === 1
          ? frameLine(tokens, all[0], { asking })
          : html(
              "div.systems",
              systems.map(({ name }, place) => cell(name, tokens, all, place, asking)),
            ),
        facts,
      ),
    );
  }
  if (!words.length) return section("Frames", note("No word evokes a frame."));
  const counted = ({ name, record }) =>
    (systems.length > 1 ? `${name}: ` : "") + count(record.frames.length, "frame");
  // Once a word is chosen, the list makes room for its search.
  const rows = await Promise.all(words.map(row));
  const list = html("div.frames", { class: params.word && "scrolls" }, rows);
  return section(systems.map(counted).join(" · "), list, doubtLegend(frames));
}

/** The first system is set against all the others, and each of those against the first. */
function cell(name, tokens, all, place, asking) {
  const frame = all[place];
  const against = place ? [all[0]] : all.slice(1);
  const same = against.every((o) => !differences(frame, o).length && !differences(o, frame).length);
  return html(
    "div.system",
    { class: !same && "disagrees" },
    html("div.caption", name, place > 0 && (same ? " · same" : " · differs")),
    frame
      ? frameLine(tokens, frame, { rivals: all, against, asking })
      : html("p.words.context", "no frame"),
  );
}
