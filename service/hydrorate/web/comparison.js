// Every model's answer to the case, side by side.

import { intervalOf } from "./answer.js";
import { get } from "./api.js";
import { byId, fill, html, scrollingTable } from "./dom.js";
import { latestOnly } from "./latest.js";
import { inLabels, verdictOf } from "./wording.js";

const region = byId("comparison");

export const comparison = latestOnly({
  region,
  delay: 200,
  load: ({ calculation, inputs, options, problem }) =>
    calculation.compare &&
    !problem &&
    get(calculation.compare, { ...inputs, ...options, model: null }),
  show: (question, rows) =>
    fill(region, rows && [html("h3", {}, "Every model"), tableOf(question, rows)]),
  // A case that every model refuses is explained at its field.
  fail: () => fill(region),
});

function tableOf({ calculation, model, units }, rows) {
  const headline = calculation.quantities[calculation.answer];
  const headings = [
    html("th", {}, "Model"),
    html("th", { class: "number" }, headline.heading(units)),
    html("th", { class: "number" }, "90% interval"),
    html("th", {}, "Status"),
  ];
  const codesOf = (row) => row.codes.split(" ").filter(Boolean);
  // What is remarked of every model is said once, with the answer.
  const isOfAll = (code) => rows.every((row) => codesOf(row).includes(code));
  const lines = rows.map((row) => {
    const card = calculation.models.get(row.model);
    const value = row[headline.name];
    const { kind, words } = verdictOf(row.status, card);
    const isItsOwn = row.status === "error" || !codesOf(row).every(isOfAll);
    return html(
      "tr",
      { "aria-current": card === model && "true" },
      html(
        "th",
        { scope: "row" },
        html("code", {}, card.id),
        " ",
        html("span", { class: "title" }, card.title),
      ),
      html("td", { class: "number computed" }, value === null ? "–" : headline.figures(value)),
      html("td", { class: "number computed" }, intervalOf(calculation, row) ?? "–"),
      html(
        "td",
        { class: "remarks computed" },
        html("span", { class: `state ${kind}` }, words),
        html("span", { class: "why" }, isItsOwn && inLabels(calculation, row.message)),
      ),
    );
  });
  return scrollingTable("Every model's answer", headings, lines);
}
