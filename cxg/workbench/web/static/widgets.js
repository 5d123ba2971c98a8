// The small parts that every view is made of.

import { forget, query } from "./api.js";
import { html } from "./dom.js";

export const url = (view, params = {}) => `#/${view}${query(params)}`;

export const link = (view, params, ...parts) => html("a", { href: url(view, params) }, ...parts);

export const number = (n) => n.toLocaleString("en");

export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const score = (value) => value.toFixed(2).replace("-", "−");

export const kindName = (kind) => kind.replace("_", " ");

export const failure = (error) => html("p.failure", { role: "alert" }, error.message);

export const note = (...parts) => html("p.note", ...parts);

export const section = (title, ...parts) => html("section", html("h2", title), ...parts);

/** A construction's name, with the tree after its @ set back. */
export function name(text) {
  const [, roles, tree] = text.match(/^(.[^@]*)(.*)$/s);
  return html("code", roles, tree && html("span.quiet", tree));
}

export const constructionLink = (text) => link("constructicon", { name: text }, name(text));

/** A form whose fields become the address. Choosing from a list or ticking a box sends it. */
export function queryForm(view, kept, ...parts) {
  function onsubmit(event) {
    event.preventDefault();
    const data = new FormData(event.target);
    const fields = [...data.keys()].map((key) => [key, data.getAll(key).join(";")]);
    const before = location.hash;
    forget();
    location.hash = url(view, { ...kept(data), ...Object.fromEntries(fields) });
    if (location.hash === before) dispatchEvent(new Event("hashchange"));
  }
  function onchange(event) {
    if (event.target.matches("select, [type=checkbox]")) event.currentTarget.requestSubmit();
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

export const corpusChoice = (params, { corpora }) =>
  corpora.length > 1 &&
  choice(
    "Corpus",
    "corpus",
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

/** A heading that starts with # belongs to a column of numbers. */
export function table(headings, rows) {
  const numeric = (column) => ({ class: headings[column].startsWith("#") && "number" });
  const heading = (text, column) => html("th", numeric(column), text.replace("#", ""));
  const row = (cells) =>
    html(
      "tr",
      cells.map((cell, column) => html("td", numeric(column), cell)),
    );
  return html(
    "table",
    html("thead", html("tr", headings.map(heading))),
    html("tbody", rows.map(row)),
  );
}

export function pager(view, params, total, size) {
  const page = pageOf(params);
  const last = Math.ceil(total / size);
  const turn = (to, key, text) =>
    link(
      view,
      { ...params, page: to },
      { id: `page-${key}`, "data-key": key, "data-reveal": "body" },
      text,
    );
  return (
    (last > 1 || page > 1) &&
    html(
      "nav.pager",
      { "aria-label": "Pages" },
      page > 1 ? turn(Math.max(Math.min(page - 1, last), 1), "p", "← Previous") : html("span"),
      html("span.quiet", `page ${number(page)} of ${number(last)}`),
      page < last ? turn(page + 1, "n", "Next →") : html("span"),
    )
  );
}

const pageOf = (params) => Math.max(parseInt(params.page) || 1, 1);

export const paging = (params, limit) => ({ offset: (pageOf(params) - 1) * limit, limit });

export const examples = (view, key, texts, params) =>
  html(
    "ul.examples",
    texts.map((text) => html("li", link(view, { ...params, [key]: text }, text))),
  );
