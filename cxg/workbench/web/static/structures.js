// Feature structures, and constructions as Fluid Construction Grammar draws them.

import { html } from "./dom.js";
import { kindName, number } from "./widgets.js";

const lines = (values = []) => [values].flat().flatMap((value) => value.split(/(?<=\),) /));

/** A feature has one value or a list. Those that `old` lacks are marked as new. */
export function unitBox(title, features, old = features) {
  const rows = Object.entries(features).map(([feature, values]) => [
    html("dt", `${feature}:`),
    html(
      "dd",
      lines(values).map((line) => html(lines(old[feature]).includes(line) ? "div" : "ins", line)),
    ),
  ]);
  return html("div.box", html("div.title", title), html("dl", rows));
}

/** What it contributes stands to the left of the arrow, and its conditions to the right. */
export function drawConstruction(construction, title = `${construction.name}-cxn`) {
  const { kind, frequency, contributing, conditional } = construction;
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
    html(
      "div.parts",
      part("contributing part", contributing),
      html("div.arrow", { "aria-hidden": true }, "⟵"),
      part("conditional part", conditional),
    ),
  );
}
