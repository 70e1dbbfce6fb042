// A job's declaration as the calculator's form takes it.

import { Numeric, quantityOf, tidy } from "../quantities.js";
import { itemsOf, parsePlace } from "../typing.js";

// The page sets these itself, or has controls of their own for them.
const NOT_FIELDS = ["model", "units", "extrapolate", "layout"];
const READING = ["clock_zone", "time_format", "date_order", "openings_logged"];

/** Numbers, stations or START:STOP:STEP, as the text that the service takes. */
class Steps extends Numeric {
  constructor(declared, listHint = "A list such as 2.6; 2.8, or START:STOP:STEP") {
    super(declared);
    this.hint += `. ${listHint}`;
  }

  valueFor({ text, units: typedIn }, units) {
    const valueOf = (part) => this.convert(parsePlace(part), typedIn, units);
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

  fromAddress(text) {
    return text.replace(/, */g, "; ");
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
export function calculationFor(catalog, { path, view, example, listHints }) {
  function inputOf(declared) {
    if (declared.kind === "switch") return yesOrNo(declared);
    const isList = declared.kind === "list";
    return isList ? new Steps(declared, listHints?.[declared.name]) : quantityOf(declared);
  }
  return catalog.describe(path, { ...view, inputOf }, (declared) => ({
    ...declared,
    inputs: fieldsOf(declared),
    reading: declared.options.map(({ name }) => name).filter((name) => READING.includes(name)),
    either: [],
    example: example(declared.example),
  }));
}

function fieldsOf({ inputs, options, further_tables: tables }) {
  const notFields = [...NOT_FIELDS, ...tables.map(({ name }) => name)];
  const own = options.filter(({ name }) => !notFields.includes(name));
  // A table may give any of them, so only the service knows which is missing.
  return [...inputs.map((each) => ({ ...each, required: false })), ...own];
}
