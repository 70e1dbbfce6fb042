// A table's cells as people type them.

import { declarationOf } from "../file/places.js";
import { tidy } from "../quantities.js";
import { parseNumber, parsePlace } from "../typing.js";

const SEPARATORS = ["\t", ";", ","];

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

export function textOf(quantity, cell) {
  const text = String(cell ?? "");
  const number = quantity.kind === "number" ? parseNumber(text) : NaN;
  return Number.isNaN(number) ? text : String(tidy(quantity.toPage(number), 9));
}

/**
 * A plain text's rows by input, in `units`. Null unless merely splitting its lines gives what the
 * service's `preview` has, and every column is read or set aside.
 */
export function rowsIn(text, { table, mapping, preview }, units) {
  const { columns, matches } = preview;
  const headers = columns.map(({ header }) => header.trim());
  const settled = [...matches.map(({ header }) => header), ...mapping.setAside];
  const split = (separator) =>
    text.trim().split(/[\r\n]+/).map((line) => line.split(separator).map((cell) => cell.trim()));
  const isAsRead = ([top, ...lines]) =>
    JSON.stringify(top) === JSON.stringify(headers) &&
    lines.every((line) => line.length <= top.length) &&
    columns.every(({ cells }, at) => cells.every((it, row) => it.trim() === (lines[row]?.[at] ?? "")));
  const lines = SEPARATORS.map(split).find(isAsRead)?.slice(1);
  const isPlain = !text.includes('"') && !mapping.options.terms;
  if (!lines || !isPlain || !columns.every(({ header }) => settled.includes(header))) return null;

  function valueOf({ input, unit }, cell) {
    const quantity = table.quantities[input];
    if (quantity.kind !== "number") return cell;
    const size = unit ? declarationOf(table, input).accepted_units[unit] : 1;
    return tidy(quantity.convert(size * parsePlace(cell), unit ? "si" : mapping.system, units), 12);
  }
  const rowOf = (line) =>
    matches
      .map((match) => [match, line[headers.indexOf(match.header.trim())]])
      .filter(([, cell]) => cell)
      .map(([match, cell]) => [match.input, valueOf(match, cell)]);
  const rows = lines.map(rowOf).filter((row) => row.length);
  return rows.flat(2).some(Number.isNaN) ? null : rows.map(Object.fromEntries);
}
