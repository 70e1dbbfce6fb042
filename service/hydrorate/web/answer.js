// The answer, with its interval and its status.

import { button, byId, fill, html, pair, state } from "./dom.js";
import { markRemedies } from "./form.js";
import { refusalInWords, remarkInWords, verdictOf } from "./wording.js";

export function showAnswer(question, answer) {
  const { calculation, headline, model, units } = question;
  const others = calculation.results.filter(
    ({ name }) =>
      name !== headline.name && answer[name] !== null && !calculation.interval?.includes(name),
  );
  show(question, {
    figure: [
      headline.figures(answer[headline.name]),
      html("small", {}, ` ${headline.symbol(units)}`),
    ],
    interval: calculation.interval && intervalInWords(calculation, answer, units),
    verdict: verdictOf(answer.status, model),
    model,
    message: answer.remarks.map((remark) => remarkInWords(question, remark)).join("; "),
    others: others.map((result) => pair(result.label, result.rounded(answer[result.name], units))),
  });
  const doubts = answer.remarks.filter(({ code }) => code !== "assumed");
  if (answer.status === "extrapolated")
    for (const doubt of doubts) markRemedies(question, doubt, doubt.field);
}

export function showNoAnswer(question, problem, askAgain) {
  show(question, {
    figure: "–",
    verdict: { kind: "error", words: "No answer" },
    message: refusalInWords(question, problem),
    retry: problem.mayPass && button("Try again", askAgain, { class: "computed" }),
  });
}

/** The ends of a row's interval, or null if its model has none. */
export function intervalOf(calculation, row) {
  const ends = calculation.interval.map((name) => row[name]);
  const headline = calculation.quantities[calculation.answer];
  return ends.includes(null) ? null : ends.map((end) => headline.figures(end)).join(" to ");
}

function intervalInWords(calculation, answer, units) {
  const ends = intervalOf(calculation, answer);
  if (!ends) return "This model gives no interval.";
  return `90% prediction interval: ${calculation.quantities[calculation.answer].withUnit(ends, units)}`;
}

function show({ calculation, headline }, parts) {
  const { figure, interval, verdict, model, message, retry, others } = parts;
  fill(
    byId("answer"),
    html(
      "div",
      { class: "headline" },
      html(
        "h3",
        {},
        headline.label,
        model && html("span", { id: "answered-by", class: "computed" }, ` by ${model.id}`),
      ),
      html("p", { id: "figure", class: "computed" }, figure),
      html("p", { id: "interval", class: "computed" }, interval),
    ),
    html("dl", { class: "others row computed" }, others),
    html(
      "p",
      { class: "verdict row" },
      html("strong", { id: "status", class: `badge computed ${verdict.kind}` }, verdict.words),
      html("span", { id: "message", class: "computed" }, message),
      retry,
      calculation.caveat && html("span", { class: "caveat" }, calculation.caveat),
    ),
  );
  fill(
    byId("glance"),
    html("span", {}, headline.label, model && ` by ${model.id}`),
    html("strong", { class: "figure" }, byId("figure").textContent),
    state(verdict.kind, verdict.words),
  );
}
