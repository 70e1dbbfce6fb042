// The measured runs that were made on a road like the case's.

import { get } from "../api.js";
import { tidy } from "../quantities.js";

const GRADE_FACTOR = 1.5;
const CROSS_SLOPE_FACTOR = 1.25;

let allRuns;

/** The nearby runs, in SI, and a note that says what they are. */
export async function nearbyRuns(inputs, signal) {
  allRuns ??= await get("/curb-inlet/runs", {}, signal);
  const laboratoryN = allRuns[0].manning_n;
  const grade = inputs.longitudinal_slope * (laboratoryN / (inputs.manning_n ?? laboratoryN)) ** 2;
  const runs = allRuns.filter(
    (run) =>
      !run.suspect &&
      within(GRADE_FACTOR, run.longitudinal_slope, grade) &&
      within(CROSS_SLOPE_FACTOR, run.cross_slope, inputs.cross_slope),
  );
  const listed = (name) => [...new Set(runs.map((run) => percent(run[name])))].join(" or ");
  const equivalent = `At the laboratory's n of ${laboratoryN}, this road is equivalent to a grade of ${percent(grade)}.`;
  const found = runs.length
    ? `The nearby runs were measured at a grade of ${listed("longitudinal_slope")} and a cross slope of ${listed("cross_slope")}.`
    : "No run was measured near that grade and this cross slope.";
  return { runs, note: `${equivalent} ${found}` };
}

const within = (factor, one, other) => Math.max(one, other) <= factor * Math.min(one, other);
const percent = (ratio) => `${tidy(100 * ratio, 3)}%`;
