// A job's declaration as the calculator's form takes it.

import { Numeric, Quantity, quantityOf, tidy } from "../quantities.js";
import { itemsOf, parseNumber } from "../typing.js";

// The page sets these itself, or has controls of their own for them.
const NOT_FIELDS = ["model", "units", "extrapolate", "layout"];
const TABLE_OPTIONS = [
  ["columns", "Which column gives an input, as in opening:Gate 1,upstream_level:HW"],
  ["ignore", "Columns to set aside, as in Notes,Offset"],
  ["terms", "The table's own words for choices, as in CI:curb,GI:grate"],
  ["header_row", "The header's row, from 1"],
  ["prefix", "Put before the results' names in a download"],
  ["sheet", "The worksheet to read, if not the one with the most inputs"],
  ["encoding", "Of a text file, such as cp1251, if the guess is wrong"],
].map(([name, description]) => ({ name, kind: "text", description }));
const READING = /^(idf_.+|clock_zone|time_format|date_order)$/;

const STATION = /^(\d+)\+(?=\d{2,3}(\.|$))/;

/** Text that the service reads. */
class Words extends Quantity {
  symbol() {
    return "";
  }

  hasOwnUnit() {
    return false;
  }

  exact(text) {
    return text;
  }
}

/** Numbers, stations or START:STOP:STEP, as the text that the service takes. */
class Steps extends Numeric {
  constructor(declared, listHint = "A list such as 2.6; 2.8, or START:STOP:STEP") {
    super(declared);
    this.hint += `. ${listHint}`;
  }

  valueFor({ text, units: typedIn }, units) {
    const valueOf = (part) =>
      this.convert(parseNumber(part.replace(STATION, "$1")), typedIn, units);
    const items = itemsOf(text).map((item) => item.split(":").map(valueOf));
    if (!items.length || items.flat().some(Number.isNaN)) return NaN;
    return items.map((parts) => parts.map((value) => tidy(value)).join(":")).join(",");
  }

  textOf(entry, units) {
    const value = this.valueFor(entry, units);
    return entry.units === units || Number.isNaN(value) ? entry.text : briefly(value);
  }

  hasOwnUnit() {
    return false;
  }

  whyUnread() {
    return "must be numbers with no unit, and semicolons between them";
  }

  exact(value, units) {
    return this.withUnit(briefly(value), units);
  }
}

const briefly = (steps) =>
  String(steps)
    .replace(/\d+\.\d{7,}/g, (number) => tidy(Number(number), 6))
    .replaceAll(",", "; ");

/** A switch, as a choice. */
const yesOrNo = (declared) =>
  quantityOf({ ...declared, choices: ["true", "false"], default: String(declared.default) });

/** The job's calculation, whose fields are its options and what its table need not give. */
export function calculationFor(catalog, { path, view, example, listHints, sources }) {
  function inputOf(declared) {
    if (declared.kind === "switch") return yesOrNo(declared);
    const Kind = { list: Steps, text: Words }[declared.kind];
    return Kind ? new Kind(declared, listHints?.[declared.name]) : quantityOf(declared);
  }
  const isTaken = (table) => sources.some(({ part }) => part === table.name);
  const optionsOf = ({ options, further_tables: tables }) => [
    ...options,
    ...tables.filter(isTaken).flatMap((table) => table.options),
  ];
  return catalog.describe(path, { ...view, inputOf }, (declared) => ({
    ...declared,
    inputs: fieldsOf(declared, optionsOf(declared)),
    reading: [...TABLE_OPTIONS, ...optionsOf(declared).filter(({ name }) => READING.test(name))].map(
      ({ name }) => name,
    ),
    either: [],
    example: example(declared.example),
  }));
}

function fieldsOf({ inputs, table_path: takesTable, further_tables: tables }, options) {
  const notFields = [...NOT_FIELDS, ...tables.map(({ name }) => name)];
  const own = options.filter(({ name }) => !notFields.includes(name));
  if (!takesTable) return [...inputs, ...own];
  // A column may give any of them, so only the service knows which is missing.
  return [...inputs.map((each) => ({ ...each, required: false })), ...TABLE_OPTIONS, ...own];
}
