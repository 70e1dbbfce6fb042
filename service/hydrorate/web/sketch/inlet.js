// A plan of the inlet over a section through it. Nothing is to scale, but of two widths, lengths
// or heights in one view, the greater is drawn greater.

import { KINDS } from "../kinds.js";
import { curbside } from "./curbside.js";
import { ditch } from "./ditch.js";
import { WIDTH, aside, box, figure, label, teller } from "./parts.js";
import { PLAN_BOTTOM, PLANS } from "./plans.js";
import { BASE, inMetres } from "./sizes.js";

const LINE = 19;
const NOTES = [
  ["Depth", "curb_depth", "depth"],
  ["Cross slope", "cross_slope"],
  ["Bottom", "ditch_width"],
  ["Sides, H:V", "side_slope"],
  ["Grate width", "grate_width"],
  ["Slot width", "slot_width"],
  ["Opening height", "opening_height"],
];
const DEPRESSIONS = [
  ["Gutter depression", "gutter_depression"],
  ["Local depression", "local_depression"],
];

export function inletSketch(question, results) {
  const { calculation, inputs } = question;
  const kind = calculation.inletKind ?? calculation.quantities.inlet_type?.fallback;
  const scene = {
    kind,
    inSag: calculation.name === "sag",
    throat: inputs.throat,
    isOverCurb: results?.codes?.includes("over_curb"),
    si: inMetres(question, results),
    tell: teller(question, results),
  };
  const site = (kind === "ditch" ? ditch : curbside)(scene);
  const notes = [...NOTES, ...DEPRESSIONS.filter(([, name]) => inputs[name] > 0)]
    .map((note) => scene.tell(...note))
    .filter(Boolean);
  const height = BASE + 8 + LINE * Math.ceil(notes.length / 2);
  return figure(
    {
      title: site.title ?? `${KINDS[kind]?.caption ?? "The water"} in its gutter`,
      caption: "Not to scale. Slopes and depths are exaggerated.",
      height,
    },
    site.backdrop,
    (site.plan ?? PLANS[calculation.name] ?? PLANS.capture)(site, scene),
    aside([0, 14], "Plan", "start"),
    label([8, PLAN_BOTTOM - 7], scene.tell("Grade", "longitudinal_slope"), "start"),
    label([WIDTH - 8, PLAN_BOTTOM - 7], scene.tell("n", "manning_n"), "end"),
    aside([0, PLAN_BOTTOM + 30], "Section", "start"),
    box("ground", [0, BASE - 1], [WIDTH, height]),
    site.section,
    notes.map((text, at) => {
      const y = BASE + 15 + LINE * Math.floor(at / 2);
      return at % 2 ? label([WIDTH - 8, y], text, "end") : label([8, y], text, "start");
    }),
  );
}
