import { Draft } from "../draft.js";
import { KIND } from "../kinds.js";

// These start at a choice of ours, which describes no street or gate.
const NOT_MADE_UP = ["period", KIND];

/** A draft that knows what was entered, and so can be saved and tell that from the example. */
export class JobDraft extends Draft {
  #entered = new Map();

  get isBegun() {
    return this.#entered.size > 0;
  }

  enter(name, text) {
    this.#take({ name, text, units: this.units, kind: this.calculation.inletKind });
  }

  /** The fields that still hold the example's values. */
  get examples() {
    return this.calculation.fields.filter(
      (quantity) =>
        this.textOf(quantity) &&
        !NOT_MADE_UP.includes(quantity.name) &&
        !this.#entered.has(this.keyOf(quantity.name)),
    );
  }

  saved() {
    const { units, chosenModel, extrapolate } = this;
    return { entries: [...this.#entered.values()], units, chosenModel, extrapolate };
  }

  restore({ entries, ...options }) {
    for (const entry of entries) {
      if (entry.kind) super.enter(KIND, entry.kind);
      this.#take(entry);
    }
    Object.assign(this, options);
  }

  #take(entry) {
    const key = this.keyOf(entry.name);
    // The latest goes last, so that restoring ends at the kind of inlet that was chosen.
    this.#entered.delete(key);
    this.#entered.set(key, entry);
    const { units } = this;
    this.units = entry.units;
    super.enter(entry.name, entry.text);
    this.units = units;
  }
}
