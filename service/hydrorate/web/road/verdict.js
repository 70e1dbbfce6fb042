// Whether a road's inlets pass, what they cost, and why any fails.

import { badge, button, html } from "../dom.js";
import { whyFailing } from "./reasons.js";

const MOST_LISTED = 12;

export const stateOf = ({ passes, status }) => (passes ? status : "error");

const counted = (count) => `${count} ${count === 1 ? "inlet" : "inlets"}`;

/** `length` is any quantity that is one, and `choose` takes an inlet's id. */
export function verdict(inlets, length, units, choose) {
  const { error: failing = [], extrapolated = [] } = Object.groupBy(inlets, stateOf);
  const cost = inlets.reduce((sum, inlet) => sum + inlet.cost, 0);
  const reason = (inlet) =>
    html(
      "li",
      { class: `tinted ${stateOf(inlet)}` },
      button(inlet.id, () => choose(inlet.id), { class: "quiet" }),
      inlet.role === "sag" ? ", in the sag at " : " at ",
      length.exact(inlet.station, units),
      inlet.passes
        ? ` is extrapolated: ${inlet.message}.`
        : ` fails: ${whyFailing(inlet, length, units)}.`,
    );
  const remarked = [...failing, ...extrapolated];
  return {
    summary: [
      failing.length
        ? badge("error", `Does not pass at ${counted(failing.length)}`)
        : badge("ok", "Passes"),
      extrapolated.length && badge("extrapolated", `${extrapolated.length} extrapolated`),
      html("span", {}, counted(inlets.length), cost && `, costing ${cost.toLocaleString("en")}`),
    ],
    reasons: [
      remarked.slice(0, MOST_LISTED).map(reason),
      remarked.length > MOST_LISTED && html("li", {}, "The sheet below has the others."),
    ],
  };
}
