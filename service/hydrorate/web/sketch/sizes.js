// How large the inlet sketches draw a number of metres.

import { dimension, label, stroke } from "./parts.js";

// The highest that a section's ground may stand, and where it ends below.
export const [SECTION_TOP, BASE] = [250, 352];

/** From 0 to 1, and a half where the value is `usual` or absent. */
export const size = (value, usual) =>
  Number.isFinite(value) && value >= 0 ? value / (value + usual) : 0.5;

export const planWidth = (metres) => 84 * size(metres, 1.5);
export const sectionWidth = (metres) => 400 * size(metres, 2);

/** Where the answer has no depth, the drawing shows only whether the water is over its curb. */
export const nominalDepth = (curb, isOver) => curb * (isOver ? 1.2 : 0.6);

/** The case's numbers in SI, without those that are null. */
export function inMetres({ calculation, inputs, units }, results) {
  const { quantities } = calculation;
  return Object.fromEntries(
    Object.entries({ ...inputs, ...results })
      .filter(([name, value]) => quantities[name]?.kind === "number" && value !== null)
      .map(([name, value]) => [name, quantities[name].convert(value, units, "si")]),
  );
}

/** A function that places a height above `floor`, such that `depth` falls at the water's `level`. */
export function heightsAbove(floor, level, depth) {
  const room = Math.max(floor - SECTION_TOP, floor - level + 4);
  const isKnown = Number.isFinite(depth) && depth > 0 && floor > level;
  const usual = isKnown ? depth * (room / (floor - level) - 1) : 0.05;
  return (metres) => floor - room * size(metres, usual);
}

/** The width of a section's water, measured above it. */
export const spreadMark = (left, right, level, text) =>
  text && [
    [left, right].map((x) => stroke("witness", [x, level], [x, SECTION_TOP - 14])),
    dimension([left, SECTION_TOP - 8], [right, SECTION_TOP - 8]),
    label([(left + right) / 2, SECTION_TOP - 16], text),
  ];
