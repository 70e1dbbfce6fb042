// The site of a grate in a ditch, or in a yard, which is a sag with no ditch's shape.

import { grateFromAbove, grateInSection } from "./grate.js";
import { WIDTH, arrow, box, dimension, shape, stroke, waterMark } from "./parts.js";
import { PLAN_BOTTOM, PLAN_TOP, inflow, measure, placed } from "./plans.js";
import {
  BASE,
  SECTION_TOP,
  heightsAbove,
  nominalDepth,
  planWidth,
  sectionWidth,
  size,
  spreadMark,
} from "./sizes.js";

const [CENTRE, AXIS, FLOOR] = [WIDTH / 2, 114, 330];

export function ditch(scene) {
  const { si, inSag } = scene;
  const isYard = inSag && !("ditch_width" in si && "side_slope" in si);
  const half = planWidth(si.grate_width ?? 0.6) / 2;
  return {
    title: isYard ? "Grate in a yard" : "Grate in its ditch",
    backdrop: box("turf", [0, PLAN_TOP], [WIDTH, PLAN_BOTTOM]),
    pool: (...widths) => pool(widths, planWidth(si.ditch_width ?? 0)),
    middle: () => AXIS,
    inlet: ({ grate }) => grateFromAbove(grate, [AXIS - half, AXIS + half]),
    plan: isYard ? yardPlan : null,
    section: section(scene, isYard),
  };
}

function pool(widths, bottom) {
  const bank = (side) =>
    widths.map(([x, width]) => [x, AXIS + (side * (width && Math.max(width, bottom))) / 2]);
  const toe = (side) => [0, WIDTH].map((x) => [x, AXIS + (side * bottom) / 2]);
  return [
    shape("water", ...bank(1), ...bank(-1).reverse()),
    [1, -1].map((side) => [stroke("surface", ...bank(side)), stroke("witness", ...toe(side))]),
  ];
}

function yardPlan(site, { si, tell }) {
  const inlet = placed(si, CENTRE, 160);
  return [
    box("water", [0, PLAN_TOP], [WIDTH, PLAN_BOTTOM]),
    site.inlet(inlet),
    measure(...inlet.length, tell("L", "inlet_length")),
    inflow(site, 0, tell),
    arrow([WIDTH - 14, AXIS], [WIDTH - 76, AXIS]),
    [1, -1].map((side) => arrow([CENTRE, AXIS + side * 54], [CENTRE, AXIS + side * 30])),
  ];
}

function section({ si, tell, isOverCurb }, isYard) {
  const { ditch_width: bed = 0, side_slope: sides = 4 } = si;
  const depth = si.curb_depth ?? nominalDepth(si.curb_height, isOverCurb);
  const level = FLOOR - 6 - 60 * size(depth, 0.1);
  const top = si.curb_height ? heightsAbove(FLOOR, level, depth)(si.curb_height) : SECTION_TOP;
  const [bottom, spread] = [bed, si.spread ?? si.max_spread ?? bed + 0.2 * sides].map(
    (metres) => sectionWidth(Math.max(metres, bed)) / 2,
  );
  const flare = (spread - bottom) / (FLOOR - level);
  const crest = bottom + flare * (FLOOR - top);
  const bank = (side) => [
    [CENTRE + side * bottom, FLOOR],
    ...(crest < CENTRE
      ? [crest, CENTRE].map((offset) => [CENTRE + side * offset, top])
      : [[CENTRE + side * CENTRE, FLOOR - (CENTRE - bottom) / flare]]),
  ];
  const profile = isYard ? [0, WIDTH].map((x) => [x, FLOOR]) : [...bank(-1).reverse(), ...bank(1)];
  const half = sectionWidth(si.grate_width ?? 0.6) / 2;
  return [
    box("water", [0, level], [WIDTH, FLOOR]),
    stroke("surface", [0, level], [WIDTH, level]),
    shape("ground", ...profile, [WIDTH, BASE], [0, BASE]),
    stroke("outline", ...profile),
    grateInSection([CENTRE - half, FLOOR], [CENTRE + half, FLOOR]),
    waterMark([CENTRE + 18, level]),
    spreadMark(CENTRE - spread, CENTRE + spread, level, tell("Spread", "spread", "max_spread")),
    "curb_depth" in si && dimension([CENTRE, level], [CENTRE, FLOOR - 2]),
  ];
}
