// Tables and pages of results. Neither ends without saying what is left.

import { html } from "./dom.js";
import { link, note, number } from "./widgets.js";

export const MOST = 1000; // rows in one answer of the server
const FIRST = 15;
const LAST_PAGE = 1e6;

const numeric = (heading) => ({ class: heading.startsWith("#") && "number" });

const row = (headings, cells) =>
  html(
    "tr",
    cells.map((cell, column) => html("td", numeric(headings[column]), cell)),
  );

/** A heading that starts with # belongs to a column of numbers. */
export function table(headings, rows) {
  const heading = (text) => html("th", numeric(text), text.replace("#", ""));
  return html(
    "table",
    html("thead", html("tr", headings.map(heading))),
    html(
      "tbody",
      rows.map((cells) => row(headings, cells)),
    ),
  );
}

/** The first items, and a button for more. `total` also counts those that the server held back. */
export function longTable(headings, items, cells, total = items.length) {
  const whole = table(headings, []);
  const [body] = whole.tBodies;
  const foot = html("div");
  function more() {
    const next = items.slice(body.rows.length, Math.max(FIRST, 3 * body.rows.length));
    body.append(...next.map((item) => row(headings, cells(item))));
    const shown = `${number(body.rows.length)} of ${number(total)}`;
    button.textContent = `Show more (${shown} shown)`;
    if (body.rows.length === total) foot.remove();
    else if (body.rows.length === items.length) foot.replaceChildren(note(`${shown} are listed.`));
  }
  const button = html("button.more", { type: "button", onclick: more });
  foot.append(button);
  const holder = html("div", whole, foot);
  more();
  return holder;
}

/** The page that the address asks for or, if that is past the end, the last. */
export async function paged(params, limit, ask, totalOf) {
  const turnTo = async (page) => ({ ...(await ask({ offset: (page - 1) * limit, limit })), page });
  const found = await turnTo(Math.min(Math.max(parseInt(params.page) || 1, 1), LAST_PAGE));
  const last = Math.max(Math.ceil((totalOf(found) ?? 0) / limit), 1);
  return { ...(found.page > last ? await turnTo(last) : found), last };
}

export function pager(view, params, { page, last }, top = null) {
  const turn = (to, key, text) =>
    link(
      view,
      { ...params, page: to },
      { id: `page-${key}`, "data-key": key, "data-reveal": top },
      text,
    );
  return (
    last > 1 &&
    html(
      "nav.pager",
      { "aria-label": "Pages" },
      page > 1 ? turn(page - 1, "p", "← Previous") : html("span"),
      html("span.quiet", `page ${number(page)} of ${number(last)}`),
      page < last ? turn(page + 1, "n", "Next →") : html("span"),
    )
  );
}
