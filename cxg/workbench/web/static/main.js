// The address is the whole state: #/view?name=value. A view is a function from it to elements.

import { forget, get } from "./api.js";
import * as comprehend from "./comprehend.js";
import * as constructicon from "./constructicon.js";
import { fit, holdDrafts } from "./drafts.js";
import * as errors from "./errors.js";
import * as network from "./network.js";
import * as review from "./review.js";
import * as search from "./search.js";
import { centre, reveal } from "./sight.js";
import * as teach from "./teach.js";
import * as text from "./text.js";
import { count, failure, go, url, warning } from "./widgets.js";

const VIEWS = new Map(
  Object.entries({ comprehend, constructicon, network, errors, search, teach, text, review }),
);
// What only an address can get wrong. If the server refuses one, the view is shown without it.
const DISPENSABLE = ["corpus", "against", "sentence", "word", "analysis", "heuristic", "kind"];
const main = document.querySelector("main");
let latest = 0;
let shown = null;
let drawnFrom = null; // the state of the patch that the page shows
let grammar = null; // as last known, so that a form can be drawn while the server is silent
// A selector for what the last link wants in sight. With "" the page stays put, and with null the
// view's `sight` says what its address is about.
let revealing = null;

async function render() {
  const turn = ++latest;
  const [, name, rest] = location.hash.match(/^#?\/?([^?]*)(.*)$/);
  const view = VIEWS.has(name) ? name : "comprehend";
  const params = Object.fromEntries(new URLSearchParams(rest));
  const given = Object.keys(params).length;
  main.ariaBusy = "true";
  const { form, results, sight } = VIEWS.get(view);
  let found;
  try {
    grammar = await get("grammar");
    const size = Object.values(grammar.constructions).reduce((sum, n) => sum + n, 0);
    document.querySelector("#grammar").textContent =
      `${grammar.name} · ${count(size, "construction")}`;
    const trouble = grammar.trouble && failure(new Error(grammar.trouble));
    found = [trouble, await withoutRefused(params, () => results(params, grammar))];
    drawnFrom = stateOf(grammar);
  } catch (error) {
    found = failure(error);
  }
  if (turn !== latest) return;
  if (Object.keys(params).length < given) history.replaceState(null, "", url(view, params));
  show(view, [grammar && form(params, grammar), found].flat(Infinity).filter(Boolean));
  if (history.state?.scrolled == null) reveal(revealing ?? sight?.(params));
  revealing = null;
}

const stateOf = ({ revision, trouble }) => `${revision} ${trouble}`;

/** While the user was away, another tab or an editor may have changed the patch. */
async function catchUp() {
  if (document.hidden || !drawnFrom) return;
  forget();
  const now = await get("grammar").catch(() => null);
  if (!now || stateOf(now) === drawnFrom) return;
  revealing = "";
  go(location.hash);
}

/** Drops from `params` whatever the server refuses and the view can do without. */
async function withoutRefused(params, results) {
  try {
    return await results();
  } catch (error) {
    const { field, message } = error;
    if (!DISPENSABLE.includes(field) || !(field in params)) return failure(error);
    const left = warning(`The address had ${field}=${params[field]}, now left out (${message}).`);
    delete params[field];
    return [left, await withoutRefused(params, results)];
  }
}

function show(view, parts) {
  const focused = document.activeElement;
  const [same, scrolled] = [view === shown, scrollY];
  const restoreDrafts = holdDrafts(main, shown);
  main.replaceChildren(...parts);
  restoreDrafts(view);
  main.ariaBusy = "false";
  shown = view;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.hash.startsWith(`#/${view}`) ? "page" : null;
    if (link.ariaCurrent) {
      link.hash = location.hash.startsWith(`#/${view}`) ? location.hash : `#/${view}`;
      document.title = `${link.textContent} · cxg`;
    }
  }
  main.querySelectorAll(".scrolls .focal").forEach(centre);
  const twin = same && twinOf(focused);
  if (!focused.isConnected || !same) (twin || main).focus({ preventScroll: true });
  scrollTo(0, history.state?.scrolled ?? (same ? scrolled : 0));
}

/** What stands in the new page for the element that had the focus in the old one. */
function twinOf(old) {
  return [...main.querySelectorAll(old.tagName)].find((element) =>
    old.id ? element.id === old.id : old.href && element.href === old.href,
  );
}

function shortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (typing && event.key === "Escape") main.focus({ preventScroll: true });
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (typing || !target) return;
  event.preventDefault();
  if (target.href) return target.click();
  target.focus();
  target.select();
}

function leave(event) {
  const link = event.target.closest("a");
  if (!link) return;
  const wanted = link.dataset.reveal ?? (link.closest("header") ? "" : null);
  if (link.hash === location.hash) return reveal(wanted);
  revealing = wanted;
  history.replaceState({ scrolled: scrollY }, ""); // for the back button
}

history.scrollRestoration = "manual";
addEventListener("click", leave);
addEventListener("focus", catchUp);
addEventListener("change", ({ target }) => target.matches("[type=checkbox]") && (revealing = ""));
addEventListener("submit", () => history.replaceState(null, ""), true);
addEventListener("hashchange", render);
addEventListener("input", ({ target }) => target.matches("textarea") && fit(target));
addEventListener("keydown", shortcut);
addEventListener("resize", () => main.querySelectorAll("textarea").forEach(fit));
render();
