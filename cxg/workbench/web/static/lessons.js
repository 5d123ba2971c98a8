// The patch: the changes that are not yet kept, what they do to a corpus, and the editor.

import { forget, get, send } from "./api.js";
import { html } from "./dom.js";
import { frameAt, frameLine } from "./frames.js";
import { forgetMeanings, learnMeanings } from "./meanings.js";
import { whenFinished } from "./progress.js";
import { paged, pager } from "./tables.js";
import { hold, unapplied } from "./unapplied.js";
import * as ui from "./widgets.js";

const PAGE = 10;
const UNAPPLIED = "The patch has an edit that is not applied: apply it, or discard it, first.";
const MERGING = "The patch has changed since you began this edit. Apply merges the two.";
let complaint = null; // why a stale change was refused, until the page has said so

const editor = () => document.querySelector("#patch");

/** A button that changes the patch and draws the page again, or else says why it could not. */
export function action(label, route, body, { then, plain, applied, refused } = {}) {
  const said = html("div.said");
  async function onclick() {
    button.disabled = true;
    try {
      if (!refused && editor().value !== editor().defaultValue) throw new Error(UNAPPLIED);
      const sent = body();
      await send(route, sent);
      applied?.(sent);
      forgetMeanings();
      ui.go(then ?? location.hash);
    } catch (error) {
      forget();
      if (error.field === "revision") {
        complaint = error;
        return ui.go(location.hash);
      }
      said.replaceChildren(ui.failure(error));
      refused?.(error);
      button.disabled = false;
    }
  }
  const button = html("button", { type: "button", class: plain && "plain", onclick }, label);
  return [button, said];
}

/** What happened to the patch that this page did not ask for. */
export function news({ notice }) {
  const said = complaint && ui.failure(complaint);
  complaint = null;
  return [said, notice && ui.warning(notice)];
}

export async function pendingSection({ changes, file, revision }, params, grammar) {
  const shown = () => ({ revision });
  const change = ({ example, changes: learned, notes }) =>
    html(
      "div.lesson",
      html("p", example ? html("code", example) : "An edit by hand"),
      notes.map((text) => ui.warning(text)),
      learned.map(({ kind, learned: what, statement }) => [
        html("div.caption", `${kind}: ${what}`),
        html("pre", statement),
      ]),
      example && !learned.length && ui.note("It was already right, and is added as a test."),
    );
  return (
    changes.length > 0 &&
    ui.section(
      `${ui.count(changes.length, "change")}, not yet kept`,
      { class: "pending" },
      changes.map(change),
      html(
        "div.actions",
        action(file ? `Keep in ${file}` : "Keep", "patch/keep", shown),
        action(changes.length > 1 ? "Undo the last" : "Undo", "patch/undo", shown, { plain: true }),
        changes.length > 1 && action("Drop all", "patch/reread", shown, { plain: true }),
      ),
      html("div.effect", await effect(params, grammar).catch(ui.failure)),
    )
  );
}

async function effect(params, { corpora }) {
  if (!corpora.length) return ui.noCorpus("see which sentences this makes better or worse");
  const corpus = params.check ?? params.corpus ?? 0;
  const size = ({ better, worse, neither }) => better + worse + neither || 0;
  const ask = () => paged(params, PAGE, (page) => get("patch/effect", { corpus, ...page }), size);
  async function report(found) {
    const { better, worse, neither, changed, total, warning } = found;
    await learnMeanings(changed.flatMap((each) => [...each.before, ...each.after, ...each.gold]));
    const { name, sentences } = corpora[corpus];
    const [all, touched] = [ui.count(sentences, "sentence"), ui.number(total)];
    return html(
      "div",
      html("h3", `${better} better, ${worse} worse, ${neither} changed but neither`),
      ui.note(`Of the ${all} of ${name}, the ${touched} that it could touch were checked.`),
      warning && ui.warning(warning),
      changed.map((each) => changedSentence(each, corpus)),
      pager("teach", params, found, ".effect"),
    );
  }
  const choice = ui.corpusChoice({ check: `${corpus}` }, { corpora }, "check");
  return [
    choice && ui.queryForm("teach", (fields) => ({ ...params, ...fields, page: null }), choice),
    await whenFinished(ask, "Checking", report),
  ];
}

function changedSentence({ sentence, id, tokens, verdict, before, after, gold }, corpus) {
  const words = [...new Set([...before, ...after].map(({ predicate }) => predicate.start))];
  function sides(word) {
    const all = Object.entries({ before, after, gold }).map(([caption, frames]) => [
      caption,
      frameAt({ frames }, word),
    ]);
    const shown = { rivals: all.map(([, frame]) => frame), against: [all[2][1]], terse: true };
    return all.map(([caption, frame]) =>
      html(
        "div.side",
        html("div.caption", caption),
        frame
          ? frameLine(tokens, frame, shown)
          : html("p.words.context", `no frame for “${tokens[word]}”`),
      ),
    );
  }
  const place = { corpus, sentence, word: words[0] };
  return html(
    "article.wrong",
    html(
      "div.heading",
      html("b", { class: verdict }, verdict),
      ui.link("teach", place, { title: id, "data-reveal": "body" }, "Correct it →"),
    ),
    words.map(sides),
  );
}

export function editorSection({ name, file, text, revision }) {
  const gutter = html("div.gutter", { "aria-hidden": true });
  const edit = unapplied(file);
  const box = html(
    "textarea",
    { id: "patch", wrap: "off", rows: 4, spellcheck: "false", "aria-label": "Patch" },
    edit?.base ?? text,
  );
  if (edit) box.value = edit.text;
  const status = html("div");
  function held() {
    if ([box.defaultValue, text].includes(box.value)) box.value = box.defaultValue = text;
    hold(file, box.value, box.defaultValue);
    const said = box.defaultValue === text ? "This edit is not applied yet." : MERGING;
    status.replaceChildren(box.value === box.defaultValue ? "" : ui.note({ role: "status" }, said));
  }
  function applied(sent) {
    box.defaultValue = sent.text; // what was typed meanwhile is an edit of that
    hold(file, box.value, sent.text);
  }
  function download({ target }) {
    URL.revokeObjectURL(target.href);
    target.href = URL.createObjectURL(new Blob([box.value], { type: "text/plain" }));
  }
  function number(faulty) {
    const line = (_, place) => html("div", { class: place + 1 === faulty && "faulty" }, place + 1);
    gutter.replaceChildren(html("div", box.value.split("\n").map(line)));
    gutter.scrollTop = box.scrollTop;
  }
  function refused({ line }) {
    number(line);
    if (!line) return;
    const lines = box.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    box.focus();
    box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    box.scrollTop = ((line - 3) * box.scrollHeight) / lines.length;
  }
  function discard() {
    box.value = box.defaultValue;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const edited = () => ({ text: box.value, base: box.defaultValue, revision });
  held();
  box.addEventListener("input", held);
  box.addEventListener("input", () => number());
  box.addEventListener("scroll", () => (gutter.scrollTop = box.scrollTop));
  new ResizeObserver(() => gutter.querySelector(".faulty") || number()).observe(box);
  return ui.section(
    file ? `The patch ${file}` : "The patch",
    { class: "patch" },
    !file && ui.note("No --patch file was given, so nothing is written: download it to save it."),
    html("div.editor", gutter, box),
    status,
    html(
      "div.actions",
      action("Apply", "patch/edit", edited, { applied, refused }),
      html("button.plain", { type: "button", onclick: discard }, "Discard the edit"),
      html("a", { href: "api/patch/text", download: name, onclick: download }, "Download"),
    ),
  );
}
