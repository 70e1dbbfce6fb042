// The answer, with its interval and its status.

import { byId, fill, html, pair } from "./dom.js";
import { inPlainWords, verdictOf } from "./wording.js";

export function showAnswer({ calculation, model, units }, answer) {
  const headline = calculation.quantities[calculation.answer];
  const others = calculation.results.filter(
    (result) => result !== headline && !calculation.interval?.includes(result.name),
  );
  show(calculation, {
    figure: [
      headline.figures(answer[headline.name]),
      html("small", {}, ` ${headline.unit[units]}`),
    ],
    interval: calculation.interval && intervalInWords(calculation, answer, units),
    verdict: verdictOf(answer.status, model),
    message: answer.message,
    others: others.map((result) => pair(result.label, result.rounded(answer[result.name], units))),
  });
}

export function showNoAnswer({ calculation }, problem) {
  show(calculation, {
    figure: "–",
    verdict: { kind: "error", words: "No answer" },
    message: problem.message,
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

function show(calculation, { figure, interval, verdict, message, others }) {
  fill(
    byId("answer"),
    html(
      "div",
      { class: "headline" },
      html("h3", {}, calculation.quantities[calculation.answer].label),
      html("p", { id: "figure", class: "computed" }, figure),
      html("p", { id: "interval", class: "computed" }, interval),
    ),
    html("dl", { class: "others computed" }, others),
    html(
      "p",
      { class: "verdict" },
      html("strong", { id: "status", class: `badge computed ${verdict.kind}` }, verdict.words),
      html("span", { id: "message", class: "computed" }, inPlainWords(message, calculation)),
      calculation.caveat && html("span", { class: "caveat" }, calculation.caveat),
    ),
  );
}
