// The case in the page's address, under the API's names and in the API's units.

import { KIND } from "./kinds.js";
import { byChoices, byWays, choicesOf } from "./ways.js";

const CALCULATION = "calculation";
const JOB = "job";
// Before a text that the form refused. The API might read it, as it does "0,5" for two gates.
const AS_TYPED = "~";
// What mail programs and other sites add to a link. Any other name may be a misspelt input.
const TRACKING = /^(utm_|mc_|mtm_|pk_|_hs|_ga$|_gl$|ref$|trk$|igshid$|mkt_tok$)|clid$/i;

export function writeAddress(draft) {
  history.replaceState(null, "", addressOf(draft));
}

/** As `writeAddress`, but Back returns to the address that is there now. */
export function pushAddress(draft) {
  history.pushState(null, "", addressOf(draft));
}

export const pushCase = (path, values) =>
  history.pushState(null, "", `?${new URLSearchParams({ [CALCULATION]: path.slice(1), ...values })}`);

export const pushJob = (name) => history.pushState(null, "", `?${JOB}=${name}`);

export const jobInAddress = () => new URLSearchParams(location.search).get(JOB);

function addressOf(draft) {
  const { calculation, units, chosenModel, extrapolate } = draft;
  const query = new URLSearchParams({ [CALCULATION]: calculation.path.slice(1), units });
  if (chosenModel) query.set("model", chosenModel);
  if (extrapolate) query.set("extrapolate", "true");
  for (const quantity of calculation.fields) {
    const { name } = quantity;
    const text = partFor(draft, quantity);
    if (text || name in calculation.example || calculation.required.includes(name))
      query.set(name, text);
  }
  return `?${String(query).replace("%2F", "/")}`;
}

function partFor(draft, quantity) {
  const value = draft.valueFor(quantity);
  const text = draft.textOf(quantity);
  return Number.isNaN(value) ? text && AS_TYPED + text : String(value);
}

/**
 * Put the address's case in the draft. If a part cannot be used, only turn to its calculation,
 * and return that `part` and the address `without` it.
 */
export function readAddress({ calculations }, draft) {
  const parts = [...new URLSearchParams(location.search)].filter(([name]) => !TRACKING.test(name));
  const query = new URLSearchParams(parts);
  const general = calculationIn(calculations);
  draft.turnTo(general);
  const ofKind = general.byKind.get(query.get(KIND) || general.quantities[KIND]?.fallback);
  const { fields } = byChoices(byWays(ofKind ?? general, query), query.get("grate_type"));
  const isInput = (name) => fields.some((quantity) => quantity.name === name);
  const choices = new Map([
    [CALCULATION, [general.path.slice(1)]],
    ["units", ["si", "us"]],
    ["model", [...general.models.keys()]],
    ["extrapolate", ["true", "false"]],
    // With no field for it, the only kind is the default.
    [KIND, [general.quantities[KIND]?.fallback]],
    ...fields.filter((each) => each.choices).map((each) => [each.name, ["", ...each.choices]]),
  ]);
  const misread = parts.find(
    ([name, text]) =>
      text !== query.get(name) || !(choices.get(name)?.includes(text) ?? isInput(name)),
  );
  if (misread) {
    const rest = new URLSearchParams(parts.filter((part) => part !== misread));
    return { part: misread.join("="), without: `?${rest}` };
  }

  draft.units = query.get("units") ?? "si";
  if (isInput(KIND)) draft.enter(KIND, query.get(KIND) ?? "");
  if (query.has("model") || draft.chosenModel) draft.chosenModel = query.get("model");
  draft.extrapolate = query.get("extrapolate") === "true";
  for (const [name] of choicesOf(general).flat()) if (isInput(name)) draft.takeWay(name);
  // An input left out of a shared case stays blank, rather than taking the example's value.
  if (parts.some(([name]) => name !== KIND && isInput(name))) {
    for (const quantity of fields) {
      const text = query.get(quantity.name) ?? "";
      const typed = text.startsWith(AS_TYPED) ? text.slice(1) : quantity.fromAddress(text);
      if (text !== partFor(draft, quantity)) draft.enter(quantity.name, typed);
    }
    draft.keepExamples();
  }
}

/** The calculation that the address names, or else the first. */
export function calculationIn(calculations) {
  const [first] = calculations.values();
  return calculations.get(`/${new URLSearchParams(location.search).get(CALCULATION)}`) ?? first;
}
