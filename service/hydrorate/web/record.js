// What it takes to check or repeat the calculation: inputs, model, version, source and the call.

import { urlOf } from "./api.js";
import { byId, fill, html, pair } from "./dom.js";

// Its card describes one equation of many, and in SI. Those that apply come with the calculation.
const SPELT_OUT = "hec22";
const EQUATION_UNITS = {
  si: "m, s and m³/s, with g = 9.807 m/s²",
  us: "ft, s and cfs, with g = 32.17 ft/s²",
};
const RAIN_UNITS = { si: "mm/h", us: "in/h" };
const OPENING_REGIME =
  "At a curb opening, it says only how far the opening is submerged. The depth is the greater of " +
  "the weir's and the orifice's, so the weir equation can give it in any regime.";

export function showRecord(question, version) {
  const { calculation, model, units, inputs, options, problem } = question;
  const given = calculation.fields.filter(({ name }) => name in inputs);
  const assumed = calculation.fields.filter(
    (each) => !(each.name in inputs) && (each.fallback || symbolOf(question, each)),
  );
  const labelOf = (each) => [symbolOf(question, each), each.label];
  fill(
    byId("sheet-values"),
    given.map((each) => pair(labelOf(each), each.exact(inputs[each.name], units))),
    assumed
      .filter(({ fallback }) => fallback !== undefined)
      .map((each) => pair(labelOf(each), `${each.exact(each.fallback, units)} (default)`)),
    options.extrapolate && pair("Extrapolation", "Allowed"),
  );
  const equations = equationsFor(question).map((each) =>
    html(
      "p",
      { class: "equation row" },
      html("span", {}, `${each.gives}. `, html("span", { class: "hint" }, `${each.source}.`)),
      html("span", {}, each[units].split("; ").map((step) => html("code", {}, step))),
    ),
  );
  const meanings = [...calculation.fields, ...calculation.results]
    .filter((each) => symbolOf(question, each))
    .map(({ name, term }) => `${calculation.symbols[name]} ${term}`);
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
        `Symbols: ${[...new Set(meanings)].join(", ")}. In ${EQUATION_UNITS[units]}`,
        "rainfall_intensity" in inputs && ` and i in ${RAIN_UNITS[units]}`,
        given.some(({ inPercent }) => inPercent) ? ". Slopes and shares are ratios." : ".",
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
  const isGiven = (name) => Boolean(inputs[name]);
  return equations.filter(
    ({ when, with_any: any, with_none: none }) =>
      Object.entries(when).every(holds) && (!any.length || any.some(isGiven)) && !none.some(isGiven),
  );
}

/** The symbol of an input or a result, if the case's equations have it. */
function symbolOf(question, { name }) {
  const symbol = question.calculation.symbols[name];
  const isUsed = equationsFor(question).some(({ si }) => si.split(/\W+/).includes(symbol));
  return isUsed && html("var", {}, symbol);
}
