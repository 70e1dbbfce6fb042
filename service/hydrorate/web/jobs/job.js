// One job's project: its values and its tables, which it shares with no other.

import { Problem } from "../api.js";
import { Draft } from "../draft.js";
import { Mapping } from "../file/mapping.js";
import { contentOf } from "../file/project.js";
import { KIND } from "../kinds.js";
import { calculationFor } from "./fields.js";
import { Source } from "./source.js";

export class Job {
  /** Values that have no field, by name, each with the `units` that it was given in. */
  extras = {};
  title = {};
  /** The ids of the inlets that stay where they are when a road is laid out again. */
  kept = new Set();

  /** `page` is told when the project has `changed`, and when its fields must be `redrawn` too. */
  constructor(view, catalog, page) {
    Object.assign(this, { view, catalog, page, calculation: calculationFor(catalog, view) });
    this.draft = new Draft(this.calculation);
    const { main_table: main, further_tables: further, example, fields } = this.calculation;
    const [inForm, inFields] = [Object.keys(example), fields.map(({ name }) => name)];
    this.sources = [main, ...further].filter(Boolean).map((declared) => {
      const isIts = ({ part }) => part === declared.name || (part === "table" && declared === main);
      const table = { ...catalog.tableOf(view.path, declared), inForm, inFields };
      return new Source(table, view.sources.find(isIts) ?? {}, this);
    });
    this.main = main && this.sources[0];
  }

  get units() {
    return this.draft.units;
  }

  /** The example's tables are round in either system, until the job is worked on. */
  set units(units) {
    this.draft.units = units;
    if (!this.isBegun) for (const it of this.sources) if (it.isGiven) it.setExample();
  }

  /** Until it is worked on, a job follows the page's units. */
  get isBegun() {
    return this.draft.isBegun || this.sources.some(({ isOwn }) => isOwn);
  }

  source(name) {
    return this.sources.find((each) => each.name === name);
  }

  rows(name) {
    return this.source(name).rows;
  }

  columns(name) {
    return this.source(name).table.inputs;
  }

  change({ values = {}, tables = {} }) {
    for (const [name, rows] of Object.entries(tables)) {
      const content = { rows: structuredClone(rows), units: this.units };
      this.source(name).set(rows?.length ? content : { text: "" });
    }
    this.take(values);
    this.page.redrawn(this);
    this.changed();
  }

  changed() {
    this.page.changed(this);
  }

  /** What was said of the main table's times and openings goes with it. */
  replaced(source) {
    if (source !== this.main) return;
    delete this.extras.prefix;
    const { reading, quantities } = this.calculation;
    const said = reading.filter((name) => this.draft.textOf(quantities[name]));
    for (const name of said) this.draft.enter(name, "");
    if (said.length) this.page.redrawn(this);
  }

  /** The table that an option such as `zones_sheet` is said of, and the option's plain name. */
  tableOption(name) {
    const nameFor = (source, plain) => (source === this.main ? plain : `${source.name}_${plain}`);
    const pairs = this.sources.flatMap((source) => source.table.told.map((it) => [source, it]));
    return pairs.find((pair) => nameFor(...pair) === name) ?? [];
  }

  /** Take values by the API's names, as a way on or a project has them. Null takes one back. */
  take(values) {
    const { draft, calculation, units } = this;
    // Choices go first, since they decide which fields there are.
    const rank = ([name]) => (name === KIND ? 0 : calculation.quantities[name]?.choices ? 1 : 2);
    for (const [name, value] of Object.entries(values).sort((a, b) => rank(a) - rank(b))) {
      const [source, plain] = this.tableOption(name);
      if (source) source.mapping.take({ [plain]: value }, source.table);
      else if (draft.has(name)) draft.take(name, value);
      else if (value === null) delete this.extras[name];
      else this.extras[name] = { value, units };
    }
  }

  question() {
    const { draft, main, units, catalog } = this;
    const question = draft.question();
    const refuse = (why) => (question.problem ??= new Problem(why, { code: "missing" }));
    if (main && !main.isGiven) refuse(`${main.label} is required.`);
    for (const [name, extra] of Object.entries(this.extras)) {
      question.options[name] = extra.value;
      if (extra.units !== units && /\d/.test(extra.value))
        refuse(`${name} is in ${extra.units.toUpperCase()} units. Choose those, or remove it.`);
    }
    return {
      ...question,
      job: this,
      title: { ...this.title },
      sources: this.sources.filter(({ isGiven }) => isGiven).map((each) => each.snapshot()),
      examples: draft.examples,
      discharge: catalog.calculations.get("/radial-gate/discharge").quantities.discharge,
      version: catalog.version,
    };
  }

  /** Become a saved project, keeping nothing of what was here. */
  open({ values: { result_units, ...values }, tables, title }) {
    const { units = "si", model } = values;
    const unknown = [
      ...Object.keys(tables).filter((name) => !this.source(name)),
      ...(["si", "us"].includes(units) ? [] : [units]),
      ...(!model || this.calculation.models.has(model) ? [] : [model]),
    ];
    if (unknown.length) throw new Problem(`this job has no “${unknown[0]}”`);
    Object.assign(this, { title: title ?? {}, extras: {}, kept: new Set() });
    this.draft = new Draft(this.calculation);
    this.draft.units = units;
    for (const source of this.sources) {
      const { text, awaited, told } = contentOf(tables[source.name]);
      const rows = tables[source.name]?.rows;
      const mapping = new Mapping(values.units ?? null, units);
      mapping.take(told, source.table);
      const isPlain = (row) => Object.keys(row).every((name) => name in source.table.quantities);
      const isEditable = rows?.length && !Object.keys(told).length && rows.every(isPlain);
      source.set(awaited ? { awaited } : isEditable ? { rows, units } : { text }, mapping);
    }
    this.take(values);
    const unsaid = this.draft.calculation.fields.filter(({ name }) => !(name in values));
    for (const { name } of unsaid) this.draft.enter(name, "");
  }

  saved(limit) {
    const { draft, extras, title, kept, sources } = this;
    const tables = sources.map((source) => [source.name, source.saved(limit)]);
    return { draft: draft.saved(), extras, title, kept: [...kept], tables };
  }

  restore({ draft, tables, kept, ...rest }) {
    Object.assign(this, rest, { kept: new Set(kept) }).draft.restore(draft);
    for (const [name, saved] of tables) this.source(name).restore(saved);
  }
}
