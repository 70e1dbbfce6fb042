// A table's cells as people type them.

import { parsePlace } from "../jobs/fields.js";

/** The API's value for a text, or NaN. A length may be a station, as 12+50 or K1+250. */
export function numberOf(quantity, text, units) {
  const place = quantity.units.si === "m" ? parsePlace(text) : NaN;
  return Number.isNaN(place) ? quantity.valueFor({ text, units }, units) : place;
}

/** What cannot be read here goes as it was typed, for the service to read or refuse. */
export function cellOf(quantity, text, units) {
  const number = quantity.kind === "number" ? numberOf(quantity, text, units) : NaN;
  return Number.isNaN(number) ? text.trim() : number;
}

export const textOf = (quantity, cell) =>
  String(typeof cell === "number" ? Number(quantity.toPage(cell).toPrecision(9)) : (cell ?? ""));
