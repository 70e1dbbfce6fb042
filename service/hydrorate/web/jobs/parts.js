// What the answers of all jobs have in common.

import { button, fill, html, pair } from "../dom.js";
import { save } from "../file/disk.js";
import { waitFor } from "../latest.js";
import { VIEWS } from "../views.js";
import { inLabels } from "../wording.js";
import { ask } from "./request.js";

const STATUS_WORDS = { ok: "ok", extrapolated: "extrapolated", error: "refused" };
const MOST_NOTES = 8;

/** A button whose `work` can be cancelled, and beside it why that `failed` the last time. */
export function actionButton(caption, failed, work) {
  const fault = html("span", { class: "state error", role: "alert" });
  const control = button(caption, async () => {
    control.disabled = true;
    fill(fault);
    await waitFor(work).catch(({ message }) => fill(fault, `${failed}: ${message}`));
    control.disabled = false;
  });
  return [control, fault];
}

/** A button that prints, and one for each download: its caption, its name and its parameters. */
export function actions(question, [printCaption, print], downloads) {
  const buttons = downloads.map(([caption, name, changes]) =>
    actionButton(caption, `No ${name}`, async (signal) =>
      save(await (await ask(question, changes, signal)).blob(), name),
    ),
  );
  const printer = button(printCaption, print, { class: "primary" });
  return html("div", { class: "actions" }, printer, buttons);
}

export const tally = (what, counts) =>
  html(
    "p",
    { class: "verdict tally", role: "status" },
    `${what}: `,
    Object.entries(counts).map(
      ([status, count]) =>
        count > 0 &&
        html("strong", { class: `badge ${status}` }, `${count} ${STATUS_WORDS[status]}`),
    ),
  );

export const heading = (text, kind) => html("th", { scope: "col", class: kind }, text);

export const state = (status) => html("span", { class: `state ${status}` }, STATUS_WORDS[status]);

/** The first message of each cause among `rows`, the gravest first. `placeOf` says where it is. */
export function notes(rows, placeOf, calculation = { quantities: {} }) {
  const gravity = ({ status }) => Object.keys(STATUS_WORDS).indexOf(status);
  const remarked = rows.filter(({ message }) => message);
  const causes = [...Map.groupBy(remarked, ({ status, codes }) => `${status} ${codes}`).values()];
  causes.sort(([one], [other]) => gravity(other) - gravity(one));
  const note = ([first, ...others]) => {
    const more = others.length ? ` and ${others.length} more` : "";
    const words = inLabels(calculation, first.message);
    return html("li", {}, state(first.status), ` ${placeOf(first)}${more}: ${words}`);
  };
  return html(
    "ul",
    { class: "notes" },
    causes.slice(0, MOST_NOTES).map(note),
    causes.length > MOST_NOTES && html("li", {}, "The download has the other remarks."),
  );
}

const saidOf = (told) =>
  Object.entries(told).flatMap(([name, text]) => (text ? `${name}: ${text}` : []));

/** What a gate's answer was computed from, so that it stands alone on paper. */
export function gateBasis({ calculation, inputs, sources, units, version }, model) {
  const given = Object.entries(inputs).map(([name, value]) => {
    const quantity = calculation.quantities[name];
    return pair(quantity.label, quantity.exact(value, units));
  });
  return [
    html("h3", {}, "Basis"),
    html(
      "dl",
      { class: "pairs" },
      sources.map(({ label, file, told }) => pair(label, [file.name, ...saidOf(told)].join("; "))),
      given,
      pair("Model", `${model}, hydrorate ${version}`),
    ),
    html("p", { class: "hint" }, VIEWS["/radial-gate/discharge"].caveat),
  ];
}
