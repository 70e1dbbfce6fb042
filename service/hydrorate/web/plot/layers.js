// What the plot and the hydrograph both draw. A layer is its `[kind, caption, marks]`.

import { hint, html, svg } from "../dom.js";
import { cut } from "./strip.js";

/** The interval and the curve of some unbroken `pieces`, from the names of their rows' results. */
export function curveLayers(strip, pieces, pointsOf, [name, low, high], caption) {
  const band = (rows) =>
    strip.area([...pointsOf(rows, low), ...pointsOf(rows, high).reverse()], "band");
  const runs = pieces.flatMap(byStatus);
  const curves = (status) =>
    runs
      .filter((run) => run.status === status)
      .map(({ rows }) => strip.line(pointsOf(rows, name), `curve ${status}`));
  const banded = pieces.filter((rows) => rows.every((row) => row[high] != null));
  return [
    ["band", "90% interval", banded.map(band)],
    ["curve", caption, curves("ok")],
    ["curve extrapolated", "Computed, extrapolated", curves("extrapolated")],
  ];
}

/** A step with one extrapolated end is drawn as extrapolated. */
function byStatus(rows) {
  // A lone row is a line of no length, whose round ends make a dot.
  const steps = rows.slice(rows.length > 1 ? 1 : 0).map((to, at) => {
    const from = rows[at];
    return { from, to, status: from.status === "ok" ? to.status : from.status };
  });
  return cut(steps, (step, before) => step.status !== before.status).map((same) => ({
    status: same[0].status,
    rows: [same[0].from, ...same.map((step) => step.to)],
  }));
}

export const marksOf = (layers) => layers.map(([, , marks]) => marks);

/** A legend of the layers, but for those whose list of marks is empty, and a note. */
export function captionOf(layers, note) {
  const legend = layers
    .filter(([, , marks]) => marks?.length !== 0)
    .map(([kind, caption]) => html("li", {}, swatch(kind), caption));
  return html("figcaption", { class: "computed" }, html("ul", { class: "legend row" }, legend), hint(note));
}

function swatch(kind) {
  if (kind.startsWith("dot")) return html("i", { class: kind });
  const line = svg("line", { class: kind, x2: 22, y1: 6, y2: 6 });
  return svg("svg", { viewBox: "0 0 22 12", "aria-hidden": "true" }, line);
}
