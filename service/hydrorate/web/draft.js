import { Problem } from "./api.js";
import { KIND } from "./kinds.js";
import { byChoices, byWays, choicesOf, isStandardGrate, OWN_FIGURES, waiversOf } from "./ways.js";

// These start at a choice of ours, which describes no street or gate.
const NOT_MADE_UP = ["period", KIND];
const OPTIONS = { model: "chosenModel", extrapolate: "extrapolate", units: "units" };

/** The case as it is being typed. A value carries over to the fields that have the same label. */
export class Draft {
  #entries = new Map();
  #examples = new Map();
  #keptExamples = new Map();
  #options = new Map();
  #ways = new Set();
  units = "si";

  constructor(general) {
    this.turnTo(general);
  }

  /** The `general` calculation takes any kind of inlet, and `calculation` the chosen one. */
  turnTo(general) {
    this.general = general;
    if (!this.#options.has(general.structure)) this.#options.set(general.structure, {});
    this.#narrow();
  }

  /** A choice outlasts a calculation that lacks that model. */
  get chosenModel() {
    const { model } = this.#ownOptions;
    return this.calculation.models.has(model) ? model : null;
  }

  set chosenModel(model) {
    this.#ownOptions.model = model;
  }

  get extrapolate() {
    return this.#ownOptions.extrapolate ?? false;
  }

  set extrapolate(isAllowed) {
    this.#ownOptions.extrapolate = isAllowed;
  }

  /** The model that the service takes when none is named. */
  get defaultModel() {
    const { default_model: usual, stand_in: standIn, quantities } = this.calculation;
    const isAboveZero = (name) => this.valueFor(quantities[name]) > 0;
    return standIn?.inputs.some(isAboveZero) ? standIn.model : usual;
  }

  get model() {
    return this.calculation.models.get(this.chosenModel ?? this.defaultModel);
  }

  enter(name, text) {
    this.#entries.set(this.#keyOf(name), { text: text.trim(), units: this.units });
    // A job keeps these fields, where another grate's figures would override the one just chosen.
    if (name === "grate_type" && isStandardGrate(text.trim()))
      for (const figure of OWN_FIGURES) this.#entries.delete(this.#keyOf(figure));
    if (this.calculation.quantities[name]?.choices) this.#narrow();
    else this.keepExamples();
  }

  /** Whether a value of this name has a control. */
  has(name) {
    return Object.hasOwn(OPTIONS, name) || this.calculation.fields.some((it) => it.name === name);
  }

  /** Take a value that it `has` a control for, as the API writes it. Null takes it back. */
  take(name, value) {
    const field = this.calculation.fields.find((each) => each.name === name);
    if (field) this.enter(name, field.fromAddress(String(value ?? "")));
    else this[OPTIONS[name]] = value;
  }

  get isBegun() {
    return this.#entries.size > 0;
  }

  /** The fields that still hold the example's values. */
  get examples() {
    const isMadeUp = ({ name }) => !NOT_MADE_UP.includes(name) && !this.#entries.has(this.#keyOf(name));
    return this.calculation.fields.filter((each) => this.textOf(each) && isMadeUp(each));
  }

  saved() {
    const { units, chosenModel, extrapolate } = this;
    const [entries, examples] = [[...this.#entries], [...this.#keptExamples]];
    return { entries, examples, units, chosenModel, extrapolate };
  }

  restore({ entries, examples, ...options }) {
    [this.#entries, this.#keptExamples] = [new Map(entries), new Map(examples)];
    this.#narrow();
    Object.assign(this, options);
  }

  /** An example is round in either system, until it is part of somebody's case. Then it converts. */
  keepExamples() {
    for (const quantity of this.calculation.fields) {
      const example = this.#exampleOf(quantity);
      if (example) this.#keptExamples.set(this.#keyOf(quantity.name), example);
    }
  }

  /** Give an input by the way that starts with `name`, in place of its rivals. */
  takeWay(name) {
    const rivals = choicesOf(this.general).find((ways) => ways.some(([first]) => first === name));
    for (const [first] of rivals) this.#ways.delete(first);
    this.#ways.add(name);
    this.#narrow();
  }

  textOf(quantity) {
    return quantity.textOf(this.#entryOf(quantity), this.units);
  }

  /** The API's value, or NaN. It is converted from what was typed, not from the rounded text. */
  valueFor(quantity) {
    return quantity.valueFor(this.#entryOf(quantity), this.units);
  }

  /** The case as the API takes it, with a `problem` if it cannot be sent. Later edits leave it alone. */
  question() {
    const { calculation, model, chosenModel, units, extrapolate } = this;
    const inputs = {};
    let problem;
    for (const quantity of calculation.fields) {
      const { name, label } = quantity;
      const refuse = (why, ways) =>
        (problem ??= new Problem(`${label} ${why}.`, { field: name, ways_on: ways }));
      const [text, value] = [this.textOf(quantity), this.valueFor(quantity)];
      if (text && !Number.isNaN(value)) inputs[name] = value;
      else if (text) refuse(quantity.whyUnread(text));
      else if (calculation.required.includes(name) && !this.#isWaived(name))
        refuse("is required", waiversOf(calculation, name));
    }
    const options = { model: chosenModel, units, extrapolate: extrapolate || null };
    const headline = calculation.quantities[calculation.answerTo?.(inputs) ?? calculation.answer];
    return { calculation, headline, model, units, inputs, options, problem };
  }

  /** What an input's entry is kept under. */
  #keyOf(name) {
    const { keptApart, inletKind, path, inputs } = this.calculation;
    if (keptApart?.includes(name)) return `${inletKind ?? path} ${name}`;
    const input = name !== KIND && inputs.find((each) => each.name === name);
    return input ? `${name} ${input.term}` : name;
  }

  #isWaived(name) {
    const holds = ([choice, value]) => this.#entries.get(choice)?.text === value;
    return waiversOf(this.calculation, name).flatMap(Object.entries).some(holds);
  }

  get #ownOptions() {
    return this.#options.get(this.general.structure);
  }

  #narrow() {
    const { byKind, quantities } = this.general;
    const kind = this.#entries.get(KIND)?.text || quantities[KIND]?.fallback;
    this.calculation = byWays(byKind.get(kind) ?? this.general, this.#ways);
    const { example } = this.calculation;
    const grate = quantities.grate_type;
    for (const [name, value] of Object.entries(example))
      if (!this.#examples.has(this.#keyOf(name))) this.#examples.set(this.#keyOf(name), value);
    this.calculation = byChoices(this.calculation, grate && this.textOf(grate));
  }

  #entryOf(quantity) {
    const entry = this.#entries.get(this.#keyOf(quantity.name));
    return entry ?? this.#exampleOf(quantity) ?? { text: "" };
  }

  #exampleOf(quantity) {
    const key = this.#keyOf(quantity.name);
    if (!this.#examples.has(key)) return null;
    const inFeet = this.units === "us" && this.calculation.usExample?.[quantity.name];
    if (this.#keptExamples.has(key)) return this.#keptExamples.get(key);
    if (inFeet) return { text: inFeet, units: "us" };
    return quantity.exampleOf(this.#examples.get(key), this.units);
  }
}
