// Feature structures, and constructions as Fluid Construction Grammar draws them.

import { html } from "./dom.js";
import { kindName, number } from "./widgets.js";

const lines = (values = []) => [values].flat().flatMap((value) => value.split(/(?<=\),) /));

/** A feature has one value or a list. Those that `other` lacks are set in a `mark` element. */
export function unitBox(title, features, mark = "ins", other = features) {
  const rows = Object.entries(features).map(([feature, values]) => [
    html("dt", `${feature}:`),
    html(
      "dd",
      lines(values).map((line) => html(lines(other[feature]).includes(line) ? "div" : mark, line)),
    ),
  ]);
  return html("div.box", html("div.title", title), html("dl", rows));
}

/** What it contributes stands to the left of the arrow, and its conditions to the right. */
export function drawConstruction(construction, title = `${construction.name}-cxn`) {
  const { kind, frequency, description, contributing, conditional } = construction;
  const part = (caption, units) =>
    html(
      "div.part",
      html("div.caption", caption),
      html(
        "div.boxes",
        Object.entries(units).map(([unit, features]) => unitBox(unit, features)),
      ),
    );
  return html(
    "figure.construction",
    html("figcaption", title, html("span", ` (${kindName(kind)}, frequency ${number(frequency)})`)),
    kind === "written" && description && html("p.gloss", description),
    html(
      "div.parts",
      part("contributing part", contributing),
      html("div.arrow", { "aria-hidden": true }, "⟵"),
      part("conditional part", conditional),
    ),
  );
}
