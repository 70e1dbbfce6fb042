// A job's question as a request.

import { postTable } from "../api.js";
import { projectOf } from "../file/project.js";

export const fileOf = (rows) => new File([JSON.stringify(rows)], "typed rows");

/** The question's tables, each with what is `told` of it. `others` are rows that replace some. */
export function tablesOf({ sources }, signal, others = {}) {
  const kept = sources.filter(({ name }) => !(name in others));
  const added = Object.entries(others).filter(([, rows]) => rows?.length);
  return Promise.all([
    ...kept.map(async (source) => ({ ...source, told: await source.read(signal) })),
    ...added.map(([name, rows]) => ({ name, rows, file: fileOf(rows), told: {} })),
  ]);
}

/** The response to a question, with `changes` to its parameters. A null leaves one out. */
export async function ask(question, { tables: others, ...changes }, signal) {
  const { calculation, inputs, options } = question;
  const given = { ...inputs, ...options, ...changes };
  const tables = await tablesOf(question, signal, others);
  if (!calculation.main_table)
    return postTable("/run", {}, await projectOf(calculation.path, given, tables), signal);
  const body = new FormData();
  for (const { name, file, told } of tables) {
    const prefix = name === calculation.main_table.name ? "" : `${name}_`;
    for (const [option, value] of Object.entries(told)) given[prefix + option] ??= value;
    body.append(name, file);
  }
  return postTable(calculation.path, given, body, signal);
}
