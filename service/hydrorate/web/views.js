// What the page chooses to show of each calculation. Everything else comes from the service.

import { completed, movingAmongHeld, widestOpening } from "./gates.js";
import { KIND } from "./kinds.js";
import { gateSketch } from "./sketch/gate.js";
import { inletSketch } from "./sketch/inlet.js";

export const STRUCTURES = { "curb-inlet": "Street inlet", "radial-gate": "Radial gate" };

const GATE = {
  sketch: gateSketch,
  caveat: "No gate model has been checked against measurements here.",
  without: ["site"],
  optionFields: ["regime"],
  inView: ["gates", "canal_width"],
  plot: {
    path: "/radial-gate/discharge",
    x: "opening",
    completed,
    end: widestOpening,
    together: movingAmongHeld,
  },
};
const INLET = {
  sketch: inletSketch,
  optionFields: ["long_openings"],
};
const CURB_OPENING = { ...INLET, without: [KIND] };
const LENGTH_PLOT = { path: "/curb-inlet/length", x: "flow", reference: "hec22_len", runs: true };

// `answer` is the headline result, unless `answerTo` gives another for the inputs. A plot shows its
// calculation's `answer` against `x`. The example's inputs are in view, and so are those `inView`.
// The form takes one way of each `either`, and a way `displaces` other fields.
export const VIEWS = {
  "/curb-inlet/length": {
    ...CURB_OPENING,
    tab: "Length",
    answer: "length",
    interval: ["length_lo", "length_hi"],
    compare: "/curb-inlet/compare",
    plot: LENGTH_PLOT,
  },
  "/curb-inlet/capture": {
    ...INLET,
    tab: "Capture",
    answer: "efficiency",
    routable: true,
    plot: { x: "inlet_length" },
  },
  "/curb-inlet/capacity": {
    ...CURB_OPENING,
    tab: "Capacity",
    answer: "capacity",
    interval: ["cap_lo", "cap_hi"],
    plot: { ...LENGTH_PLOT, point: ["capacity", "inlet_length"] },
  },
  "/curb-inlet/sag": { ...INLET, tab: "Sag", answer: "curb_depth", plot: { x: "flow" } },
  "/curb-inlet/spacing": {
    ...INLET,
    tab: "Spacing",
    answer: "spacing",
    plot: { x: "inlet_length" },
  },
  "/curb-inlet/gutter": {
    ...INLET,
    tab: "Gutter",
    answer: "spread",
    answerTo: (inputs) => ("max_spread" in inputs && !("flow" in inputs) ? "carried" : "spread"),
    hints: {
      flow: "Flow in the gutter",
      max_spread: "The answer is the flow that spreads this far",
    },
    plot: { x: "flow", point: ["carried", "spread"] },
  },
  "/radial-gate/discharge": {
    ...GATE,
    tab: "Discharge",
    answer: "discharge",
    interval: ["q_lo", "q_hi"],
    compare: "/radial-gate/compare",
    displaces: { openings: ["gates"] },
  },
  "/radial-gate/opening": {
    ...GATE,
    tab: "Opening for a flow",
    answer: "opening",
    keptApart: ["openings"],
    terms: { openings: "held openings" },
    hints: {
      gates: "Number of gates that move together",
      openings: "Of any other gates, which stay as they are, as in 0.5; 0",
    },
  },
};
