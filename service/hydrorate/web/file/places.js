// A list that a table gives as a column per place: opening_1, opening_2, and so on.

import { quantityOf } from "../quantities.js";

/** The columns of a long export, which has a row for each sensor's each reading. */
export const LONG_EXPORT = [
  ["tag", "Which sensor"],
  ["value", "Its reading"],
  ["unit", "The reading's unit"],
  ["quality", "Good or bad, or own words for those"],
].map(([name, hint]) => quantityOf({ name, kind: "text", term: `a long export's ${name}`, hint }));

export const declarationOf = (table, name) =>
  table.declared.inputs.find((each) => each.name === name);

/** The input that is one place of a declared `list`. */
export function placeIn(list, number) {
  const name = `${list.numbered}_${number}`;
  const term = `gate ${number}'s ${list.numbered.replaceAll("_", " ")}`;
  return Object.assign(quantityOf({ ...list, name, term, kind: "number" }), { list });
}

/** The table's input of this name, which may be a place. */
export function inputOf(table, name = "") {
  const [, stem, number] = name.match(/^(.+)_(\d+)$/) ?? [];
  const list = stem && table.declared.inputs.find(({ numbered }) => numbered === stem);
  if (list) return placeIn(list, number);
  return [...table.inputs, ...LONG_EXPORT].find((each) => each.name === name);
}
