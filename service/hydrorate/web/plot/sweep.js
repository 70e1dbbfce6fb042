// The case computed again and again, with one input varied.

import { postTable } from "../api.js";
import { nearbyRuns } from "./runs.js";

const STEPS = 120;

/** The rows of the curve and the case's own `point` on it, or null for a case with no extent. */
export async function sweep(catalog, { calculation, model, inputs, options, results }, signal) {
  const { plot } = calculation;
  const swept = catalog.calculations.get(plot.path) ?? calculation;
  const x = variedInput(plot, model, inputs);
  const values = plot.completed?.({ ...inputs, ...results }) ?? { ...inputs, ...results };
  const together = plot.together?.(inputs);
  const point = (plot.point ?? [x, swept.answer]).map((name) => values[name]);
  const end = plot.end?.(values) ?? 2 * point[0];
  if (!(end > 0)) return null;

  const varied = swept.either.map(({ ways }) => ways.flat()).find((names) => names.includes(x));
  const dropped = [...(varied ?? [x]), ...(together?.replaces ?? [])];
  const held = swept.fields.filter(({ name }) => !dropped.includes(name));
  const constants = Object.fromEntries(held.map(({ name }) => [name, inputs[name]]));
  const steps = Array.from({ length: STEPS + 1 }, (_, step) => (end * step) / STEPS);
  const table = steps.map((value) => together?.rowAt(value) ?? { [x]: value });
  const query = { ...constants, ...options, model: model.id, extrapolate: true };
  const response = await postTable(swept.table_path, query, JSON.stringify(table), signal);
  const rows = (await response.json()).map((row, at) => ({ ...row, [x]: steps[at] }));
  // Every run was measured at an undepressed inlet.
  const hasRuns = plot.runs && !(inputs.gutter_depression > 0 || inputs.local_depression > 0);
  const measured = hasRuns ? await nearbyRuns(inputs, signal) : null;
  return { swept, x, end, point, rows, measured, note: together?.note };
}

/** Where the answer came from a depth and not from a flow, so must the curve. */
function variedInput(plot, model, inputs) {
  return "depth" in inputs && !("flow" in inputs && "flow" in model.parts) ? "depth" : plot.x;
}
