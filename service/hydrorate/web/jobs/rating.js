// A gate's rating card: a row for each water level, and a column for each opening or flow.

import { dataTable, hint, html } from "../dom.js";
import { tidy } from "../quantities.js";
import { inLabels } from "../wording.js";
import { actions, gateBasis, stateOf, STATUS_WORDS, tally, titleBlock } from "./parts.js";
import { ask } from "./request.js";

const MOST_CELLS = 5000;
const MOST_NOTES = 8;
// As many as fit across a sheet of paper. The rest go on in further tables.
const MOST_COLUMNS = 10;
const LEVELS = ["upstream_depth", "upstream_level", "tailwater_depth", "tailwater_level"];
// What heads the columns, and what fills the cells.
const BY_OPENING = ["opening", "discharge"];
const BY_FLOW = ["discharge", "opening"];
const MARKS = { ok: "", extrapolated: "*" };

export const RATING = {
  tab: "Rating card",
  path: "/radial-gate/rating",
  view: {
    inView: ["discharge", "gates", "canal_width", "gate_name"],
    usExample: { upstream_depth: "8; 9; 10", tailwater_depth: "7", opening: "0.5:4.5:0.5" },
    hints: {
      discharge: "Wanted flows through all the gates, in place of the opening",
      gate_name: "It heads the workbook's card",
    },
  },
  displaces: {
    discharge: ["opening"],
    openings: ["opening"],
    upstream_level: ["upstream_depth"],
    tailwater_level: ["tailwater_depth"],
  },
  listHints: { openings: "With wanted flows, those of the gates that are held" },
  sources: [],
  example: (declared) => ({
    ...declared,
    upstream_depth: declared.upstream_depth.replaceAll(",", "; "),
  }),

  load: async (question, signal) =>
    (await ask(question, { format: "json", layout: "rows" }, signal)).json(),

  show(question, cells) {
    const { calculation, units } = question;
    const { quantities } = calculation;
    const levels = LEVELS.filter((name) => name in cells[0]);
    const [across, found] = "discharge" in question.inputs ? BY_FLOW : BY_OPENING;
    const axes = { levels, across: quantities[across], found: quantities[found] };
    const placeOf = (cell) =>
      [...levels, across]
        .filter((name) => cell[name] != null)
        .map((name) => `${quantities[name].term} ${quantities[name].exact(cell[name], units)}`)
        .join(", ");
    const byStatus = [...Map.groupBy(cells, ({ status }) => status)];
    const tooMany = `Up to ${MOST_CELLS} cells are shown here. The downloads have them all.`;
    return [
      actions(question, "Print", [
        ["Table (CSV)", "rating.csv", { format: "csv" }],
        ["Card (xlsx)", "rating.xlsx", { format: "xlsx" }],
      ]),
      titleBlock(question),
      tally("Cells", Object.fromEntries(byStatus.map(([status, some]) => [status, some.length]))),
      cells.length > MOST_CELLS ? html("p", {}, tooMany) : card(question, axes, cells),
      notes(calculation, cells, placeOf),
      gateBasis(question, cells[0].model),
    ];
  },
};

function card({ calculation, units }, { levels, across, found }, cells) {
  const { quantities } = calculation;
  const rows = [...Map.groupBy(cells, (cell) => levels.map((name) => cell[name]).join()).values()];
  function cellOf({ status, message, [found.name]: value }) {
    const text = status === "error" ? "–" : found.figures(value) + MARKS[status];
    return html("span", { class: status, title: inLabels(calculation, message) || null }, text);
  }
  const ofLevels = levels.map((name) => ({
    heading: quantities[name].heading(units),
    heads: true,
    cell: ([first]) => String(tidy(first[name], 7)),
  }));
  const columns = rows[0].map(({ [across.name]: value }, at) => ({
    heading: value == null ? "As set" : across.exact(value, units),
    kind: "number",
    cell: (row) => cellOf(row[at]),
  }));
  const title = `${found.heading(units)} at each ${across.term}`;
  const tables = [];
  for (let at = 0; at < columns.length; at += MOST_COLUMNS)
    tables.push(dataTable(title, [...ofLevels, ...columns.slice(at, at + MOST_COLUMNS)], rows));
  return [
    html("h3", {}, title),
    html("div", { class: "rating stack" }, tables),
    hint("A discharge is that of all the gates. * is extrapolated, and – is refused."),
  ];
}

/** The first message of each cause, the gravest first. */
function notes(calculation, cells, placeOf) {
  const gravity = ({ status }) => Object.keys(STATUS_WORDS).indexOf(status);
  const remarked = cells.filter(({ message }) => message);
  const causes = [...Map.groupBy(remarked, ({ status, codes }) => `${status} ${codes}`).values()];
  causes.sort(([one], [other]) => gravity(other) - gravity(one));
  const note = ([first, ...others]) => {
    const more = others.length ? ` and ${others.length} more` : "";
    const words = inLabels(calculation, first.message);
    return html("li", {}, stateOf(first.status), ` at ${placeOf(first)}${more}: ${words}`);
  };
  return html(
    "ul",
    { class: "notes" },
    causes.slice(0, MOST_NOTES).map(note),
    causes.length > MOST_NOTES && html("li", {}, "The download has the other remarks."),
  );
}
