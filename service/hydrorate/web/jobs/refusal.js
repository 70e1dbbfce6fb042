// Why a job has no answer, with a button for each way on.

import { button, html } from "../dom.js";
import { wayButtons } from "../reading.js";
import { refusalInWords } from "../wording.js";

const OPTIONS = { model: "chosenModel", extrapolate: "extrapolate", units: "units" };

export function takeWay(draft, way) {
  for (const [name, value] of Object.entries(way)) {
    if (name in OPTIONS) draft[OPTIONS[name]] = value;
    else draft.enter(name, draft.calculation.quantities[name].fromAddress(String(value ?? "")));
  }
}

export function refusal(question, problem, take) {
  const { quantities } = question.calculation;
  const canTake = (way) => Object.keys(way).every((name) => name in OPTIONS || name in quantities);
  const { code, field, waysOn = [] } = problem;
  const canClear = code === "conflict" && field in question.inputs && question.sources.length;
  return html(
    "div",
    { id: "refusal", class: "fault", role: "alert" },
    html("p", {}, refusalInWords(question, problem)),
    canClear && button(`Clear the ${quantities[field].term}`, () => take({ [field]: null })),
    wayButtons(waysOn.filter(canTake), take),
    problem.mayPass && button("Try again", () => take({})),
  );
}
