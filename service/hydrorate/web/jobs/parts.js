// What the answers of all jobs have in common.

import { badge, button, dataTable, hint, html, pair, state } from "../dom.js";
import { saveButton } from "../file/disk.js";
import { textOf } from "../road/cells.js";
import { VIEWS } from "../views.js";
import { optionsInWords } from "../wording.js";
import { ask } from "./request.js";

export const STATUS_WORDS = { ok: "ok", extrapolated: "extrapolated", error: "refused" };
export const TITLE = { project: "Project", designer: "Designer", checker: "Checker" };

/** A button that prints, and one for each download: its caption, its name and its parameters. */
export function actions(question, printCaption, downloads) {
  const buttons = downloads.map(([caption, name, changes]) =>
    saveButton(caption, name, async (signal) => (await ask(question, changes, signal)).blob()),
  );
  const printer = button(printCaption, () => print(), { class: "primary" });
  return html("div", { class: "actions row" }, printer, buttons);
}

export function titleBlock({ title }) {
  const given = Object.keys(TITLE).filter((name) => title[name]);
  const words = given.map((name) => `${TITLE[name]}: ${title[name]}`).join(" · ");
  return words && html("p", { class: "title-block" }, words);
}

export const tally = (what, counts) =>
  html(
    "p",
    { class: "verdict row tally", role: "status" },
    `${what}: `,
    Object.entries(counts).map(
      ([status, count]) => count > 0 && badge(status, `${count} ${STATUS_WORDS[status]}`),
    ),
  );

export const stateOf = (status) => state(status, STATUS_WORDS[status]);

function sitesOf(job, units) {
  const rows = job.rows("sites") ?? [];
  const columns = job
    .columns("sites")
    .filter(({ name }) => rows.some((row) => name in row))
    .map((it) => ({ heading: it.heading(units), cell: (row) => textOf(it, row[it.name]) }));
  return rows.length && dataTable("Sites", columns, rows);
}

/** What a gate's answer was computed from, so that it stands alone on paper. */
export function gateBasis({ job, calculation, inputs, sources, units, version }, model) {
  const given = Object.entries(inputs).map(([name, value]) => {
    const quantity = calculation.quantities[name];
    return pair(quantity.label, quantity.exact(value, units));
  });
  const tables = sources.map(({ label, file, told }) => {
    const said = Object.fromEntries(Object.entries(told).filter(([, value]) => value));
    return pair(label, [file.name, optionsInWords(calculation, said)].filter(Boolean).join(". "));
  });
  return [
    html("h3", {}, "Basis"),
    html("dl", { class: "pairs" }, tables, given, pair("Model", `${model}, hydrorate ${version}`)),
    sitesOf(job, units),
    hint(VIEWS["/radial-gate/discharge"].caveat),
  ];
}
