// A record, by site: its hydrograph, and its volumes with how much of each period they cover.

import { countsOf } from "../api.js";
import { button, fill, html, scrollingTable } from "../dom.js";
import { quantityOf } from "../quantities.js";
import { accountOf } from "../reading.js";
import { inLabels } from "../wording.js";
import { hydrograph } from "./hydrograph.js";
import { actions, gateBasis, heading, state, tally } from "./parts.js";
import { ask } from "./request.js";

const BY_ROW = { period: null, max_gap: null, year_start: null };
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
      period: "Volumes are by this, or else by day",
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

  async load(question, signal) {
    const asked = { period: periodOf(question), format: "json" };
    const response = await ask(question, asked, signal);
    const periods = await response.json();
    const drawn = await ask(question, { ...asked, result_table: "hydrograph" }, signal);
    return {
      periods,
      readings: await drawn.json(),
      counts: countsOf(response),
      account: accountOf(response, question.calculation),
    };
  },

  show(question, { periods, readings, counts, account }) {
    const period = periodOf(question);
    const downloads = [
      ["Flows (CSV)", "flows.csv", { ...BY_ROW, format: "csv" }],
      ["Volumes (CSV)", "volumes.csv", { period, format: "csv" }],
      ["Volumes (xlsx)", "volumes.xlsx", { period, format: "xlsx" }],
    ];
    const models = new Set(periods.flatMap(({ model }) => model?.split(" ") ?? []));
    return [
      actions(question, ["Print", () => print()], downloads),
      tally("Periods", counts),
      account,
      bySite(question, periods, readings),
      gateBasis(question, [...models].join(", ") || question.model.id),
    ];
  },
};

const periodOf = ({ inputs }) => inputs.period ?? "day";
const number = (...content) => html("td", { class: "number" }, content);
const figures = (volume) => (volume === null ? "–" : VOLUME.figures(volume));

// A district's site stays in view from one answer to the next.
let chosenSite;

/** Each site's total, and the hydrograph and the periods of the one that is chosen. */
function bySite(question, periods, readings) {
  const siteOf = ({ site }) => site ?? "";
  const [sites, flows] = [periods, readings].map((rows) => Map.groupBy(rows, siteOf));
  const [own, lines] = [html("div", { id: "one-site" }), new Map()];
  function choose(site) {
    chosenSite = site;
    for (const [name, line] of lines) line.ariaCurrent = name === site ? "true" : null;
    fill(
      own,
      html("h3", {}, site ? `Hydrograph of ${site}` : "Hydrograph"),
      hydrograph(question, flows.get(site) ?? []),
      volumes(question, sites.get(site)),
    );
  }
  for (const [site, rows] of sites.size > 1 ? sites : []) {
    const name = button(site || "(no site)", () => choose(site), { class: "quiet" });
    lines.set(site, html("tr", {}, html("th", { scope: "row" }, name), totalOf(rows)));
  }
  choose(sites.has(chosenSite) ? chosenSite : siteOf(periods[0]));
  if (!lines.size) return own;
  const headings = [
    heading("Site"),
    heading("From"),
    [VOLUME.heading(question.units), "Periods fully covered"].map((it) => heading(it, "number")),
    heading("Status"),
  ];
  const table = scrollingTable("Volume by site", headings, [...lines.values()]);
  return [html("div", { id: "all-sites" }, html("h3", {}, "Volume by site"), table), own];
}

function totalOf(periods) {
  const known = periods.filter(({ volume }) => volume !== null);
  const whole = periods.filter(({ coverage }) => coverage === 1);
  const isOk = periods.every(({ status }) => status === "ok");
  return [
    html("td", {}, periods[0].start),
    number(figures(known.length ? known.reduce((sum, { volume }) => sum + volume, 0) : null)),
    number(`${whole.length} of ${periods.length}`),
    html("td", {}, state(isOk ? "ok" : known.length ? "extrapolated" : "error")),
  ];
}

function volumes(question, periods) {
  const [{ units }, title] = [question, `Volume by ${periodOf(question)}`];
  const rowOf = ({ start, volume, vol_lo: low, vol_hi: high, coverage, status, message }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, start),
      number(figures(volume)),
      number(low === null ? "–" : `${figures(low)} to ${figures(high)}`),
      // Rounded down, so that only a whole period reads 100%.
      number(`${Math.floor(1000 * coverage) / 10}% `, html("meter", { value: coverage })),
      html("td", {}, state(status)),
      html("td", { class: "remarks hint" }, inLabels(question.calculation, message)),
    );
  const measures = [VOLUME.heading(units), `90% interval (${VOLUME.symbol(units)})`, "Coverage"];
  return [
    html("h3", {}, title),
    scrollingTable(
      title,
      [
        heading("From"),
        measures.map((text) => heading(text, "number")),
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
