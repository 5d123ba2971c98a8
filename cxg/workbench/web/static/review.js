// Review: the frames of the user's own text, the most doubtful first, each settled by a few keys.
// Every key presses a link or a button that is on show.

import { get, send } from "./api.js";
import { choices, isSame, sensesOf, side } from "./correcting.js";
import { html } from "./dom.js";
import { NO_FRAME, draftParams, drawable, readDraft } from "./draft.js";
import { frameAt } from "./frames.js";
import { whenFinished } from "./progress.js";
import { firstSelection, moves } from "./selecting.js";
import * as ui from "./widgets.js";

const MODIFIER_KEYS = {
  ...{ TMP: "t", LOC: "l", MNR: "m", ADV: "a", ADJ: "j", DIS: "d", NEG: "n", MOD: "o" },
  ...{ CAU: "c", PRP: "p", GOL: "g", DIR: "r", EXT: "e" },
};
const SHOWN_AS = { ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", Delete: "Del" };
const ALSO = { Backspace: "Delete", "=": "+" };
let redraw = null; // draws the word on show from another address, with nothing to wait for
let tabbed = false; // Enter then follows the link that Tab reached
let complaint = null; // why the last answer was refused, until the page has said so

export const form = () => null;

export async function results(params) {
  const asked = params.sentence && { sentence: params.sentence, word: params.word };
  async function ask() {
    const found = await get("review", asked);
    return { ...found, finished: found.ready, done: found.ranked, total: found.sentences };
  }
  async function report(found) {
    const said = complaint && ui.failure(complaint);
    complaint = null;
    const body = found.item ? await reviewing(params, found) : ending(found);
    return html("div.review", progress(found), said, body);
  }
  return whenFinished(ask, "Finding the doubtful frames", report).catch((error) => {
    if (error.field !== "review") throw error;
    const command = html("code", "cxg serve --review FILE");
    return ui.note("To go through the frames of your own text, start with ", command, ".");
  });
}

function key(name) {
  const shown = name.replace(/\w+$/, (last) => SHOWN_AS[last] ?? last);
  return [{ "data-press": name }, html("kbd", { "aria-hidden": true }, shown)];
}

function keyOf(label) {
  const [, number, modifier] = label?.match(/^ARG(?:(\d)|M-(\w+))$/) ?? [];
  const name = number ?? MODIFIER_KEYS[modifier] ?? { V: "v", null: "Delete" }[label];
  return name && key(name);
}

function progress({ file, reviewed, skipped, due, ranked, sentences, previous }) {
  const counts = [`${ui.number(reviewed)} reviewed`, skipped > 0 && `${ui.number(skipped)} skipped`];
  const sofar =
    ranked < sentences && ` so far (${ui.number(ranked)} of ${ui.count(sentences, "sentence")} ranked)`;
  return html(
    "p.tally",
    html("progress", { value: reviewed + skipped, max: reviewed + skipped + due || 1 }),
    html("span", [...counts, `${ui.number(due)} to go`].filter(Boolean).join(" · "), sofar),
    html("span.quiet", "Each answer is saved in ", html("code", file)),
    previous && ui.link("review", previous, key("b"), "Back"),
  );
}

const ending = ({ file, first_skipped: skipped }) =>
  ui.section(
    "No frame is left to review",
    ui.note("To learn from it, run ", html("code", `cxg learn ${file} -g bundled -o mine.cxg`)),
    skipped && ui.link("review", skipped, "Look again at a frame that was skipped"),
  );

async function reviewing(given, { item }) {
  const { sentence, word, record, lemma, saved, phrases, context, typable } = item;
  const { tokens } = record;
  const now = frameAt(record, word);
  const settled = saved?.frame ? { tokens, frames: [saved.frame] } : record;
  const frames = [now, readDraft(given, settled, word)];
  const senses = await sensesOf(tokens[word], lemma, given.find, frames);
  const state = saved && html("span.quiet", saved.frame ? " · reviewed" : " · skipped");
  const holder = html("section.correction", { "aria-busy": "false" });

  function draw(address) {
    const draft = readDraft(address, settled, word);
    const start = !address.roleset && firstSelection(frameAt(settled, word) ?? draft);
    const params = { ...start, ...address, sentence, word };
    const part = choices("review", params, tokens, draft, { after: {}, keyOf });
    const wanted = drawable(draft);
    const none = { ...draft, roleset: NO_FRAME, roles: [] };
    const same = isSame(now, wanted);
    const answer = (label, name, frame, plain) =>
      html("button", { class: plain && "plain", onclick: () => save(frame) }, key(name), label);
    const move = ([name, label, to]) =>
      html("a", { href: part.address({ from: to?.start, till: to?.end }) }, key(name), label);
    const chosen = part.selection?.start;
    holder.replaceChildren(
      html(
        "div",
        html("h2", `“${tokens[word]}”`, state),
        html("p.around", context[0], " ", html("b", record.text), " ", context[1]),
        side("grammar", tokens, now, { whole: true, against: same ? [] : [wanted] }),
        !same && side("corrected", tokens, wanted, { whole: true, against: [now] }),
        html(
          "div.actions",
          answer(same ? "Confirm" : "Save the correction", "Enter", wanted ?? none),
          answer("No frame", "x", none, true),
          !saved?.frame && answer("Skip", "s", { predicate: draft.predicate }, true),
          typable &&
            !same &&
            ui.link("teach", { text: record.text, ...draftParams(draft) }, "Teach it as a rule →"),
          html("div.said"),
        ),
        html("h3", html("kbd", "↑"), html("kbd", "↓"), "Sense"),
        part.senses(senses),
        html("h3", "Roles (a dotted word has a frame)"),
        part.words(record),
        html(
          "nav.keys",
          { "aria-label": "Selection" },
          moves(part.selection, draft, phrases, tokens.length).map(move),
          (chosen ?? word) !== word &&
            ui.link("review", { sentence, word: chosen }, key("w"), `review “${tokens[chosen]}”`),
        ),
        wanted ? part.roles() : ui.note("Choose a sense to give this word roles."),
      ),
    );
    const current = holder.querySelector("[aria-label=Senses] [aria-current]");
    current.previousSibling?.setAttribute("data-press", "ArrowUp");
    current.nextSibling?.setAttribute("data-press", "ArrowDown");
    current.parentNode.scrollTop = current.offsetTop - current.offsetHeight;
  }

  async function save({ roleset, predicate, roles }) {
    if (holder.ariaBusy === "true") return;
    holder.ariaBusy = "true"; // and stays so, lest a second press settle a frame that is unseen
    try {
      await send("review", { tokens, roleset, ...predicate, roles, replaces: saved?.line });
      ui.go(ui.url("review"));
    } catch (error) {
      holder.ariaBusy = "false";
      const said = holder.querySelector(".said");
      if (error.field !== "revision") return said.replaceChildren(ui.failure(error));
      complaint = error;
      ui.go(ui.url("review", { sentence, word }));
    }
  }

  redraw = draw;
  draw(given);
  return holder;
}

function press(event) {
  const view = document.querySelector(".review");
  const isOwn = event.target.matches("input") || (tabbed && event.key === "Enter");
  tabbed = event.key === "Tab";
  if (!view || isOwn || event.ctrlKey || event.metaKey || event.altKey) return;
  const isArrow = event.key.startsWith("Arrow");
  const plain = ALSO[event.key] ?? event.key.replace(/^.$/, (letter) => letter.toLowerCase());
  const name = isArrow && event.shiftKey ? `Shift ${plain}` : plain;
  const target = view.querySelector(`[data-press="${CSS.escape(name)}"]`);
  // While words are selected, a digit is a role, even one that this sense lacks.
  if (!target && !(/^\d$/.test(name) && view.querySelector(".selector [aria-current]"))) return;
  event.preventDefault();
  event.stopPropagation();
  if (!target || document.querySelector("[aria-busy=true]") || (event.repeat && !isArrow)) return;
  const address = Object.fromEntries(new URLSearchParams(target.hash?.split("?")[1]));
  if (!address.roleset) return target.click();
  history.replaceState(null, "", target.hash);
  redraw(address);
}

addEventListener("keydown", press, { capture: true });
addEventListener("pointerdown", () => (tabbed = false));
