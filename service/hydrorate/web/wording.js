// The service's messages in the page's terms: labels for names, percent for ratios, buttons for options.

import { capitalised, isPercent, labelOf, tidy } from "./quantities.js";

const GATE_RATIOS = { b_y0: "B/Y₀", w_y0: "W/Y₀", r_y0: "R/Y₀", h_y0: "h/Y₀", yt_y0: "YT/Y₀" };
const ADVICE_FOR_THE_API = /extrapolate=true|^use model=|not a percent/;
const NUMBER = /(?<![\w.-])-?\d+(\.\d+)?(e[-+]?\d+)?(?![\w.'])/g;

export const sentencesOf = (message, calculation) =>
  message
    .split("; ")
    .filter((clause) => clause && !ADVICE_FOR_THE_API.test(clause))
    .map((clause) => asSentence(withLabels(inPercent(clause)), calculation));

export const inPlainWords = (message, calculation) => sentencesOf(message, calculation).join(" ");

/** The options that a refusal offers as a way on. */
export const waysOn = (message) => ({
  extrapolate: message.includes("extrapolate=true"),
  model: message.match(/use model=([\w-]+)/)?.[1],
});

/** The `kind` of a status and its `words`. A model with no ranges is `ok` anywhere, so that is no comfort. */
export function verdictOf(status, model) {
  if (status === "error") return { kind: status, words: "Refused" };
  if (status === "extrapolated") return { kind: status, words: "Extrapolated" };
  const hasRanges = Object.values(model.parts).some(({ ranges }) => Object.keys(ranges).length);
  return hasRanges
    ? { kind: status, words: "Within the model's range" }
    : { kind: "unchecked", words: "No tested range to check" };
}

function inPercent(clause) {
  const ofRatios =
    isPercent(clause.split(" ")[0]) || clause.startsWith("the roughness-equivalent grade");
  return ofRatios ? clause.replace(NUMBER, (number) => `${tidy(number * 100)}%`) : clause;
}

function withLabels(clause) {
  const inSentence = (name) =>
    labelOf(name).replace(/^(?!Manning)./, (first) => first.toLowerCase());
  return clause
    .replace(/\b[a-z]+(_[a-z0-9]+)+\b/g, (name) => GATE_RATIOS[name] ?? inSentence(name))
    .replaceAll("m3/s", "m³/s");
}

function asSentence(clause, calculation) {
  const [first] = clause.split(" ");
  const isSymbol = first.includes("/") || calculation.models.has(first);
  return `${isSymbol ? clause : capitalised(clause)}.`;
}
