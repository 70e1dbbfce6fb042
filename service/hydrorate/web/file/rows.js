// A file's answered rows: their counts, and a sample of each kind.

import { Problem, countsOf, postTable } from "../api.js";
import { dataTable, fill, hint, html, radios, state } from "../dom.js";
import { capitalised, quantityOf, tidy } from "../quantities.js";
import { accountOf } from "../reading.js";
import { inLabels } from "../wording.js";
import { inputOf } from "./places.js";

const MOST_OWN_COLUMNS = 30;

const counted = (count) => count.toLocaleString("en");

/** Each of the `filters` has the `count` of rows in which its `header` holds its `value`. */
export async function loadRows({ file, table, query }, preview, signal) {
  const response = await postTable(table.table_path, { ...query, format: "json" }, file, signal);
  const told = (name) => response.headers.get(`X-Hydrorate-${name}`);
  const headerOf = Object.fromEntries(preview.results.map((each) => [each.result, each.header]));
  const { ok, extrapolated, error } = countsOf(response);
  const counts = { all: ok + extrapolated + error, ok, extrapolated, error };
  const failing = (told("Failing")?.split(",") ?? []).map((pair) => {
    const [name, count] = pair.split(":");
    const { failure } = table.declared.results.find((each) => each.name === name);
    const caption = capitalised(failure);
    return { failure, caption, count: Number(count), header: headerOf[name], value: false };
  });
  const { status } = headerOf;
  const filters = [
    { caption: "All rows", count: counts.all },
    ...failing,
    { caption: "Errors", count: error, header: status, value: "error" },
    { caption: "Extrapolated", count: extrapolated, header: status, value: "extrapolated" },
  ].filter(({ count }) => count);
  const digests = told("Digest")?.split(",") ?? [];
  const models = [...table.models.values()].filter(({ digest }) => digests.includes(digest));
  const samples = await sampled(await response.blob(), filters);
  const account = accountOf(response, table);
  return { counts, failing, filters, samples, models, headerOf, account };
}

export function countsInWords({ counts: { all, ok, extrapolated, error }, failing }) {
  const rows = `${counted(all)} ${all === 1 ? "row" : "rows"}`;
  const others = `${counted(extrapolated)} extrapolated, ${counted(error)} in error`;
  if (!failing.length) return `${rows}: ${counted(ok)} ok, ${others}.`;
  // A status of ok says that the answer holds, which would be taken to say that the design does.
  const failures = failing.map(({ count, failure }) => `${counted(count)} ${failure}`);
  return `${rows}: ${failures.join(", ")}; ${others}.`;
}

export function rowsOf(job, preview, answer) {
  const { filters, samples, models } = answer;
  if (!filters.length) return null;
  const rows = html("div", { id: "file-rows" });
  const show = (at) =>
    fill(
      rows,
      tableOf(job, preview, answer, samples[at]),
      filters[at].count > samples[at].length &&
        hint(`The first ${samples[at].length} of ${counted(filters[at].count)}. The download has every row.`),
    );
  show(0);
  const captions = filters.map(({ caption }) => caption);
  return [
    html(
      "p",
      { id: "file-basis" },
      `Computed by ${models.map(({ id }) => id).join(" and ")}. The file is read in `,
      html("strong", {}, unitsRead(job, preview)),
      ", and the results are in ",
      html("strong", {}, `${job.units.toUpperCase()} units`),
      ".",
    ),
    answer.account,
    html(
      "div",
      { class: "segments", role: "radiogroup", "aria-label": "Rows to show" },
      radios("rows", captions, "0", show),
    ),
    rows,
  ];
}

/** The file's system of units, unless columns have units of their own that are not that system's. */
function unitsRead({ table, fileUnits }, { matches }) {
  const measures = matches
    .map(({ input, unit }) => ({ unit, units: inputOf(table, input)?.units }))
    .filter(({ units }) => units && units.si !== units.us);
  const apart = measures.filter(({ unit, units }) => unit && unit !== units[fileUnits]);
  const system = `${fileUnits.toUpperCase()} units`;
  if (!apart.length) return system;
  const own = [...new Set(apart.map(({ unit }) => unit))].join(", ");
  return apart.length < measures.length
    ? `${system}, apart from columns in ${own}`
    : `its columns' own units (${own})`;
}

