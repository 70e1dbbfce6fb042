// A record, by site: its hydrograph, and its volumes with how much of each period they cover.

import { countsOf } from "../api.js";
import { button, dataTable, fill, hint, html } from "../dom.js";
import { quantityOf } from "../quantities.js";
import { accountOf } from "../reading.js";
import { inLabels } from "../wording.js";
import { hydrograph } from "./hydrograph.js";
import { actions, gateBasis, stateOf, tally, titleBlock } from "./parts.js";
import { ask } from "./request.js";

const BY_ROW = { period: null, max_gap: null, year_start: null };
const LOGGED = ["time", "date", "tz_cd", "am_pm", "openings"];
const VOLUME = quantityOf({ name: "volume", kind: "number", units: { si: "m³", us: "acre-ft" } });
// Every two hours, in tenths of a metre or quarters of a foot. A null is a sensor's fault.
const OPENED = [4, 4, 4, 5, 6, 8, 9, 9, 9, 9, 9, 9, 9, 9, null, null, 8, 7, 6, 6, 5, 4, 4, 4, 4];

function madeUpLog(unit, scale, [upstream, tailwater]) {
  const lines = OPENED.map((steps, at) => {
    const time = new Date(Date.UTC(2026, 5, 14, 2 * at)).toISOString().slice(0, 16);
    const opening = scale * (steps ?? 9);
    const cells = [opening, steps ? upstream - opening / 8 : -9999, tailwater + 0.4 * opening];
    return [time.replace("T", " "), ...cells.map((cell) => Number(cell.toFixed(2)))].join(",");
  });
  const header = `time,opening (${unit}),upstream_depth (${unit}),tailwater_depth (${unit})`;
  return [header, ...lines, ""].join("\n");
}

export const RECORD = {
  tab: "Gate record",
  path: "/radial-gate/record",
  view: {
    without: LOGGED,
    inView: ["gates", "canal_width", "sill_elevation", "max_gap", "timezone"],
    hints: {
      period: "Volumes are by this, or else by day",
      openings_logged: "Sampled, where a blank position is no data. On change, where it is the last",
      max_gap: "Longest time between two good readings that is bridged",
    },
  },
  sources: [
    {
      part: "table",
      label: "Record",
      advice: "A logger's times, openings, and depths or levels",
      examples: { si: madeUpLog("m", 0.1, [3.06, 2.05]), us: madeUpLog("ft", 0.25, [10, 7]) },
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
      actions(question, "Print", downloads),
      titleBlock(question),
      tally("Periods", counts),
      account,
      bySite(question, periods, readings),
      gateBasis(question, [...models].join(", ") || question.model.id),
    ];
  },
};

const periodOf = ({ inputs }) => inputs.period ?? "day";
const siteOf = ({ site }) => site ?? "";
const figures = (volume) => (volume === null ? "–" : VOLUME.figures(volume));

// A district's site stays in view from one answer to the next.
let chosenSite;

/** Each site's total, and the hydrograph and the periods of one, or on paper of them all. */
function bySite(question, periods, readings) {
  const [sites, flows] = [periods, readings].map((rows) => Map.groupBy(rows, siteOf));
  const own = html("div", { id: "one-site", class: "stack" });
  const totals = sites.size > 1 && totalsOf(question, [...sites.values()], choose);
  const partsOf = (site) => [
    html(
      "div",
      { class: "hydrograph" },
      html("h3", {}, site ? `Hydrograph of ${site}` : "Hydrograph"),
      hydrograph(question, flows.get(site) ?? []),
    ),
    volumes(question, sites.get(site)),
  ];
  function choose(site) {
    chosenSite = site;
    for (const line of totals ? totals.querySelectorAll("tbody tr") : [])
      line.ariaCurrent = line.dataset.site === site ? "true" : null;
    fill(own, partsOf(site));
  }
  window.onbeforeprint = () => own.isConnected && fill(own, [...sites.keys()].map(partsOf));
  window.onafterprint = () => own.isConnected && choose(chosenSite);
  choose(sites.has(chosenSite) ? chosenSite : siteOf(periods[0]));
  return [totals, own];
}

function totalsOf({ units }, sites, choose) {
  const known = (periods) => periods.filter(({ volume }) => volume !== null);
  const totalOf = (periods) =>
    known(periods).reduce((sum, { volume }) => (sum ?? 0) + volume, null);
  const covered = (periods) =>
    `${periods.filter(({ coverage }) => coverage === 1).length} of ${periods.length}`;
  function statusOf(periods) {
    if (periods.every(({ status }) => status === "ok")) return "ok";
    return known(periods).length ? "extrapolated" : "error";
  }
  const nameOf = ([first]) =>
    button(first.site || "(no site)", () => choose(siteOf(first)), { class: "quiet" });
  const columns = [
    { heading: "Site", heads: true, cell: nameOf },
    { heading: "From", cell: ([{ start }]) => start },
    { heading: VOLUME.heading(units), kind: "number", cell: (periods) => figures(totalOf(periods)) },
    { heading: "Periods fully covered", kind: "number", cell: covered },
    { heading: "Status", cell: (periods) => stateOf(statusOf(periods)) },
  ];
  const table = dataTable("Volume by site", columns, sites, ([it]) => ({ "data-site": siteOf(it) }));
  return html("div", { id: "all-sites" }, html("h3", {}, "Volume by site"), table);
}

function volumes(question, periods) {
  const [{ calculation, units }, title] = [question, `Volume by ${periodOf(question)}`];
  const intervalOf = ({ vol_lo: low, vol_hi: high }) =>
    low === null ? "–" : `${figures(low)} to ${figures(high)}`;
  // Rounded down, so that only a whole period reads 100%.
  const coverageOf = ({ coverage }) => [
    `${Math.floor(1000 * coverage) / 10}% `,
    html("meter", { value: coverage }),
  ];
  const columns = [
    { heading: "From", heads: true, cell: ({ start }) => start },
    { heading: VOLUME.heading(units), kind: "number", cell: ({ volume }) => figures(volume) },
    { heading: `90% interval (${VOLUME.symbol(units)})`, kind: "number", cell: intervalOf },
    { heading: "Coverage", kind: "number", cell: coverageOf },
    { heading: "Status", cell: ({ status }) => stateOf(status) },
    { heading: "Remarks", kind: "remarks", cell: (row) => hint(inLabels(calculation, row.message)) },
  ];
  return [
    html("h3", {}, title),
    dataTable(title, columns, periods),
    hint("A volume is of the covered time only. Its interval allows nothing for sensors or gaps."),
  ];
}
