// A logger's record: its hydrograph, and its volumes with how much of each period they cover.

import { countsOf } from "../api.js";
import { html, scrollingTable } from "../dom.js";
import { quantityOf } from "../quantities.js";
import { accountOf } from "../reading.js";
import { hydrograph } from "./hydrograph.js";
import { actions, gateBasis, heading, notes, state, tally } from "./parts.js";
import { readingsOf, RESULT_PREFIX } from "./readings.js";
import { ask } from "./request.js";

const MOST_READINGS = 200_000;
const BY_ROW = { period: null, max_gap: null };
const LOGGED = ["time", "date", "tz_cd", "am_pm", "openings"];
const VOLUME = quantityOf({ name: "volume", kind: "number", units: { si: "m³", us: "acre-ft" } });
const LOG = `time,opening (m),upstream_depth (m),tailwater_depth (m)
2026-06-14 00:00,0.4,3.01,2.21
2026-06-14 02:00,0.4,3.01,2.21
2026-06-14 04:00,0.4,3.01,2.21
2026-06-14 06:00,0.5,3.00,2.25
2026-06-14 08:00,0.6,2.98,2.29
2026-06-14 10:00,0.8,2.96,2.37
2026-06-14 12:00,0.9,2.95,2.41
2026-06-14 14:00,0.9,2.95,2.41
2026-06-14 16:00,0.9,2.95,2.41
2026-06-14 18:00,0.9,2.95,2.41
2026-06-14 20:00,0.9,2.95,2.41
2026-06-14 22:00,0.9,2.95,2.41
2026-06-15 00:00,0.9,2.95,2.41
2026-06-15 02:00,0.9,2.95,2.41
2026-06-15 04:00,0.9,-9999,2.41
2026-06-15 06:00,0.9,-9999,2.41
2026-06-15 08:00,0.8,2.96,2.37
2026-06-15 10:00,0.7,2.97,2.33
2026-06-15 12:00,0.6,2.98,2.29
2026-06-15 14:00,0.6,2.98,2.29
2026-06-15 16:00,0.5,3.00,2.25
2026-06-15 18:00,0.4,3.01,2.21
2026-06-15 20:00,0.4,3.01,2.21
2026-06-15 22:00,0.4,3.01,2.21
2026-06-16 00:00,0.4,3.01,2.21
`;

export const RECORD = {
  tab: "Gate record",
  path: "/radial-gate/record",
  view: {
    without: LOGGED,
    inView: ["gates", "canal_width", "sill_elevation", "max_gap", "timezone"],
    hints: {
      period: "Volumes are by this. Blank for the hydrograph alone",
      max_gap: "Longest time between two good readings that is bridged",
    },
  },
  sources: [
    {
      part: "table",
      label: "Record",
      hint: "A logger's times, openings, and depths or levels",
      example: LOG,
    },
  ],

  example: ({ width, radius, trunnion_height: trunnionHeight }) => ({
    width: width[0],
    radius: radius[0],
    trunnion_height: trunnionHeight[0],
    period: "day",
  }),

  async load(question, isWanted) {
    const { period } = question.inputs;
    const periods = period && (await (await ask(question, { format: "json" }, isWanted)).json());
    const byRow = { ...BY_ROW, format: "json", prefix: RESULT_PREFIX };
    const response = await ask(question, byRow, isWanted);
    const counts = countsOf(response);
    const account = accountOf(response, question.calculation);
    if (counts.ok + counts.extrapolated + counts.error <= MOST_READINGS)
      return { periods, counts, account, readings: await readingsOf(response) };
    await response.body.cancel();
    return { periods, counts, account };
  },

  show(question, { periods, counts, account, readings }) {
    const tooLong = `A hydrograph is drawn for up to ${MOST_READINGS.toLocaleString("en")} rows.`;
    const downloads = [
      ["Flows (CSV)", "flows.csv", { ...BY_ROW, format: "csv" }],
      periods && ["Volumes (CSV)", "volumes.csv", { format: "csv" }],
      periods && ["Volumes (xlsx)", "volumes.xlsx", { format: "xlsx" }],
    ];
    return [
      actions(question, ["Print", () => print()], downloads.filter(Boolean)),
      tally("Readings", counts),
      account,
      readings ? hydrograph(question, readings) : html("p", {}, tooLong),
      periods ? volumes(question, periods) : readings && notes(readings, placeOf),
      gateBasis(question, (periods ?? readings)?.[0]?.model ?? question.model.id),
    ];
  },
};

const placeOf = ({ written }) => `at ${written}`;

function volumes({ inputs, units }, periods) {
  const title = `Volume by ${inputs.period}`;
  const number = (...content) => html("td", { class: "number" }, content);
  const rowOf = ({ start, volume, vol_lo: low, vol_hi: high, coverage, status, message }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, start),
      number(volume === null ? "–" : VOLUME.figures(volume)),
      number(low === null ? "–" : `${VOLUME.figures(low)} to ${VOLUME.figures(high)}`),
      // Rounded down, so that only a whole period reads 100%.
      number(`${Math.floor(1000 * coverage) / 10}% `, html("meter", { value: coverage })),
      html("td", {}, state(status)),
      html("td", { class: "remarks hint" }, message),
    );
  const figures = [VOLUME.heading(units), `90% interval (${VOLUME.symbol(units)})`, "Coverage"];
  return [
    html("h3", {}, title),
    scrollingTable(
      title,
      [
        heading("From"),
        figures.map((text) => heading(text, "number")),
        heading("Status"),
        heading("Remarks"),
      ],
      periods.map(rowOf),
    ),
    html(
      "p",
      { class: "hint" },
      "A volume is of the covered time only. Its interval allows nothing for sensors or gaps.",
    ),
  ];
}
