// The site of an inlet against a curb: an opening, a grate, both, a slot or none.

import { grateFromAbove, grateInSection } from "./grate.js";
import { WIDTH, aside, box, dimension, label, shape, stroke, waterMark } from "./parts.js";
import { PLAN_BOTTOM, PLAN_TOP } from "./plans.js";
import {
  BASE,
  heightsAbove,
  nominalDepth,
  planWidth,
  sectionWidth,
  size,
  spreadMark,
} from "./sizes.js";

const CURB_FACE = PLAN_TOP + 14;
const [CURB_X, GUTTER] = [60, 316];
// What the service judges the water against when no curb height is given: 6 in.
const USUAL_CURB = 0.1524;

export function curbside(scene) {
  const has = {
    opening: ["curb", "combination"].includes(scene.kind),
    grate: ["grate", "combination"].includes(scene.kind),
    slot: scene.kind === "slotted",
  };
  return {
    backdrop: [
      box("road", [0, CURB_FACE], [WIDTH, PLAN_BOTTOM]),
      box("ground", [0, PLAN_TOP], [WIDTH, CURB_FACE]),
    ],
    pool,
    middle: (water) => CURB_FACE + Math.max(water / 2, 6),
    inlet: (place, isLabelled) => fromAbove(has, scene, place, isLabelled),
    section: section(has, scene),
  };
}

function pool(...widths) {
  const bank = widths.map(([x, width]) => [x, CURB_FACE + width]);
  const curb = [
    [WIDTH, CURB_FACE],
    [0, CURB_FACE],
  ];
  return [shape("water", ...bank, ...curb), stroke("surface", ...bank), stroke("outline", ...curb)];
}

function fromAbove(has, { si, tell, inSag }, { length: [start, end], grate }, isLabelled) {
  const outer = CURB_FACE + planWidth(si.grate_width ?? 0.6);
  const isSweeper = !inSag && start < grate[0];
  return [
    has.opening && box("opening", [start, PLAN_TOP + 4], [end, CURB_FACE]),
    has.slot && box("slot", [start, CURB_FACE + 4], [end, CURB_FACE + 8]),
    has.grate && grateFromAbove(grate, [CURB_FACE, outer]),
    isLabelled && [
      label([(grate[0] + grate[1]) / 2, outer + 16], tell("Grate length", "grate_length")),
      isSweeper && aside([grate[0] - 5, CURB_FACE + 15], "sweeper", "end"),
    ],
  ];
}

function section(has, { si, tell, throat, isOverCurb }) {
  const { gutter_depression: along = 0, local_depression: local = 0 } = si;
  const rise = 12 + 58 * size(si.cross_slope, 0.04);
  const lip = CURB_X + sectionWidth(si.gutter_width || 0.6);
  const surface = (x, sunk) =>
    GUTTER -
    (rise * (x - CURB_X)) / (WIDTH - CURB_X) +
    sunk * Math.max(0, (lip - x) / (lip - CURB_X));
  // The depth and the spread are the gutter's, which a local depression is no part of.
  const [upstream, atInlet] = [along, along + local].map((metres) => 22 * size(metres, 0.04));
  const [foot, invert] = [GUTTER + upstream, GUTTER + atInlet];
  const pavement = (end) => [CURB_X, Math.min(lip, end), end].map((x) => [x, surface(x, atInlet)]);

  const edge = CURB_X + sectionWidth(si.spread ?? si.max_spread);
  const level = surface(edge, upstream);
  const curb = si.curb_height || USUAL_CURB;
  const depth = si.curb_depth ?? si.depth ?? nominalDepth(curb, isOverCurb);
  const height = heightsAbove(invert, level, depth + local);
  const top = height(curb + local);
  const soffit = Math.max(height(si.opening_height ?? 0.12), top + 3);
  const profile = [[0, top], [CURB_X, top], ...pavement(WIDTH)];
  const shore = depth > curb ? 0 : CURB_X;
  return [
    box("water", [shore, level], [WIDTH, BASE - 1]),
    stroke("surface", [shore, level], [WIDTH, level]),
    shape("ground", ...profile, [WIDTH, BASE], [0, BASE]),
    stroke("outline", ...profile),
    has.opening && throatOf(throat, soffit, invert),
    has.grate && grateInSection(...pavement(CURB_X + sectionWidth(si.grate_width ?? 0.6))),
    has.slot && slotAt(CURB_X + 22, surface(CURB_X + 22, atInlet)),
    local > 0 && stroke("witness", [CURB_X, foot], [lip, surface(lip, 0)]),
    waterMark([(CURB_X + edge) / 2, level]),
    spreadMark(CURB_X, edge, level, tell("Spread", "spread", "max_spread")),
    tell("", "curb_depth", "depth") && dimension([CURB_X + 9, level], [CURB_X + 9, foot]),
  ];
}

function throatOf(throat, soffit, invert) {
  const back = CURB_X - 32;
  const inside = [soffit, invert].map((y) => [back, y + (throat === "inclined" ? 14 : 0)]);
  return [
    shape("opening", [CURB_X, soffit], ...inside, [CURB_X, invert]),
    throat === "vertical" && box("opening", [back, invert - 1], [CURB_X - 6, invert + 14]),
  ];
}

const slotAt = (x, y) => [
  box("slot", [x - 2, y], [x + 2, y + 6]),
  box("pit", [x - 8, y + 6], [x + 8, y + 16]),
];
