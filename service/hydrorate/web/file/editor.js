// The mapping table, of any table of any job. It is brought up to date in place, so that an answer
// never interrupts typing.

import { button, fill, html, offer, scrollingTable } from "../dom.js";
import { removeButtons } from "../reading.js";
import { InputRow, firstCells } from "./input-row.js";
import { LONG_EXPORT, placeIn } from "./places.js";

const MOST_UNUSED = 60;
const HEADINGS = ["Comes from", "Unit", "First rows"];
const SYSTEMS = [
  ["si", "SI: m, m³/s, mm/h, ha"],
  ["us", "US: ft, cfs, in/h, acres"],
];
const TYPED = {
  header_row: ["Header row", { size: 5, inputmode: "numeric", placeholder: "found" }],
  terms: ["Own words", { placeholder: "as in CI:curb,GI:grate" }],
  encoding: ["Encoding", { size: 8, placeholder: "found" }],
  columns: ["Columns", { size: 34, placeholder: "as in duration(min):Tc,10(mm/h):I10" }],
};

export class MappingEditor {
  #rows;
  #sheet;
  #units;
  #fields;
  #table;
  #taken = html("span", {});
  #unused = html("div", { class: "unused stack" });

  constructor(table, mapping, { changed, startAgain }) {
    Object.assign(this, { table, mapping, changed });
    const telling = (name, label) => ({
      name,
      "aria-label": label,
      autocomplete: "off",
      oninput: ({ target }) => this.#take({ [name]: target.value || null }),
    });
    const labelled = (control) => html("label", {}, control.ariaLabel, " ", control);
    this.#sheet = html("select", telling("sheet", "Sheet"));
    this.#units = html("select", telling("units", "The file's units"));
    // Where inputs are declared, the rows below say what `columns` would.
    const takes = (name) => table.told.includes(name) && !(name === "columns" && table.inputs[0]);
    this.#fields = Object.entries(TYPED)
      .filter(([name]) => takes(name))
      .map(([name, [label, looks]]) => html("input", { ...telling(name, label), ...looks }));
    const inputs = [...inOrder(table), ...LONG_EXPORT];
    this.#rows = inputs.map((quantity) => new InputRow(table, quantity, mapping, changed));
    this.#table = scrollingTable(
      "Where each input comes from",
      [`Input (${table.inputs.length} in all)`, ...HEADINGS].map((text) => html("th", {}, text)),
      this.#rows.map(({ element }) => element),
    );
    this.element = html(
      "div",
      { class: "mapping stack" },
      html(
        "div",
        { class: "file-options row" },
        [this.#sheet, this.#units, ...this.#fields].map(labelled),
        this.#taken,
        button("Forget my choices", startAgain, { class: "quiet" }),
      ),
      this.#table,
      this.#unused,
    );
    this.show(null);
  }

  /** Show the service's `preview` of the file, if any, and mark the control that a `problem` names. */
  show(preview, problem) {
    const { sheet, units, assumed, options } = this.mapping;
    const { sheets = [], columns = [], matches = [], results = [] } = preview ?? {};
    const read = preview?.sheet ?? sheet ?? "";
    const names = sheets.map((name) => [name, name]);
    offer(this.#sheet, read ? names : [["", "Choose one"], ...names], read);
    this.#sheet.parentElement.hidden = !sheets.length && !read;
    offer(this.#units, [["", `Not stated: ${assumed.toUpperCase()}`], ...SYSTEMS], units ?? "");
    this.#table.hidden = this.#units.parentElement.hidden = !columns.length || !this.table.inputs[0];
    for (const control of [this.#sheet, this.#units, ...this.#fields])
      control.ariaInvalid = problem?.field === control.name || null;
    for (const field of this.#fields)
      if (field !== document.activeElement) field.value = options[field.name] ?? "";
    const hasNoField = ([name]) => !this.#fields.some((field) => field.name === name);
    const taken = Object.entries(options).filter(hasNoField);
    fill(this.#taken, removeButtons(this.table, taken, this.#take));

    this.#addPlaces(matches);
    for (const row of this.#rows) {
      const seen = LONG_EXPORT.includes(row.quantity) ? preview?.long_export : preview;
      row.element.hidden = !seen;
      if (seen) row.show(seen, problem);
    }
    const used = [...matches, ...results].map(({ header }) => header);
    const settled = new Set([...used, ...this.mapping.setAside]);
    const isUnused = ({ header, cells }) =>
      !settled.has(header) && !settled.has(withoutCommas(header)) && (header || cells[0]);
    fill(this.#unused, this.#unusedList(columns.filter(isUnused)));
  }

  #take = (way) => {
    this.mapping.take(way, this.table);
    this.changed();
  };

  #unusedList(columns) {
    const more = columns.length - MOST_UNUSED;
    const setAside = (header) =>
      this.#take({ ignore: [...this.mapping.setAside, withoutCommas(header)].join(",") });
    const chip = ({ header, cells }) =>
      html(
        "li",
        { class: "tinted extrapolated" },
        html("strong", {}, header || "No header"),
        ` ${firstCells({ cells })} `,
        header &&
          button("Set aside", () => setAside(header), {
            class: "quiet",
            "aria-label": `Set aside ${header}`,
          }),
      );
    const words = this.table.inputs.length
      ? "These columns are not used. If one holds an input, choose it above."
      : "Each column of numbers is used, unless it is set aside.";
    return (
      columns.length > 0 && [
        html("p", {}, words),
        html(
          "ul",
          { class: "chips row" },
          columns.slice(0, MOST_UNUSED).map(chip),
          more > 0 && html("li", {}, `and ${more} more`),
        ),
      ]
    );
  }

  /** A numbered list has a row for each place that is given, and one for the next. */
  #addPlaces(matches) {
    const { table, mapping, changed } = this;
    const given = [...matches.map(({ input }) => input), ...mapping.sources.keys()];
    const rowOf = (name) => this.#rows.find(({ quantity }) => quantity.name === name);
    for (const list of table.declared.inputs.filter(({ numbered }) => numbered)) {
      for (let number = 1, above = rowOf(list.name); ; number++) {
        const place = placeIn(list, number);
        if (!rowOf(place.name)) {
          this.#rows.push(new InputRow(table, place, mapping, changed));
          above.element.after(rowOf(place.name).element);
        }
        if (!given.includes(place.name)) break;
        above = rowOf(place.name);
      }
    }
  }
}

const withoutCommas = (header) => header.replaceAll(",", " ").trim();

/** What only a column can give comes first, and what only some kinds of inlet take comes last. */
function inOrder({ inputs, required, either, byKind, inForm = [] }) {
  const needed = [...required, ...either.flatMap(({ ways }) => ways.flat())];
  const isGeneral = (name) => [...byKind.values()].every(({ quantities }) => name in quantities);
  const rank = ({ name }) =>
    needed.includes(name) ? +inForm.includes(name) : isGeneral(name) ? 2 : 3;
  return inputs.toSorted((one, other) => rank(one) - rank(other));
}
