// One input's row of the mapping table: its column or its value for all rows, and its unit.

import { fill, html, offer, select } from "../dom.js";
import { declarationOf } from "./places.js";

const [FOUND, NONE, CONSTANT, COLUMN] = ["found", "none", "constant", "column:"];
const CELLS_SHOWN = 3;

export class InputRow {
  #source;
  #value;
  #unit;
  #cells = html("td", { class: "cells" });
  #preview = { columns: [], matches: [] };

  constructor(table, quantity, mapping, changed) {
    const { name, term, label, hint } = quantity;
    Object.assign(this, { table, quantity, mapping });
    this.declared = quantity.list ?? declarationOf(table, name) ?? {};
    this.units = Object.keys(this.declared.accepted_units ?? {});
    const telling =
      (sourceOf) =>
      ({ target }) => {
        const source = sourceOf(target.value);
        if (source) mapping.sources.set(name, source);
        else mapping.sources.delete(name);
        this.#draw();
        changed();
      };
    this.#source = html("select", {
      "aria-label": `Source of ${term}`,
      onchange: telling((choice) => this.#sourceFor(choice)),
    });
    this.#value = valueControl(quantity, {
      "aria-label": `Value of ${term}`,
      oninput: telling((text) => ({ ...this.#told, text })),
    });
    this.#unit = html("select", {
      "aria-label": `Unit of ${term}`,
      onchange: telling((unit) => ({ ...(this.#told ?? { header: this.#match.header }), unit })),
    });
    const need = needOf(table, name);
    this.element = html(
      "tr",
      { "data-input": name },
      html("th", { scope: "row", title: hint }, label, " ", html("span", {}, need && `(${need})`)),
      html("td", {}, this.#source, this.#value),
      html("td", {}, this.#unit),
      this.#cells,
    );
    this.#draw();
  }

  show(preview, problem) {
    this.#preview = preview;
    this.#draw();
    // A whole list in one cell is rare, and its row would be taken for the first gate's.
    const isWholeList = this.quantity.kind === "list" && !this.table.hasConstants;
    this.element.hidden = isWholeList && !this.#isGiven;
    const { name, list } = this.quantity;
    const isNextPlace = list && list.name === problem?.field && !this.#isGiven;
    const isAtFault = isNextPlace || (problem?.field === name && !this.element.hidden);
    this.#source.ariaInvalid = isAtFault || null;
    if (isAtFault && !document.activeElement.matches(".mapping input")) reveal(this.element);
  }

  get #told() {
    return this.mapping.sources.get(this.quantity.name);
  }

  get #isGiven() {
    return Boolean(this.#told ?? this.#match);
  }

  get #match() {
    return this.#preview.matches.find(({ input }) => input === this.quantity.name);
  }

  get #systemUnit() {
    return this.quantity.inPercent ? "ratio" : this.declared.units[this.mapping.system];
  }

  #sourceFor(choice) {
    if (choice === FOUND) return null;
    if (choice !== CONSTANT) return { header: choice === NONE ? "" : choice.slice(COLUMN.length) };
    if (!this.units.length || this.quantity.kind === "list") return { text: "", unit: "" };
    // A unit that nobody chose must not settle what the service would doubt.
    if (!this.mapping.units && this.declared.units.si !== this.declared.units.us)
      return { text: "", unit: "" };
    // A value is typed as in the form, where slopes are in percent.
    return { text: "", unit: this.quantity.inPercent ? "%" : this.#systemUnit || "ratio" };
  }

  #draw() {
    const [told, match, { columns }] = [this.#told, this.#match, this.#preview];
    const { kind, list } = this.quantity;
    const isConstant = told?.text !== undefined;
    const header = told ? told.header : match?.header;
    const headers = new Set([...columns.map((each) => each.header), header].filter(Boolean));
    const absent = this.table.hasConstants ? "Not given" : "Not in this table";
    offer(
      this.#source,
      [
        [FOUND, told ? "Find by its header" : match ? `${header} (found)` : absent],
        [NONE, "No column"],
        ...(kind === "text" || list || !this.table.hasConstants ? [] : [[CONSTANT, "One value for all rows"]]),
        ...[...headers].map((each) => [COLUMN + each, each]),
      ],
      !told ? FOUND : isConstant ? CONSTANT : header ? COLUMN + header : NONE,
    );
    this.#value.hidden = !isConstant;
    if (this.#value.value !== (told?.text ?? "")) this.#value.value = told?.text ?? "";

    const isUnitTyped = isConstant && this.quantity.hasOwnUnit(told.text);
    this.#unit.hidden = !this.units.length || !(header || isConstant) || isUnitTyped;
    if (!this.#unit.hidden) {
      const inHeader = match?.header === header && match?.unit;
      const unstated = told?.unit ? "As in the file" : inHeader || this.#systemUnit || "ratio";
      const units = this.units.map((unit) => [unit, unit]);
      const own = ["", told?.unit ? unstated : `${unstated} (${inHeader ? "header" : "assumed"})`];
      // The service reads no unit after a list's numbers.
      const ofValue = kind === "list" ? [own] : told?.unit ? units : [own, ...units];
      offer(this.#unit, isConstant ? ofValue : [own, ...units], told?.unit ?? "");
    }
    const column = header && columns.find((each) => each.header === header);
    fill(this.#cells, column && firstCells(column));
    this.element.classList.toggle("given", Boolean(header || isConstant));
  }
}

export const firstCells = ({ cells }) => cells.slice(0, CELLS_SHOWN).filter(Boolean).join(" · ");

function valueControl(quantity, attributes) {
  if (quantity.choices) return select(attributes, [["", "Choose one"], ...quantity.options], "");
  const inputmode = quantity.kind === "number" && "decimal";
  return html("input", { inputmode, autocomplete: "off", ...attributes });
}

/** Whether an input is required, or what may stand in for it. */
export function needOf(table, name) {
  const { either, quantities } = table;
  if (declarationOf(table, name)?.required) return "required";
  const needs = either.filter(({ ways }) => ways.flat().includes(name));
  const others = needs.flatMap(({ ways }) => ways.filter((way) => !way.includes(name)));
  const inWords = (way) => way.map((each) => quantities[each].term).join(" and ");
  if (others.length > 2) return "of all gates alike, or give each gate's";
  if (others.length) return `or ${others.map(inWords).join(", or ")}`;
  return needs.length ? "required" : "";
}

/** Scroll the table alone, and leave the page where it is. */
function reveal(row) {
  const scroller = row.closest(".scroller");
  const top = row.offsetTop - scroller.scrollTop;
  if (top < row.offsetHeight || top + row.offsetHeight > scroller.clientHeight)
    scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
}
