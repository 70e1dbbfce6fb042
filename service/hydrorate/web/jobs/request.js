// A job's question as a request.

import { postTable } from "../api.js";
import { blobOf, projectOf } from "../file/project.js";

// Only a project can give these their title.
const TITLED = ["html", "sheet"];

/** The question's tables, each with what is `told` of it. */
export const tablesOf = ({ sources }, signal) =>
  Promise.all(sources.map(async (source) => ({ ...source, told: await source.read(signal) })));

/** Whether a project can hold all of the question's tables, as it cannot a workbook. */
export async function fitsProject({ calculation, sources }) {
  const { tables } = await projectOf(calculation.path, {}, sources);
  return Object.values(tables).every(({ file }) => !file);
}

/** The response to a question whose tables are told, with `changes`. A null leaves a value out. */
export async function ask(question, changes, signal) {
  const { calculation, inputs, options, sources, title } = question;
  const given = { ...inputs, ...options, ...changes };
  if (!calculation.main_table || (TITLED.includes(given.format) && (await fitsProject(question)))) {
    const project = await projectOf(calculation.path, given, sources, { title });
    return postTable("/run", {}, blobOf(project), signal);
  }
  const body = new FormData();
  for (const { name, file, told } of sources) {
    const prefix = name === calculation.main_table.name ? "" : `${name}_`;
    for (const [option, value] of Object.entries(told)) given[prefix + option] ??= value;
    body.append(name, file);
  }
  return postTable(calculation.path, given, body, signal);
}
