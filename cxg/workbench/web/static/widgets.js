// The small parts that every view is made of.

import { forget, query } from "./api.js";
import { html } from "./dom.js";

export const url = (view, params = {}) => `#/${view}${query(params)}`;

export const link = (view, params, ...parts) => html("a", { href: url(view, params) }, ...parts);

export const number = (n) => n.toLocaleString("en");

export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const score = (value) => value.toFixed(2).replace("-", "−");

export const kindName = (kind) => kind.replace("_", " ");

export function failure({ message, mayPass }) {
  const retry = { type: "button", onclick: () => go(location.hash) };
  return html("p.failure", { role: "alert" }, message, mayPass && html("button", retry, "Try again"));
}

/** Says what the page is waiting for, if that takes more than a moment. */
export async function awaiting(message, promise) {
  const notice = html("p.awaiting", { role: "status" }, message);
  document.body.append(notice);
  return promise.finally(() => notice.remove());
}

/** A note that gives way to what the promise brings, so that the page need not wait for it. */
export function later(message, promise) {
  const holder = html("div", { "aria-busy": true }, note(message));
  promise.catch(failure).then((parts) => holder.replaceWith(html("div", parts)));
  return holder;
}

export const warning = (text) => html("p.warning", { role: "status" }, text);

export const note = (...parts) => html("p.note", ...parts);

export const section = (title, ...parts) => html("section", html("h2", title), ...parts);

/** A construction's name, with the tree after its @ set back. */
export function name(text) {
  const [, roles, tree] = text.match(/^(.[^@]*)(.*)$/s);
  return html("code", roles, tree && html("span.quiet", tree));
}

export const constructionLink = (text) => link("constructicon", { name: text }, name(text));

export const verbLink = (verb, text = verb) => link("constructicon", { verb }, text);

/** Draws an address from fresh answers, even if it is the one on show. */
export function go(address) {
  const before = location.hash;
  forget();
  location.hash = address;
  if (location.hash === before) dispatchEvent(new Event("hashchange"));
}

/**
 * A form whose fields become the address. Choosing from a list or ticking a box sends it.
 * `address` may change the fields, and is told if it was such a choice.
 */
export function queryForm(view, address, ...parts) {
  function send(form, isChoice) {
    const data = new FormData(form);
    const fields = [...data.keys()].map((key) => [key, data.getAll(key).join(";")]);
    const params = address(Object.fromEntries(fields), isChoice);
    for (const each of form.querySelectorAll(".wide :is(input, textarea)")) {
      if (each.value === params[each.name]) each.defaultValue = each.value; // a draft no longer
    }
    go(url(view, params));
  }
  function onsubmit(event) {
    event.preventDefault();
    send(event.target, false);
  }
  function onchange(event) {
    if (event.target.matches("select, [type=checkbox]")) send(event.currentTarget, true);
  }
  return html("form", { onsubmit, onchange }, ...parts);
}

export const field = (label, key, params, attributes = {}) =>
  html(
    "label.field.wide",
    html("span", label),
    html("input", { id: key, name: key, value: params[key], autocomplete: "off" }, attributes, {
      spellcheck: "false",
    }),
  );

/** `options` are pairs of a value and its label. */
export const choice = (label, key, params, options) =>
  html(
    "label.field",
    html("span", label),
    html(
      "select",
      { id: key, name: key },
      options.map(([value, text]) =>
        html("option", { value, selected: `${value}` === params[key] }, text),
      ),
    ),
  );

export const corpusChoice = (params, { corpora }, key = "corpus") =>
  corpora.length > 1 &&
  choice(
    "Corpus",
    key,
    params,
    corpora.map((corpus, place) => [place, corpus.name]),
  );

export const noCorpus = (purpose) =>
  note(
    `No corpus is loaded. To ${purpose}, start with `,
    html("code", "cxg serve --corpus FILE"),
    ".",
  );

export const button = (text) => html("button", { id: "send" }, text);

/** Other things that a query may have meant, as "saw" may be see(v). */
export const seeAlso = (view, key, names, lead = "See also") =>
  names.length > 0 &&
  html(
    "p.onward.also",
    lead,
    names.map((each) => link(view, { [key]: each }, name(each))),
  );

export const examples = (view, key, texts, params) =>
  html(
    "ul.examples",
    texts.map((text) => html("li", link(view, { ...params, [key]: text }, text))),
  );
