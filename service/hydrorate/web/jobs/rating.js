// A gate's rating card: a row for each water level, and a column for each opening or flow.

import { html, scrollingTable } from "../dom.js";
import { tidy } from "../quantities.js";
import { inLabels } from "../wording.js";
import { actions, gateBasis, heading, notes, tally } from "./parts.js";
import { ask } from "./request.js";

const MOST_CELLS = 5000;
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
  listHints: { openings: "With wanted flows, those of the gates that are held" },
  sources: [],
  example: (declared) => ({
    ...declared,
    upstream_depth: declared.upstream_depth.replaceAll(",", "; "),
  }),

  load: async (question, isWanted) =>
    (await ask(question, { format: "json", layout: "rows" }, isWanted)).json(),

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
      actions(
        question,
        ["Print", () => print()],
        [
          ["Table (CSV)", "rating.csv", { format: "csv" }],
          ["Card (xlsx)", "rating.xlsx", { format: "xlsx" }],
        ],
      ),
      tally("Cells", Object.fromEntries(byStatus.map(([status, some]) => [status, some.length]))),
      cells.length > MOST_CELLS ? html("p", {}, tooMany) : card(question, axes, cells),
      notes(cells, (cell) => `at ${placeOf(cell)}`, calculation),
      gateBasis(question, cells[0].model),
    ];
  },
};

function card({ calculation, units }, { levels, across, found }, cells) {
  const { quantities } = calculation;
  const rows = [...Map.groupBy(cells, (cell) => levels.map((name) => cell[name]).join()).values()];
  const headingOf = ({ [across.name]: value }) =>
    heading(value == null ? "As set" : across.exact(value, units), "number");
  const cellOf = ({ status, message, [found.name]: value }) =>
    html(
      "td",
      { class: `number ${status}`, title: inLabels(calculation, message) || null },
      status === "error" ? "–" : found.figures(value) + MARKS[status],
    );
  const rowOf = (row) =>
    html(
      "tr",
      {},
      levels.map((name) => html("th", { scope: "row" }, `${tidy(row[0][name], 7)}`)),
      row.map(cellOf),
    );
  const title = `${found.heading(units)} at each ${across.term}`;
  const tableOf = (some) =>
    scrollingTable(
      title,
      [levels.map((name) => heading(quantities[name].heading(units))), some[0].map(headingOf)],
      some.map(rowOf),
    );
  const tables = [];
  for (let at = 0; at < rows[0].length; at += MOST_COLUMNS)
    tables.push(tableOf(rows.map((row) => row.slice(at, at + MOST_COLUMNS))));
  return [
    html("h3", {}, title),
    html("div", { class: "rating" }, tables),
    html(
      "p",
      { class: "hint" },
      "A discharge is that of all the gates. * is extrapolated, and – is refused.",
    ),
  ];
}
