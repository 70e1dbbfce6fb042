// What the user has said about a file. It goes by the inputs' names, so it holds on every tab.

import { Problem } from "../api.js";
import { parseMeasure } from "../typing.js";
import { inputOf } from "./places.js";

// The service reads no exponent before a unit.
const inFull = new Intl.NumberFormat("en", { maximumSignificantDigits: 17, useGrouping: false });

const PREVIEWED = ["ignore", "terms", "header_row", "prefix", "encoding"];
const PAIR = /(?:^|,) *(\w+) *(?:\(([^:]*)\))?:(.*?)(?=,[^,:]*:|$)/gs;

export class Mapping {
  /**
   * By input: a `{ header, unit }`, where an empty header is no column and an empty unit the
   * file's, or a `{ text, unit }` for all rows. The service finds the other inputs' columns.
   */
  sources = new Map();
  sheet = null;
  /** Options by name, which go with the request as they are. */
  options = {};

  /** The file's `units` are null until stated, which leaves the service free to doubt them. */
  constructor(units, assumed = "si") {
    Object.assign(this, { units, assumed });
  }

  static from({ sources, ...rest }) {
    return Object.assign(new Mapping(), rest, { sources: new Map(sources) });
  }

  saved() {
    return { ...this, sources: [...this.sources] };
  }

  copy() {
    return Mapping.from(this.saved());
  }

  get system() {
    return this.units ?? this.assumed;
  }

  get setAside() {
    return this.options.ignore?.split(",") ?? [];
  }

  /** Take a way on. A null or empty value takes an option back. */
  take({ units = this.units, sheet = this.sheet, ...options }, { inputs }) {
    Object.assign(this, { units, sheet });
    // A table with no declared inputs, such as rainfall, keeps its `columns` as they are written.
    const pairs = inputs.length ? (options.columns ?? "") : "";
    if (inputs.length) delete options.columns;
    for (const [, name, unit, header] of pairs.matchAll(PAIR)) {
      // A value for all rows is sent as no column, and comes back so.
      if (header || this.sources.get(name)?.text === undefined)
        this.sources.set(name, { header, unit });
    }
    const given = Object.entries({ ...this.options, ...options });
    this.options = Object.fromEntries(given.filter(([, value]) => (value ?? "") !== ""));
  }

  /** The options that decide which column feeds which input. */
  reading(table) {
    const pairs = this.#sourcesFor(table).map(([{ name }, { header, unit }]) =>
      header ? `${name}${unit ? `(${unit})` : ""}:${withoutPairs(header)}` : `${name}:`,
    );
    const others = Object.fromEntries(PREVIEWED.map((name) => [name, this.options[name]]));
    return { columns: pairs.join(",") || this.options.columns, sheet: this.sheet, ...others };
  }

  /** As `reading`, for a request in `units`. Columns in the other system state their own. */
  readingIn(units, table, matches, label) {
    const measures = matches
      .map((match) => ({ ...match, own: inputOf(table, match.input)?.units }))
      .filter(({ own }) => own && own.si !== own.us);
    const bare = measures.filter(({ unit }) => !unit);
    const isMixed = measures.some(({ unit, own }) => unit === own[units === "si" ? "us" : "si"]);
    if (bare.length && !this.units && (this.assumed !== units || isMixed)) {
      const message = `${label}: its column “${bare[0].header}” has no unit. Choose the file's units`;
      throw new Problem(`${message} above.`, { field: "units", table: table.name });
    }
    const stated = this.copy();
    for (const { input, header, own } of this.system === units ? [] : bare)
      stated.sources.set(input, { header, unit: own[this.system] });
    return stated.reading(table);
  }

  /** The `values` for all rows, with a `problem` if one cannot be sent. */
  constants(table) {
    const values = {};
    let problem;
    for (const [quantity, { text, unit }] of this.#sourcesFor(table)) {
      if (text === undefined) continue;
      const { name, label } = quantity;
      const value = constantOf(quantity, text, unit, this.system);
      const refuse = (why) => (problem ??= new Problem(`${label} ${why}`, { field: name }));
      if (!text.trim()) refuse("needs its value for all rows");
      else if (value === null) refuse(quantity.whyUnread(text));
      else values[name] = value;
    }
    return { values, problem };
  }

  #sourcesFor(table) {
    return [...this.sources]
      .map(([name, source]) => [inputOf(table, name), source])
      .filter(([quantity]) => quantity);
  }
}

/** A typed value as the service takes it, or null. A unit in the text outranks the chosen `unit`. */
function constantOf(quantity, text, unit, fileUnits) {
  if (quantity.kind === "list") {
    const values = quantity.valueFor({ text, units: fileUnits }, fileUnits);
    return Number.isNaN(values) ? null : values.map(inFull.format).join(",");
  }
  if (quantity.kind !== "number") return text;
  const { number, unit: symbol = unit } = parseMeasure(text, quantity.sizes);
  return Number.isNaN(number) ? null : `${inFull.format(number)} ${symbol}`.trim();
}

/** A colon after a comma would start another pair. Headers match without their punctuation too. */
const withoutPairs = (header) =>
  /,.*:|,\s*$/s.test(header) ? header.replaceAll(",", " ") : header;
