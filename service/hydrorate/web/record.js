// What it takes to check or repeat the calculation: inputs, model, version, source and the call.

import { urlOf } from "./api.js";
import { byId, fill, html, pair } from "./dom.js";

// Its card describes one equation of many, and in SI. Those that apply come with the calculation.
const SPELT_OUT = "hec22";
const EQUATION_UNITS = {
  si: "m, s and m³/s, with g = 9.807 m/s²",
  us: "ft, s and cfs, with g = 32.17 ft/s²",
};
const RUNOFF_UNITS = { si: "mm/h and ha", us: "in/h and acres" };
const OPENING_REGIME =
  "At a curb opening, it says only how far the opening is submerged. The depth is the greater of " +
  "the weir's and the orifice's, so the weir equation can give it in any regime.";

export function showRecord(question, version) {
  const { calculation, model, units, inputs, options, problem } = question;
  const given = calculation.fields.filter(({ name }) => name in inputs);
  const assumed = calculation.fields.filter(({ name, fallback }) => fallback && !(name in inputs));
  fill(
    byId("sheet-values"),
    given.map((quantity) => pair(quantity.label, quantity.exact(inputs[quantity.name], units))),
    assumed.map((each) => pair(each.label, `${each.exact(each.fallback, units)} (default)`)),
    options.extrapolate && pair("Extrapolation", "Allowed"),
  );
  const equations = equationsFor(question).map((each) =>
    html("p", {}, `${each.gives}: `, html("code", {}, each[units]), `. ${each.source}.`),
  );
  const isDescribed = model.id !== SPELT_OUT;
  fill(
    byId("basis"),
    pair(
      "Model",
      html("code", {}, model.id),
      ` ${model.title}. `,
      isDescribed && model.description,
      isDescribed && units === "us" && " The model works in SI, and its answer is converted.",
    ),
    equations.length > 0 &&
      pair(
        "Equations",
        equations,
        `In ${EQUATION_UNITS[units]}. ${calculation.convention}.`,
        "rainfall_intensity" in inputs && ` Runoff takes ${RUNOFF_UNITS[units]}.`,
      ),
    calculation.name === "sag" && "opening_height" in inputs && pair("Regime", OPENING_REGIME),
    isDescribed && [pair("Data", `${model.training_data}.`), pair("Source", model.source)],
    pair("Version", `hydrorate ${version}, model digest `, html("code", {}, model.digest)),
  );
  byId("ratio-hint").hidden = !given.some(({ inPercent }) => inPercent);
  byId("call").hidden = Boolean(problem);
  fill(byId("curl"), `curl "${urlOf(calculation.path, { ...inputs, ...options })}"`);
}

function equationsFor({ calculation, model, inputs, options }) {
  const { equations, quantities } = calculation;
  const given = { ...inputs, ...options, model: model.id };
  const holds = ([name, values]) => values.includes(given[name] ?? quantities[name]?.fallback);
  return equations.filter(({ when }) => Object.entries(when).every(holds));
}
