import { Problem } from "./api.js";
import { parseNumber } from "./quantities.js";

/** The case as it is being typed. What was typed carries over from one calculation to the next. */
export class Draft {
  #entries = new Map();
  units = "si";

  constructor(calculation) {
    this.turnTo(calculation);
  }

  turnTo(calculation) {
    this.calculation = calculation;
    this.chosenModel = null;
    this.extrapolate = false;
    for (const [name, value] of Object.entries(calculation.example)) {
      const text = String(calculation.quantities[name].toPage(value));
      if (!this.#entries.has(name)) this.#entries.set(name, { text, units: "si" });
    }
  }

  get model() {
    return this.calculation.models.get(this.chosenModel ?? this.calculation.defaultModel);
  }

  enter(name, text) {
    this.#entries.set(name, { text, units: this.units });
  }

  textOf(quantity) {
    const entry = this.#entries.get(quantity.name);
    return entry ? quantity.textOf(entry, this.units).trim() : "";
  }

  /** The case as the API takes it, with a `problem` if it cannot be sent. Later edits leave it alone. */
  question() {
    const { calculation, model, units, extrapolate } = this;
    const inputs = {};
    let problem;
    for (const quantity of calculation.inputs) {
      const { name } = quantity;
      const text = this.textOf(quantity);
      const value = parseNumber(text);
      if (!Number.isNaN(value)) inputs[name] = quantity.toApi(value);
      else if (text)
        problem ??= new Problem(`${name} must be a number, with a point for decimals`, name);
      else if (calculation.required.includes(name))
        problem ??= new Problem(`${name} is required`, name);
    }
    const options = { model: model.id, units, extrapolate: extrapolate || null };
    return { calculation, model, units, inputs, options, problem };
  }
}
