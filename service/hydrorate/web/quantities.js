// The API's inputs and results as the page names, reads and writes them.

import { seemsDrawn } from "./drawn-lengths.js";
import { KIND, KINDS } from "./kinds.js";
import { itemsOf, parseMeasure, parseNumber, unitsOf, whyUnread } from "./typing.js";

const PERCENT = { si: "%", us: "%", si_per_us: 1 };
const PLAIN_RATIOS = ["runoff_coefficient"];
const NEARLY = 0.04;
const TYPESET = { "m3/s": "m³/s", "m2/s": "m²/s", "ft2/s": "ft²/s" };

// Names that do not read well with their underscores merely taken out.
export const TERMS = {
  longitudinal_slope: "grade",
  equivalent_grade: "the roughness-equivalent grade",
  manning_n: "Manning's n",
  length: "length for full capture",
  full_length: "length for full capture",
  hec22_len: "HEC-22's length",
  hec22_cap: "HEC-22's capacity",
  length_lo: "length, low end",
  length_hi: "length, high end",
  cap_lo: "capacity, low end",
  cap_hi: "capacity, high end",
  q_lo: "discharge, low end",
  q_hi: "discharge, high end",
  chk_flow: "check storm's flow",
  chk_rain: "check storm's rain rate",
  chk_dv: "check storm's depth × velocity",
  chk_spread: "check storm's spread",
  chk_depth: "check storm's depth",
  tc: "time of concentration",
  ca_captured: "C × A captured",
  efficiency: "share captured",
  curb_depth: "depth at the curb",
  max_spread: "allowed spread",
  first_spacing: "crest to first inlet",
  carried: "flow carried",
  splash_velocity: "splash-over velocity",
  ditch_width: "bottom width",
  cd: "discharge coefficient",
  openings: "each opening",
  b_y0: "width over upstream depth",
  w_y0: "opening over upstream depth",
  r_y0: "radius over upstream depth",
  h_y0: "trunnion height over upstream depth",
  yt_y0: "tailwater over upstream depth",
  max_gap: "longest gap",
  max_leaving: "most that may leave",
  max_crossing: "most that may cross",
  check_max_spread: "check storm's allowed spread",
  check_max_depth: "check storm's allowed depth",
  check_max_dv: "check storm's allowed depth × velocity",
  header_row: "header row",
  idf: "a rainfall table",
  idf_columns: "rainfall's columns",
  idf_encoding: "rainfall's encoding",
  idf_terms: "rainfall's terms",
  idf_ignore: "set aside in rainfall",
  idf_sheet: "rainfall's sheet",
  idf_header_row: "rainfall's header row",
};
// The service describes these as ratios, which the page takes in percent, or by the API's names.
const HINTS = {
  longitudinal_slope: "Grade along the road",
  cross_slope: "Slope across the pavement",
  inlet_length: "Length along the road",
  openings: "One for each gate, with 0 for a closed one, as in 0.5; 0.9; 0",
  grate_length: "Blank if as long as the curb opening",
  grate_type: "One of HEC-22's grates, or another by its own figures",
  splash_velocity: "Where water starts to splash over the grate, in place of a type's own",
  open_ratio: "Share of the grate's area that is open, in place of a type's own",
  regime: "Auto finds it from the depths. Free needs no tailwater",
  long_openings: "On grade, a depressed opening counts for at most 10 ft, or in full as in HEC-22",
};
const CAPTIONS = {
  [KIND]: Object.fromEntries(Object.entries(KINDS).map(([kind, { caption }]) => [kind, caption])),
  flanking: { true: "Yes", false: "No" },
  grate_type: {
    "p-50": "P-50 (P-1-7/8)",
    "p-50x100": "P-50x100 (P-1-7/8-4)",
    "p-30": "P-30 (P-1-1/8)",
    "curved-vane": "Curved vane",
    "tilt-45": "45° tilt bar",
    "tilt-30": "30° tilt bar",
    generic: "Another",
  },
};

const threeFigures = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
  useGrouping: false,
});

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A number without the noise that binary arithmetic leaves in its last digits. */
export const tidy = (value, digits = 14) => Number(value.toPrecision(digits));

/** A number as it was typed, or to six figures if it has the endless ones of a conversion. */
const brief = (value) => (tidy(value, 11) === value ? value : tidy(value, 6));

export const quantityOf = (declared) =>
  new ({ number: Numeric, list: Series }[declared.kind] ?? Quantity)(declared);

/** An input or a result that is the same on the page as in the API, such as a choice. */
class Quantity {
  constructor({ name, kind, description, choices, default: fallback, term, hint }) {
    Object.assign(this, { name, kind, choices, fallback });
    this.term = term ?? TERMS[name] ?? name.replaceAll("_", " ");
    this.label = capitalised(this.term);
    this.hint = hint ?? HINTS[name] ?? description;
  }

  /** The API's value in `units`, or NaN, for an entry: a text and the units that it was typed in. */
  valueFor({ text }) {
    return text;
  }

  /** The `[value, caption]` of each choice. */
  get options() {
    return this.choices.map((value) => [value, this.exact(value)]);
  }

  symbol() {
    return "";
  }

