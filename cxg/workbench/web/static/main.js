// The address is the whole state: #/view?name=value. A view is a function from it to elements.

import { get } from "./api.js";
import * as comprehend from "./comprehend.js";
import * as constructicon from "./constructicon.js";
import * as errors from "./errors.js";
import * as network from "./network.js";
import * as search from "./search.js";
import { count, failure } from "./widgets.js";

const VIEWS = new Map(Object.entries({ comprehend, constructicon, network, errors, search }));
const main = document.querySelector("main");
let latest = 0;
let shown = null;
let revealing = null; // a selector for what the link last followed wants in sight

async function render() {
  const turn = ++latest;
  const [, name, rest] = location.hash.match(/^#?\/?([^?]*)(.*)$/);
  const view = VIEWS.has(name) ? name : "comprehend";
  const params = Object.fromEntries(new URLSearchParams(rest));
  main.ariaBusy = "true";
  let parts;
  try {
    const grammar = await get("grammar");
    const size = Object.values(grammar.constructions).reduce((sum, n) => sum + n, 0);
    document.querySelector("#grammar").textContent =
      `${grammar.name} · ${count(size, "construction")}`;
    const { form, results } = VIEWS.get(view);
    const found = await results(params, grammar).catch(failure);
    parts = [form(params, grammar), found];
  } catch (error) {
    parts = [failure(error)];
  }
  if (turn === latest) show(view, parts.flat(Infinity).filter(Boolean));
}

function show(view, parts) {
  const focused = document.activeElement;
  const [same, scrolled] = [view === shown, scrollY];
  main.replaceChildren(...parts);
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
  if (twin?.selectionStart != null) twin.selectionStart = twin.value.length;
  scrollTo(0, history.state?.scrolled ?? (same ? scrolled : 0));
  if (revealing) document.querySelector(revealing)?.scrollIntoView();
  revealing = null;
}

function centre(element) {
  const box = element.closest(".scrolls");
  const [inner, outer] = [element, box].map((each) => each.getBoundingClientRect());
  box.scrollLeft = inner.x - outer.x + (inner.width - outer.width) / 2;
  box.scrollTop = inner.y - outer.y + Math.min(inner.height - outer.height, 0) / 2;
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
  if (!link || link.hash === location.hash) return;
  history.replaceState({ scrolled: scrollY }, ""); // for the back button
  revealing = link.dataset.reveal;
}

history.scrollRestoration = "manual";
addEventListener("click", leave);
addEventListener("hashchange", render);
addEventListener("keydown", shortcut);
render();