/** A row's name, its status and its results come first, so that a wide table does not hide them. */
function tableOf(job, preview, answer, sample) {
  const own = ownColumns(job, preview, answer, sample[0]);
  const id = idAmong(own, preview);
  const others = own.filter((each) => each !== id);
  const columns = [
    id && { ...id, kind: "id" },
    { heading: "No.", kind: "number", cell: ({ number }) => String(number) },
    { heading: "Status", kind: "remarks", cell: (row) => verdictsOf(job, row, answer) },
    ...resultColumns(job, answer),
    ...others.slice(0, MOST_OWN_COLUMNS),
  ].filter(Boolean);
  const marked = (row) => ({ class: failuresOf(row, answer).length > 0 && "failing" });
  const hidden = others.length - MOST_OWN_COLUMNS;
  return [
    dataTable("The file's rows", columns, sample, marked),
    hidden > 0 && hint(`${hidden} more columns are hidden.`),
  ];
}

/** The input `id`, or else a first column that feeds no input. */
function idAmong(own, { matches }) {
  const id = matches.find(({ input }) => input === "id");
  if (id) return own.find(({ header }) => header === id.header);
  return matches.some(({ header }) => header === own[0]?.header) ? null : own[0];
}

function ownColumns({ table, fileUnits }, { columns, matches }, { headerOf }, { cells }) {
  const results = new Set(Object.values(headerOf));
  // A row's keys are not in the file's order, as JavaScript puts those that are numbers first.
  const headers = new Set([...columns.map(({ header }) => header), ...cells.keys()]);
  return [...headers]
    .filter((header) => cells.has(header) && !results.has(header))
    .map((header) => {
      const match = matches.find((each) => each.header === header);
      const quantity = inputOf(table, match?.input);
      const unit = match?.unit ?? (!quantity?.inPercent && quantity?.symbol(fileUnits));
      const heading = headingOf(header, unit);
      return { header, heading, cell: (row) => String(row.cells.get(header) ?? "") };
    });
}

function headingOf(header, unit) {
  if (!unit || header.includes(`(${unit})`)) return header;
  return /[)\]]\s*$/.test(header) ? `${header}, read in ${unit}` : `${header} (${unit})`;
}

/** Those that are empty in every sampled row are left out, and so are the checks. */
function resultColumns({ table, units }, { headerOf, models, samples }) {
  const checks = table.declared.results.filter(({ failure }) => failure).map(({ name }) => name);
  const valueOf = (name, { cells }) => cells.get(headerOf[name]) ?? null;
  const results = table.results.filter(
    ({ name }) =>
      !checks.includes(name) && samples.flat().some((row) => valueOf(name, row) !== null),
  );
  const model = models.length > 1 ? [quantityOf({ name: "model" })] : [];
  return [...results, ...model].map((quantity) => ({
    heading: html("span", { title: headerOf[quantity.name] }, quantity.heading(units)),
    kind: "number result",
    cell(row) {
      const value = valueOf(quantity.name, row);
      const isNumber = typeof value === "number";
      return isNumber ? String(tidy(quantity.toPage(value), 4)) : inLabels(table, value?.toString());
    },
  }));
}

const failuresOf = ({ cells }, { failing }) =>
  failing.filter(({ header, value }) => cells.get(header) === value);

function verdictsOf({ table }, row, answer) {
  const [status, message] = ["status", "message"].map((it) => row.cells.get(answer.headerOf[it]));
  const failures = failuresOf(row, answer);
  return [
    failures.map(({ failure }) => state("error", failure)),
    !(failures.length && status === "ok") && state(status, status),
    html("span", { class: "why" }, inLabels(table, message)),
  ];
}

function sampled(blob, filters) {
  const worker = new Worker(new URL("sampler.js", import.meta.url));
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => reject(new Problem("the answer could not be read"));
    worker.postMessage({ blob, filters });
  }).finally(() => worker.terminate());
}