  heading(units) {
    return this.symbol(units) ? `${this.label} (${this.symbol(units)})` : this.label;
  }

  hasOwnUnit() {
    return false;
  }

  fromAddress(text) {
    return text;
  }

  toPage(value) {
    return value;
  }

  /** The entry for an example's value, which is in SI. */
  exampleOf(value) {
    return { text: String(this.toPage(value)), units: "si" };
  }

  textOf({ text }) {
    return text;
  }

  exact(value) {
    if (this.kind === "text") return value;
    return CAPTIONS[this.name]?.[value] ?? capitalised(String(value).replaceAll("_", " "));
  }

  rounded(value) {
    return this.exact(value);
  }
}

export class Numeric extends Quantity {
  constructor(declared) {
    super(declared);
    this.inPercent = declared.dimension === "ratio" && !PLAIN_RATIOS.includes(this.name);
    this.units = this.inPercent ? PERCENT : declared.units;
    this.sizes = unitsOf(this.units, this.inPercent ? {} : declared.accepted_units);
    this.isSigned = declared.possible?.[0] === null;
  }

  valueFor({ text, units: typedIn }, units) {
    const { number, size } = parseMeasure(text, this.sizes);
    const value = this.convert(number * (size ?? 1), size ? "si" : typedIn, units);
    return tidy(this.inPercent ? value / 100 : value);
  }

  hasOwnUnit(text) {
    return Boolean(parseMeasure(text, this.sizes).size);
  }

  whyUnread(text) {
    return whyUnread(text, this.sizes);
  }

  fromAddress(text) {
    const value = parseNumber(text);
    return Number.isNaN(value) ? text : String(this.toPage(value));
  }

  toPage(value) {
    return this.inPercent ? tidy(value * 100) : value;
  }

  convert(value, from, to) {
    if (from === to) return value;
    return to === "us" ? value / this.units.si_per_us : value * this.units.si_per_us;
  }

  exampleOf(value, units) {
    const converted = typeof value === "number" ? this.convert(value, "si", units) : value;
    if (converted === value) return super.exampleOf(value);
    const isNearlyRound = Math.abs(tidy(converted, 1) / converted - 1) < NEARLY;
    return { text: String(tidy(converted, isNearlyRound ? 1 : 2)), units };
  }

  /** An entry keeps its text and units as typed, so switching to and fro never drifts. */
  textOf(entry, units) {
    const value = parseNumber(entry.text);
    if (Number.isNaN(value)) return entry.text;
    const shown = brief(tidy(this.convert(value, entry.units, units)));
    return shown === value ? entry.text : String(shown);
  }

  symbol(units) {
    return TYPESET[this.units[units]] ?? this.units[units];
  }

  withUnit(text, units) {
    return this.inPercent ? `${text}%` : `${text} ${this.symbol(units)}`.trim();
  }

  /** A result to three figures, which is as much as any model here supports. */
  figures(value) {
    return value === 0 ? "0" : threeFigures.format(this.toPage(value));
  }

  rounded(value, units) {
    return this.withUnit(this.figures(value), units);
  }

  exact(value, units) {
    return this.withUnit(brief(this.toPage(value)), units);
  }

  /** Bounds to three figures, rounded inwards so that typing one back is accepted. Null is open. */
  span(bounds, units) {
    const ends = [Math.ceil, Math.floor].flatMap((round, at) => {
      if (bounds[at] === null) return [];
      const bound = this.toPage(bounds[at]);
      const step = 10 ** (Math.floor(Math.log10(Math.abs(bound))) - 2);
      return bound && tidy(round(tidy(bound / step)) * step);
    });
    return this.withUnit(ends.join(" to "), units);
  }
}

/** A list of numbers in one unit. */
class Series extends Numeric {
  valueFor(entry, units) {
    const items = itemsOf(entry.text);
    const values = items.map((text) => super.valueFor({ ...entry, text }, units));
    // In "6 12 in", the 6 is more likely inches than the form's unit.
    const areAlike = new Set(items.map((text) => super.hasOwnUnit(text))).size === 1;
    return areAlike && !values.some(Number.isNaN) ? values : NaN;
  }

  textOf(entry, units) {
    if (Number.isNaN(this.valueFor(entry, units))) return entry.text;
    const items = itemsOf(entry.text);
    const shown = items.map((text) => super.textOf({ ...entry, text }, units));
    return shown.every((text, at) => text === items[at]) ? entry.text : shown.join("; ");
  }

  hasOwnUnit(text) {
    return itemsOf(text).some((item) => super.hasOwnUnit(item));
  }

  whyUnread(text) {
    if (seemsDrawn(text))
      return `must be lengths such as 2'-6"; 1-1/2"; 0", with semicolons between them`;
    return "must be numbers such as 0.5; 0.9; 0, with a unit on all of them or on none";
  }

  fromAddress(text) {
    return /^[\d.,]+$/.test(text) ? text.replaceAll(",", "; ") : text;
  }

  exact(values, units) {
    return this.withUnit(values.map(brief).join("; "), units);
  }

  rounded(values, units) {
    return this.withUnit(values.map((value) => this.figures(value)).join("; "), units);
  }
}
