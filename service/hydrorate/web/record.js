// What it takes to check or repeat the calculation: inputs, model, version, source and the call.

import { urlOf } from "./api.js";
import { byId, fill, html, pair } from "./dom.js";
import { isPercent } from "./quantities.js";

export function showRecord({ calculation, model, units, inputs, options, problem }, version) {
  const given = calculation.inputs.filter(({ name }) => name in inputs);
  fill(
    byId("sheet-values"),
    given.map((quantity) => pair(quantity.label, quantity.exact(inputs[quantity.name], units))),
    options.extrapolate && pair("Extrapolation", "Allowed"),
  );
  fill(
    byId("basis"),
    pair("Model", html("code", {}, model.id), ` ${model.title}. ${model.description}`),
    pair("Data", `${model.training_data}.`),
    pair("Source", model.source),
    pair("Version", `hydrorate ${version}, model digest `, html("code", {}, model.digest)),
  );
  byId("ratio-hint").hidden = !given.some(({ name }) => isPercent(name));
  byId("call").hidden = Boolean(problem);
  fill(byId("curl"), `curl "${urlOf(calculation.path, { ...inputs, ...options })}"`);
}
