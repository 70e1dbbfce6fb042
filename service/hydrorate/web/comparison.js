// Every model's answer to the case, side by side.

import { intervalOf } from "./answer.js";
import { get } from "./api.js";
import { byId, dataTable, fill, html, state } from "./dom.js";
import { latestOnly } from "./latest.js";
import { inLabels, verdictOf } from "./wording.js";

const region = byId("comparison");

export const comparison = latestOnly({
  region,
  delay: 200,
  load: ({ calculation, inputs, options, problem }, signal) =>
    calculation.compare &&
    !problem &&
    get(calculation.compare, { ...inputs, ...options, model: null }, signal),
  show: (question, rows) =>
    fill(region, rows && [html("h3", {}, "Every model"), tableOf(question, rows)]),
  // A case that every model refuses is explained at its field.
  fail: () => fill(region),
});

function tableOf({ calculation, model, units }, rows) {
  const headline = calculation.quantities[calculation.answer];
  const codesOf = (row) => row.codes.split(" ").filter(Boolean);
  // What is remarked of every model is said once, with the answer.
  const isOfAll = (code) => rows.every((row) => codesOf(row).includes(code));
  const cardOf = (row) => calculation.models.get(row.model);
  const nameOf = (row) => [
    html("code", {}, row.model),
    html("span", { class: "title" }, ` ${cardOf(row).title}`),
  ];
  const figureOf = ({ [headline.name]: value }) => (value === null ? "–" : headline.figures(value));
  function statusOf(row) {
    const { kind, words } = verdictOf(row.status, cardOf(row));
    const isItsOwn = row.status === "error" || !codesOf(row).every(isOfAll);
    const why = isItsOwn && inLabels(calculation, row.message);
    return [state(kind, words), html("span", { class: "why" }, why)];
  }
  const kind = "number computed";
  const columns = [
    { heading: "Model", heads: true, cell: nameOf },
    { heading: headline.heading(units), kind, cell: figureOf },
    { heading: "90% interval", kind, cell: (row) => intervalOf(calculation, row) ?? "–" },
    { heading: "Status", kind: "remarks computed", cell: statusOf },
  ];
  const marked = (row) => ({ "aria-current": cardOf(row) === model && "true" });
  return dataTable("Every model's answer", columns, rows, marked);
}
