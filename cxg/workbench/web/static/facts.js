// What stands under a frame: its constructions, its status and its paraphrases.

import { post } from "./api.js";
import { html } from "./dom.js";
import { namedOf } from "./frames.js";
import { constructionLink, failure, link, note } from "./widgets.js";

const named = (name) => link("constructicon", { name }, { class: "chip" }, name);

export function frameFacts(frame, ...more) {
  const { constructions = [], status, cue, source } = frame;
  const names = namedOf(frame);
  const signs = [cue && `by “${cue.text}”`, source && `source “${source.text}”`].filter(Boolean);
  return html(
    "div.facts",
    names.map(named),
    !names.length && constructions.map(constructionLink),
    status && html("span.status", html("b", { class: status }, status), " ", signs.join(", ")),
    more,
  );
}

/** Closed ones are only asked for when they are opened. */
export async function paraphrases(asked, open) {
  const list = html("div");
  async function fill() {
    const found = await post("paraphrases", asked);
    const clause = (each) => html("li", each.text, " ", namedOf(each).map(named));
    list.replaceChildren(
      found.why_none ? note(`None: ${found.why_none}.`) : html("ul", found.paraphrases.map(clause)),
      ...found.unused.map((why) => note(`${why}.`)),
    );
  }
  const filled = () => fill().catch((error) => list.replaceChildren(failure(error)));
  if (open) await filled();
  const ontoggle = () => list.childElementCount || filled();
  return html("details.paraphrases", { open, ontoggle }, html("summary", "Paraphrases"), list);
}
