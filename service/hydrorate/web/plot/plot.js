// The curve through the case, with its interval, its changes of regime and what it compares with.

import { inTime } from "../api.js";
import { button, byId, fill, html, svg } from "../dom.js";
import { latestOnly } from "../latest.js";
import { Chart } from "./chart.js";
import { sweep } from "./sweep.js";

export function createPlot(catalog) {
  const region = byId("plot");
  const showNone = (...why) => fill(region, html("p", { class: "absent computed" }, why));
  const plot = latestOnly({
    region,
    delay: 150,
    load: (question, signal) =>
      question.results && inTime(() => sweep(catalog, question, signal)),
    show: (question, curve) =>
      curve ? fill(region, figureOf(question, curve)) : showNone("Nothing to plot for this case."),
    fail: (question, problem) =>
      showNone(
        `No plot: ${problem.message}. `,
        problem.mayPass && button("Try again", () => plot.ask(question)),
      ),
  });
  return plot;
}

function figureOf({ calculation, model, units }, { swept, x, end, point, rows, measured, note }) {
  const [across, up] = [swept.quantities[x], swept.quantities[swept.answer]];
  const placed = (xValue, yValue) => [across.toPage(xValue), up.toPage(yValue)];
  const pointsOf = (some, name) => some.map((row) => placed(row[x], row[name]));
  const told = (xValue, yValue) => `${across.rounded(xValue, units)}, ${up.rounded(yValue, units)}`;

  const [low, high] = swept.interval ?? [];
  const { reference } = calculation.plot;
  const pieces = stretches(rows, (row) => row.status !== "error" && (row.regime ?? true));
  const curves = pieces.flatMap(byStatus);
  const bands = pieces.filter((piece) => piece.every((row) => row[high] != null));
  const references = reference && model.id !== "hec22" ? pieces : [];
  const runs = (measured?.runs ?? [])
    .map((run) => ({
      id: run.run,
      at: [across.convert(run[x], "si", units), up.convert(run.length, "si", units)],
    }))
    .filter(({ at }) => at[0] <= end);

  const heights = [
    ...rows.flatMap((row) => [row[up.name], row[high], row[reference]]),
    ...runs.map(({ at }) => at[1]),
    point[1],
  ];
  const chart = new Chart(
    { title: across.heading(units), most: across.toPage(Math.max(end, point[0])) },
    { title: up.heading(units), most: up.toPage(Math.max(...heights.filter(Number.isFinite))) },
  );
  const curvesOf = (status) =>
    curves
      .filter((each) => each.status === status)
      .map((each) => chart.line(pointsOf(each.rows, up.name), `curve ${status}`));
  const layers = [
    [
      "band",
      "90% interval",
      bands.map((piece) =>
        chart.area([...pointsOf(piece, low), ...pointsOf(piece, high).reverse()], "band"),
      ),
    ],
    [
      "reference",
      "HEC-22",
      references.map((piece) => chart.line(pointsOf(piece, reference), "reference")),
    ],
    ["curve", `Computed by ${model.id}`, curvesOf("ok")],
    ["curve extrapolated", "Computed, extrapolated", curvesOf("extrapolated")],
    [
      "run",
      "Measured",
      runs.map(({ id, at }) =>
        chart.dot(placed(...at), "run", `Run ${id}, measured: ${told(...at)}`),
      ),
    ],
    [
      "case",
      "This case",
      [chart.dot(placed(...point), "case", `This case, computed: ${told(...point)}`)],
    ],
  ].filter(([, , marks]) => marks.length);

  const changes = regimeChanges(pieces, x);
  const dividers = changes.map(({ at }) => across.toPage(at));
  const notes = [
    ...changes.map(
      ({ at, before, after }) => `From ${before} to ${after} near ${across.rounded(at, units)}.`,
    ),
    note,
    measured?.note,
    measured?.runs.length > runs.length && "Runs beyond the end of the curve are left out.",
  ];
  const title = `${up.label} against ${across.term}`;
  return [
    html("h3", {}, title),
    chart.draw(
      title,
      changes.map(({ before, after }, index) =>
        chart.divider(dividers[index], index ? "" : before, after, dividers[index + 1]),
      ),
      layers.map(([, , marks]) => marks),
    ),
    captionOf(layers, notes.filter(Boolean).join(" ")),
  ];
}

/** Unbroken runs of rows that share a key. Rows whose key is false belong to none. */
function stretches(rows, keyOf) {
  const found = [];
  rows.forEach((row, index) => {
    if (!keyOf(row)) return;
    if (!index || keyOf(rows[index - 1]) !== keyOf(row)) found.push([]);
    found.at(-1).push(row);
  });
  return found;
}

/** A step with one extrapolated end is drawn as extrapolated. */
export function byStatus(rows) {
  const steps = rows.slice(1).map((to, index) => {
    const from = rows[index];
    return { from, to, status: from.status === "ok" ? to.status : from.status };
  });
  return stretches(steps, (step) => step.status).map((same) => ({
    status: same[0].status,
    rows: [same[0].from, ...same.map((step) => step.to)],
  }));
}

/** A row at zero has no flow, and so no regime to change from. */
function regimeChanges(pieces, x) {
  return pieces
    .slice(1)
    .map(([first], index) => [pieces[index].at(-1), first])
    .filter(([last, first]) => last[x] > 0 && last.regime !== first.regime)
    .map(([last, first]) => ({
      at: (last[x] + first[x]) / 2,
      before: last.regime,
      after: first.regime,
    }));
}

/** A legend of `[kind, caption]` layers, and a note. */
export function captionOf(layers, note) {
  const legend = layers.map(([kind, caption]) => html("li", {}, swatch(kind), caption));
  return html(
    "figcaption",
    { class: "computed" },
    html("ul", { class: "legend" }, legend),
    html("p", { class: "hint" }, note),
  );
}

function swatch(kind) {
  const shapes = {
    band: ["rect", { width: 22, height: 12 }],
    run: ["circle", { cx: 11, cy: 6, r: 4 }],
    case: ["circle", { cx: 11, cy: 6, r: 4 }],
  };
  const [tag, place] = shapes[kind] ?? ["line", { x2: 22, y1: 6, y2: 6 }];
  return svg(
    "svg",
    { viewBox: "0 0 22 12", "aria-hidden": "true" },
    svg(tag, { class: kind, ...place }),
  );
}
