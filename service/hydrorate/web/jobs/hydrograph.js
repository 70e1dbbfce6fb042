// One site's discharge through time, from the service's `hydrograph` table.

import { html } from "../dom.js";
import { captionOf, curveLayers, marksOf } from "../plot/layers.js";
import { cut, extent, multiples, Strip } from "../plot/strip.js";

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const STEPS = [MINUTE, 10 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY];
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 600, 1200];
const MOST_TICKS = 5;
const NOTE =
  "A gap is a refused reading, or a silence longer than the longest that is bridged. " +
  "A long record is thinned for drawing, and keeps its peaks and gaps.";

const isGood = ({ status }) => status !== "error";
const inWords = (time) => time.slice(0, 16).replace("T", " ");

export function hydrograph({ discharge, units }, rows) {
  const good = rows.filter(isGood);
  if (!good.length) return html("p", {}, "No reading has a flow to draw.");
  const [first, last] = [rows[0], rows.at(-1)];
  const [, highest] = extent(good.map((row) => row.q_hi ?? row.discharge));
  const strip = new Strip([first.moment, last.moment], [0, 1.15 * highest || 1]);
  const pieces = cut(good, (row) => row.after_gap);
  const gaps = [first, ...pieces.map((piece) => piece.at(-1))]
    .map((from, at) => [from.moment, (pieces[at]?.[0] ?? last).moment])
    .filter(([from, to]) => to > from);

  const pointsOf = (some, name) => some.map((row) => [row.moment, row[name]]);
  const layers = [
    ["gap", "Gap", gaps.map((gap) => strip.span(gap, "gap"))],
    ...curveLayers(strip, pieces, pointsOf, ["discharge", "q_lo", "q_hi"], "Computed"),
  ];
  const peak = good.reduce((most, row) => (row.discharge > most.discharge ? row : most));

  return html(
    "figure",
    {},
    html(
      "div",
      { class: "strips" },
      strip.draw(discharge.heading(units), marksOf(layers)),
      strip.axis(ticksOf(rows)),
    ),
    html(
      "p",
      {},
      `From ${inWords(first.time)} to ${inWords(last.time)}. `,
      `The peak is ${discharge.rounded(peak.discharge, units)}, at ${inWords(peak.time)}.`,
    ),
    captionOf(layers, NOTE),
  );
}

/** Round times by the record's own clock, which may change, each with its moment. */
function ticksOf(rows) {
  const clockOf = ({ time }) => Date.parse(`${time}Z`) / 1000;
  const momentOf = (clock) => {
    const near = rows.findLast((row) => clockOf(row) <= clock) ?? rows[0];
    return near.moment + clock - clockOf(near);
  };
  const [start, end] = [rows[0], rows.at(-1)].map(clockOf);
  const step = STEPS.find((each) => end - start <= MOST_TICKS * each);
  const textOf = (clock) => {
    const ofDay = clock % DAY ? { timeStyle: "short" } : { day: "numeric", month: "short" };
    const parts = step ? ofDay : { month: "short", year: "numeric" };
    return new Date(1000 * clock).toLocaleString("en-GB", { ...parts, timeZone: "UTC" });
  };
  const clocks = step ? multiples([start, end], step) : months(start, end);
  return clocks.map((clock) => [momentOf(clock), textOf(clock)]);
}

function months(start, end) {
  const [from, to] = [start, end]
    .map((clock) => new Date(1000 * clock))
    .map((date) => 12 * date.getUTCFullYear() + date.getUTCMonth());
  const step = MONTH_STEPS.find((each) => to - from < MOST_TICKS * each);
  return multiples([from, to], step)
    .map((month) => Date.UTC(Math.floor(month / 12), month % 12) / 1000)
    .filter((clock) => clock >= start);
}
