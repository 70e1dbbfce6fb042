// Why an inlet fails, in plain words, from the limit that governs it and its own figures.

const REASONS = {
  max_spread: "the water spreads wider than allowed",
  curb_height: "the water rises over the curb",
  crown_width: "the water reaches over the crown",
  spill: "the pond spills over the high point beside it",
  blocked: "with this inlet blocked, the flanking inlets cannot hold the pond within its limits",
  flanking: "this sag lacks a flanking inlet: it needs one on each side, within its pond",
  no_inlet: "a low point near it has no inlet",
  check_max_spread: "in the check storm the water spreads wider than allowed",
  check_max_depth: "in the check storm the water is deeper than allowed",
  check_max_dv: "in the check storm the water's depth times velocity is more than allowed",
  check_spill: "in the check storm the pond spills over the high point beside it",
  max_bypass: "more water flows into a zone than the zone allows",
  max_leaving: "more water leaves the end of the road than allowed",
  max_crossing: "more water than allowed flows where the pavement is nearly level across",
  max_spacing: "it is too far from the next inlet below",
  min_spacing: "it is too near the next inlet below",
  zone: "it stands in a zone",
};
// By limit, the results that it is on, and the column that gives it if that has another name.
const MEASURED = {
  max_spread: [["spread", "approach_spread"]],
  curb_height: [["curb_depth"]],
  crown_width: [["spread", "approach_spread"]],
  spill: [["curb_depth"], "spill_depth"],
  blocked: [["blocked_spread"], "max_spread"],
  check_max_spread: [["chk_spread"]],
  check_max_depth: [["chk_depth"]],
  check_spill: [["chk_depth"], "spill_depth"],
};

/** `length` is any quantity that is one. */
export function whyFailing(inlet, length, units) {
  const { governed_by: limit, status, message, codes } = inlet;
  if (status === "error" || !limit) return message;
  const reason = REASONS[limit] ?? `it breaks the limit ${limit}`;
  if (limit === "no_inlet" && codes.includes(limit)) return message;
  if (!MEASURED[limit]) return reason;
  const [results, column = limit] = MEASURED[limit];
  const [found, allowed] = [Math.max(...results.map((name) => inlet[name] ?? 0)), inlet[column]];
  // A limit holds all along the gutter, so the inlet's own figure may be within it.
  if (!(found > (allowed ?? Infinity)))
    return limit === "blocked" ? reason : `along its gutter, ${reason}`;
  const [shown, most] = [found, allowed].map((value) => length.rounded(value, units));
  return `${reason} (${shown === most ? "just over" : `${shown}, against`} ${most})`;
}
