// A whole request as a project, which `hydrorate run` answers again and the page opens.

import { Problem } from "../api.js";

const withoutNulls = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value != null));

/** Each of the `tables` has its `name`, its `rows` or its `file`, and what is `told` of it. */
export async function projectOf(calculation, values, tables, rest) {
  async function entryOf({ name, rows, file, told }) {
    const text = rows || told.encoding ? null : await textOf(file);
    const content = rows ? { rows } : text === null ? { file: file.name } : { text };
    const row = told.header_row && Number(told.header_row);
    return [name, { ...withoutNulls({ ...told, header_row: row }), ...content }];
  }
  return {
    format_version: 1,
    calculation,
    values: withoutNulls(values),
    tables: Object.fromEntries(await Promise.all(tables.map(entryOf))),
    ...rest,
  };
}

export const blobOf = (project) =>
  new Blob([JSON.stringify(project, null, 2), "\n"], { type: "application/json" });

export const savedWith = (version, models) => ({
  saved_with: { version, digests: Object.fromEntries(models.map((it) => [it.id, it.digest])) },
});

export async function projectIn(file) {
  const project = await file.text().then(JSON.parse).catch(() => null);
  if (project?.format_version > 1) throw new Problem("it is from a later release");
  if (project?.format_version !== 1) throw new Problem("it is not a project");
  // The page decides the form of each answer.
  const { format, result_table, layout, value, remarks, ...values } = project.values ?? {};
  return { tables: {}, ...project, values };
}

/** A project's table as its `text`, or the name of the file that is `awaited`, and what is `told`. */
export function contentOf({ rows, text = "", file, ...told } = {}) {
  return { text: rows ? JSON.stringify(rows) : text, awaited: file?.split("/").at(-1), told };
}

/** Null unless it is UTF-8, since the service alone decides what any other bytes mean. */
async function textOf(file) {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await file.arrayBuffer());
  return /[\0\ufffd]/.test(text) ? null : text;
}
