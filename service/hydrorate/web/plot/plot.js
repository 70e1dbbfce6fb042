// The curve through the case, with its interval, its changes of regime and what it compares with.

import { button, byId, fill, html } from "../dom.js";
import { latestOnly } from "../latest.js";
import { captionOf, curveLayers, marksOf } from "./layers.js";
import { cut, Strip, ticksIn } from "./strip.js";
import { sweep } from "./sweep.js";

const HEADROOM = 1.1;

export function createPlot(catalog) {
  const region = byId("plot");
  const showNone = (...why) => fill(region, html("p", { class: "absent computed" }, why));
  const plot = latestOnly({
    region,
    delay: 150,
    load: (question, signal) => question.results && sweep(catalog, question, signal),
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
  const [low, high] = swept.interval ?? [];
  const { reference } = calculation.plot;
  const regimeOf = (row) => row.status !== "error" && (row.regime ?? true);
  const pieces = cut(rows, (row, before) => regimeOf(row) !== regimeOf(before)).filter(([first]) =>
    regimeOf(first),
  );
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
  const [right, top] = placed(Math.max(end, point[0]), Math.max(...heights.filter(Number.isFinite)));
  const strip = new Strip([0, right], [0, HEADROOM * top || 1]);
  function dot(kind, what, at) {
    const title = `${what}: ${across.rounded(at[0], units)}, ${up.rounded(at[1], units)}`;
    return strip.put(html("i", { class: `dot ${kind}`, title }), ...placed(...at));
  }
  const references = reference && model.id !== "hec22" ? pieces : [];
  const lines = [
    ...curveLayers(strip, pieces, pointsOf, [up.name, low, high], `Computed by ${model.id}`),
    ["reference", "HEC-22", references.map((it) => strip.line(pointsOf(it, reference), "reference"))],
  ];
  const dots = [
    ["dot run", "Measured", runs.map(({ id, at }) => dot("run", `Run ${id}, measured`, at))],
    ["dot case", "This case", [dot("case", "This case, computed", point)]],
  ];

  const changes = regimeChanges(pieces, x);
  const starts = changes.map(({ at, after }) => [across.toPage(at), after]);
  const dividers = starts.map(([at]) => strip.line(strip.yRange.map((y) => [at, y]), "divider"));
  const names = changes.length && strip.names([[0, changes[0].before], ...starts]);
  const notes = [
    ...changes.map(
      ({ at, before, after }) => `From ${before} to ${after} near ${across.rounded(at, units)}.`,
    ),
    note,
    measured?.note,
    measured?.runs.length > runs.length && "Runs beyond the end of the curve are left out.",
  ];
  return [
    html("h3", {}, `${up.label} against ${across.term}`),
    html(
      "div",
      { class: "strips computed" },
      strip.draw(up.heading(units), [marksOf(lines), dividers], names, marksOf(dots)),
      strip.axis(ticksIn(strip.xRange, 5), across.heading(units)),
    ),
    captionOf([...lines, ...dots], notes.filter(Boolean).join(" ")),
  ];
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
