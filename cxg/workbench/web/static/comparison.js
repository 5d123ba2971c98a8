// A sentence's frames, predicate by predicate, from one system or from several side by side.

import { html } from "./dom.js";
import { frameFacts, paraphrases } from "./facts.js";
import { differences, doubtLegend, frameAt, frameLine, roleKey } from "./frames.js";
import { count, link, note, section, url } from "./widgets.js";

/** `systems` are a `name` and a `record` each. The first is the one whose search is on show. */
export async function framesSection(params, source, systems, { word: current, main }) {
  const frames = systems.flatMap(({ record }) => record.frames);
  const words = inOrder(frames, main);
  const place = words.indexOf(current);
  const keys = { [words[place - 1]]: "[", [words[place + 1]]: "]" };
  const { tokens } = systems[0].record;
  async function row(word) {
    const all = systems.map(({ record }) => frameAt(record, word));
    const chosen = { ...params, word, analysis: null, step: null, role: null, sense: null };
    const isAsked = (part) =>
      params.role === roleKey(part) && (!part.shown || part.shown === params.sense);
    const asking = (part) => ({
      href: url("comprehend", { ...chosen, role: roleKey(part), sense: part.shown }),
      "aria-current": word === current && isAsked(part),
      "data-reveal": ".why, .verdict",
    });
    const { text, corpus, sentence } = source;
    const facts =
      all[0] &&
      frameFacts(
        all[0],
        link("teach", { text, corpus, sentence, word }, "Correct it"),
        link("comprehend", chosen, { "data-reveal": ".walk" }, "See its search"),
        await paraphrases({ ...source, word }, word === current && !all[0].auxiliary),
      );
    return html(
      "div.frame",
      word === current && { class: "current" },
      html(
        "div.evoker",
        link(
          "comprehend",
          chosen,
          { "data-key": keys[word], "data-reveal": ".frame.current" },
          { "aria-current": word === current },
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
  const list = html("div.frames", await Promise.all(words.map(row)));
  return section(systems.map(counted).join(" · "), list, doubtLegend(frames));
}

/** The predicates' places: the main one first, and last the auxiliaries and others without roles. */
function inOrder(frames, main) {
  const telling = frames.filter(({ roles, auxiliary }) => roles.length && !auxiliary);
  const rank = (word) => (word === main ? 0 : frameAt({ frames: telling }, word) ? 1 : 2);
  const words = new Set(frames.map(({ predicate }) => predicate.start));
  return [...words].sort((a, b) => rank(a) - rank(b) || a - b);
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
