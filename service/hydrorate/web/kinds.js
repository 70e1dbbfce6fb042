// What the page adds to each kind of inlet. The service says which inputs a kind uses.

const GRATE = { grate_width: 0.6, grate_type: "p-50x100" };

export const KIND = "inlet_type";

// `starts` are first values in SI, in the form's order. `terms` and `hints` reword what differs.
// No value is carried to a field of another term, nor one that is `keptApart` to another kind: a
// ditch's roughness is not a road's. A kind has no field for the options that are `unused`.
// A kind that is not `modelled` follows HEC-22 whatever the model.
export const KINDS = {
  curb: { caption: "Curb opening", modelled: true },
  grate: {
    caption: "Grate",
    starts: { inlet_length: 0.9, ...GRATE },
    terms: { inlet_length: "grate length" },
    unused: ["long_openings"],
  },
  combination: {
    caption: "Combination",
    starts: { inlet_length: 2.4, opening_height: 0.13, grate_length: 0.9, ...GRATE },
    terms: { inlet_length: "opening length" },
  },
  slotted: {
    caption: "Slotted drain",
    starts: { inlet_length: 4.5, slot_width: 0.045 },
    terms: { inlet_length: "slot length" },
  },
  ditch: {
    caption: "Ditch or yard",
    starts: {
      manning_n: 0.03,
      ditch_width: 0.6,
      side_slope: 4,
      max_spread: 1.5,
      inlet_length: 0.9,
      ...GRATE,
    },
    keptApart: ["manning_n", "max_spread"],
    unused: ["long_openings"],
    terms: { inlet_length: "grate length", curb_depth: "depth", curb_height: "berm height" },
    hints: {
      longitudinal_slope: "Grade along the ditch",
      manning_n: "Manning's roughness of the ditch's lining",
      flow: "Flow that reaches the grate",
      inlet_length: "Length along the ditch",
      ditch_width: "Width of the ditch's bottom; 0 for a V, and blank for a sag in a yard",
      drained_width: "Width that drains to the ditch",
      curb_height: "Deeper water makes the answer extrapolated",
    },
  },
};
