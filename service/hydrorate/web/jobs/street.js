// A street: its inlets to work on, and the service's own computation sheet.

import { html } from "../dom.js";
import { accountOf } from "../reading.js";
import { MOST_DRAWN, roadEditor } from "../road/editor.js";
import { actions, titleBlock } from "./parts.js";
import { ask, fitsProject } from "./request.js";

const IN_PROFILE = ["station", "elevation", "curve_length"];
const CURVES = ["curve_k", "curve_radius", "curve_in", "curve_out"];
const OF_ONE_POINT = [...CURVES, "station_ahead", "numbering"];
const ONE_GUTTER = ["cross_slope", "drained_width"];
// The examples name their units, so that they hold in either system.
const PROFILES = {
  si: "station (m),elevation (m),curve_length (m)\n0,105,\n250,100,100\n600,105.25,\n",
  us: "station (ft),elevation (ft),curve_length (ft)\n0,346,\n800,330,300\n2000,348,\n",
};
const RAINFALLS = {
  si: "Made-up rainfall (mm/h)\nminutes,10-yr,100-yr\n5,150,220\n10,120,175\n15,105,150\n30,75,105\n",
  us: "Made-up rainfall (in/h)\nminutes,10-yr,100-yr\n5,6,8.6\n10,4.8,6.9\n15,4.1,5.9\n30,2.9,4.2\n",
};

export const STREET = {
  tab: "Street",
  path: "/curb-inlet/layout",
  view: {
    // `place` is set by moving an inlet on the profile.
    without: [...IN_PROFILE, ...OF_ONE_POINT, "prefix", "place"],
    inView: ["rainfall_intensity", "fixed"],
    terms: { fixed: "fixed inlets", flanking: "flanking inlets" },
    hints: {
      return_period: "In years. It picks a column of the rainfall",
      check_return_period: "In years, of a second storm on the same inlets",
      rainfall_intensity: "One for all durations, in place of the rainfall above",
      flanking: "Beside each sag. No, if the sags have another outlet",
      cross_slope: "Slope across the pavement; negative where it falls away from the curb",
      left_slope: "Of the left pavement; positive towards its own curb",
      right_slope: "Of the right pavement; positive towards its own curb",
    },
  },
  displaces: Object.fromEntries(
    ["left_slope", "right_slope", "left_width", "right_width"].map((name) => [name, ONE_GUTTER]),
  ),
  listHints: { fixed: "As in 250; 19+50" },
  sources: [
    {
      part: "table",
      label: "Profile",
      advice: "A table or LandXML. Leave blank below what a column gives",
      examples: PROFILES,
    },
    {
      part: "idf",
      label: "Rainfall",
      advice: "Intensities by duration, such as NOAA's Atlas 14. Or empty it, and give one intensity",
      examples: RAINFALLS,
    },
    { part: "check_idf", label: "Check storm's rainfall", advice: "Only if it has a table of its own" },
    { part: "catalog", label: "Catalogue" },
  ],

  example(declared) {
    const inTables = [...IN_PROFILE, "rainfall_intensity"];
    const constants = Object.entries(declared).filter(([name]) => !inTables.includes(name));
    const firsts = constants.map(([name, [first]]) => [name, first]);
    return { return_period: 10, ...Object.fromEntries(firsts) };
  },

  mount: roadEditor,

  async load(question, signal, isWanted) {
    const response = await ask(question, { format: "json" }, signal);
    const inlets = await response.json();
    const along = { format: "json", result_table: "gutters" };
    const gutters = inlets.length > MOST_DRAWN ? [] : await (await ask(question, along, signal)).json();
    if (!isWanted()) return null;
    // The verdict does not wait for the sheet.
    question.job.mounted.answered(question, { inlets, gutters });
    const sheet = await (await ask(question, { format: "html" }, signal)).text();
    const account = accountOf(response, question.calculation);
    return { sheet, account, isTitled: await fitsProject(question) };
  },

  show(question, { sheet, account, isTitled }) {
    return [
      actions(question, "Print the sheet", [
        ["Table (CSV)", "street.csv", { format: "csv" }],
        ["Sheet (xlsx)", "street.xlsx", { format: "sheet" }],
        ["SWMM model", "street.inp", { format: "inp" }],
      ]),
      !isTitled && titleBlock(question),
      account,
      frameOf(sheet),
    ];
  },
};

/** A frame inherits this page's ban on inline styles, so the sheet's are adopted instead. */
function frameOf(sheet) {
  const [element, rules] = /<style>(.*?)<\/style>/s.exec(sheet);
  return html("iframe", {
    title: "Computation sheet",
    sandbox: "allow-same-origin allow-modals",
    srcdoc: sheet.replace(element, ""),
    onload({ target: { contentWindow, contentDocument } }) {
      const styles = new contentWindow.CSSStyleSheet();
      styles.replaceSync(rules);
      contentDocument.adoptedStyleSheets = [styles];
    },
  });
}
