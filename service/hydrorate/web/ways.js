// Inputs that may be given in more than one way, such as by a depth or by a level and the sill's.

import { KINDS } from "./kinds.js";

// A grate is given by its type, or by these.
export const OWN_FIGURES = ["splash_velocity", "open_ratio"];
export const isStandardGrate = (type) => Boolean(type) && type !== "generic";

/** For each choice that the form offers, its ways. A way is a list of names, and goes by its first. */
export const choicesOf = ({ kind, either }) =>
  kind === "case" ? either.map(({ ways }) => ways).filter((ways) => ways.length > 1) : [];

/** The choices that do without an input, as free flow does without the tailwater. */
export const waiversOf = ({ either }, name) =>
  either.find(({ ways }) => ways.some(([first]) => first === name))?.waived_by ?? [];

/** The calculation with only the fields of the ways that are `chosen`, or else of the first ones. */
export function byWays(calculation, chosen) {
  const { fields, required, displaces = {} } = calculation;
  const choices = choicesOf(calculation);
  const taken = choices.flatMap((ways) => ways.find(([name]) => chosen.has(name)) ?? ways[0]);
  const untaken = choices.flat(2).filter((name) => !taken.includes(name));
  const dropped = [...untaken, ...taken.flatMap((name) => displaces[name] ?? [])];
  return {
    ...calculation,
    fields: fields.filter(({ name }) => !dropped.includes(name)),
    required: [...required, ...taken],
  };
}

/** The calculation without the fields that its kind of inlet and its type of grate do not use. */
export function byChoices(calculation, grateType) {
  const { fields, kind, inletKind } = calculation;
  // A job's tables may bring other inlets, and its project may override a standard grate.
  if (kind !== "case") return calculation;
  const overrides = isStandardGrate(grateType) ? OWN_FIGURES : [];
  const dropped = [...(KINDS[inletKind]?.unused ?? []), ...overrides];
  return { ...calculation, fields: fields.filter(({ name }) => !dropped.includes(name)) };
}
