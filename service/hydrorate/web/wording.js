// Refusals and remarks in the page's terms, composed from their code, field and bounds.
// What cannot be composed is shown as the service wrote it, with labels for the API's names.

import { placeIn } from "./file/places.js";
import { capitalised, quantityOf, TERMS } from "./quantities.js";

export const EXTRAPOLATE = "Answer outside the tested range";
// A user's own text in quotes, or else a name with any value that is set to it.
const QUOTED_OR_NAME = /(?<!\w)(?:'[^']*'|"[^"]*")(?!\w)|`?\b(\w+)(?:=(\w+(?:[-.]\w+)*))?`?/g;

const EQUIVALENT_GRADE = quantityOf({
  name: "equivalent_grade",
  kind: "number",
  dimension: "ratio",
});

/** The page's term for a name, which may be one gate's, as opening_2 is. Undefined if it has none. */
function termIn({ quantities, declared }, name) {
  const [, stem, number] = name.match(/^(.+)_(\d+)$/) ?? [];
  const list = stem && declared.inputs.find(({ numbered }) => numbered === stem);
  if (list) return placeIn(list, number).term;
  if (Object.hasOwn(quantities, name)) return quantities[name].term;
  if (Object.hasOwn(TERMS, name)) return TERMS[name];
}

/** The service's text, with the page's label for each name that `calculation` declares. */
export function inLabels(calculation, text) {
  return text?.replace(QUOTED_OR_NAME, (written, name, value) => {
    if (!name) return written;
    const term = termIn(calculation, name);
    if (!value) return /_|^idf$/.test(name) && term ? term : written.replaceAll("`", "");
    if (name === "extrapolate") return `“${EXTRAPOLATE}”`;
    if (name === "model") return `model ${value}`;
    if (name === "units") return `${value.toUpperCase()} units`;
    if (!term) return written;
    const field = calculation.fields.find((each) => each.name === name);
    return `${term} ${field?.choices ? `“${field.exact(value)}”` : value}`;
  });
}

/** Options by name, in words. Of a list, they say only what not each of their `rivals` has too. */
export function optionsInWords(calculation, options, rivals = []) {
  const itemsOf = (value) => String(value).split(",");
  const termOf = (name) => termIn(calculation, name) ?? name.replaceAll("_", " ");
  function mappingInWords(item) {
    const [, name, unit, header] = /^(\w+)(\([^:]*\))?:(.*)$/s.exec(item.trim()) ?? [];
    if (!name) return item;
    if (header) return `${termOf(name)} from ${header}${unit ? ` ${unit}` : ""}`;
    const isList = calculation.quantities[name]?.kind === "list";
    return isList ? "no further gates" : `no ${termOf(name)} column`;
  }
  const words = Object.entries(options).map(([name, value]) => {
    const others = rivals.filter((other) => other !== options && name in other);
    const isShared = (item) => others.every((other) => itemsOf(other[name]).includes(item));
    const own = itemsOf(value).filter((item) => !isShared(item));
    const items = own.length ? own : itemsOf(value);
    if (name === "extrapolate") return name;
    if (name === "model") return `use ${value}`;
    if (name === "units") return `${value.toUpperCase()} units`;
    if (name.endsWith("ignore")) return `set aside ${items.join(", ")}`;
    if (name === "columns") return items.map(mappingInWords).join(", ");
    return `${termOf(name)}: ${items.join(", ")}`;
  });
  return capitalised(words.join("; "));
}

export function refusalInWords({ calculation, model, inputs, units, job }, problem) {
  const { code, field, bounds } = problem;
  const message = inLabels(calculation, problem.message);
  const [quantity, value] = [calculation.quantities[field], inputs[field]];
  if (quantity && code === "missing_column" && job?.main?.isMapped === false)
    return `${quantity.label} is required.`;
  if (code === "conflict" && field in inputs && job?.main?.inputs.includes(field))
    return `${quantity.label} is typed, and a column gives it too.`;
  if (!bounds || typeof value !== "number") return message;
  const given = `${quantity.label} is ${quantity.exact(value, units)}`;
  if (code === "out_of_range")
    return `${given}, outside ${model.id}'s range of ${quantity.span(bounds, units)}.`;
  // The service's advice on other impossible values holds here too; that on ratios does not.
  const beyond = value < (bounds[0] ?? -Infinity) || value > (bounds[1] ?? Infinity);
  if (code === "impossible" && quantity.inPercent && beyond)
    return `${given}, outside the possible ${quantity.span(bounds, units)}.`;
  return message;
}

export function remarkInWords({ calculation, units }, { code, field, bounds, message }) {
  const [quantity, kind] =
    {
      out_of_range: [calculation.quantities[field], "tested"],
      implausible: [calculation.quantities[field], "plausible"],
      untested_equivalent_grade: [EQUIVALENT_GRADE, "tested"],
    }[code] ?? [];
  if (!quantity || !bounds) return inLabels(calculation, message);
  const side = bounds[0] === null ? "over" : bounds[1] === null ? "under" : "outside";
  return `${quantity.term} is ${side} the ${kind} ${quantity.span(bounds, units)}`;
}

/** The `kind` of a status and its `words`. A model with no ranges is `ok` anywhere, so that is no comfort. */
export function verdictOf(status, model) {
  if (status === "error") return { kind: status, words: "Refused" };
  if (status === "extrapolated") return { kind: status, words: "Extrapolated" };
  const hasRanges = Object.values(model.parts).some(({ ranges }) => Object.keys(ranges).length);
  return hasRanges
    ? { kind: status, words: "Within the model's range" }
    : { kind: "unchecked", words: "No tested range to check" };
}
