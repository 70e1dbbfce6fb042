// The case in the page's address, under the API's names and in the API's units.

import { Draft } from "./draft.js";
import { parseNumber } from "./quantities.js";

const CALCULATION = "calculation";

export function writeAddress(draft) {
  const { calculation, units, chosenModel, extrapolate } = draft;
  const query = new URLSearchParams({ [CALCULATION]: calculation.path.slice(1), units });
  if (chosenModel) query.set("model", chosenModel);
  if (extrapolate) query.set("extrapolate", "true");
  for (const quantity of calculation.inputs) {
    const text = draft.textOf(quantity);
    if (text || quantity.name in calculation.example) {
      query.set(
        quantity.name,
        mapNumber(text, (value) => quantity.toApi(value)),
      );
    }
  }
  history.replaceState(null, "", `?${String(query).replace("%2F", "/")}`);
}

/** A draft of the address's case, or of the example if any part of the address is `misread`. */
export function readAddress({ calculations }) {
  const query = new URLSearchParams(location.search);
  const [first] = calculations.values();
  const calculation = calculations.get(`/${query.get(CALCULATION)}`) ?? first;
  const draft = new Draft(calculation);
  const isInput = (name) => calculation.inputs.some((quantity) => quantity.name === name);
  const choices = new Map([
    [CALCULATION, [calculation.path.slice(1)]],
    ["units", ["si", "us"]],
    ["model", [...calculation.models.keys()]],
    ["extrapolate", ["true", "false"]],
  ]);
  const misread = [...query].find(
    ([name, text]) =>
      text !== query.get(name) || !(isInput(name) || choices.get(name)?.includes(text)),
  );
  if (misread) return { draft, misread: misread.join("=") };

  draft.units = query.get("units") ?? draft.units;
  draft.chosenModel = query.get("model");
  draft.extrapolate = query.get("extrapolate") === "true";
  // An input left out of a shared case stays blank, rather than taking the example's value.
  if ([...query.keys()].some(isInput)) {
    for (const quantity of calculation.inputs) {
      draft.enter(
        quantity.name,
        mapNumber(query.get(quantity.name) ?? "", (value) => quantity.toPage(value)),
      );
    }
  }
  return { draft };
}

function mapNumber(text, change) {
  const value = parseNumber(text);
  return Number.isNaN(value) ? text : String(change(value));
}
