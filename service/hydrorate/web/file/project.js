// A file's whole request as a project, which `hydrorate run` answers again.

export async function projectOf({ file, table, query }, { models }, version) {
  const { name, options } = table.declared.main_table;
  const [values, told] = [{}, {}];
  for (const [key, value] of Object.entries(query)) {
    const option = options.find((each) => each.name === key);
    if (value != null) (option ? told : values)[key] = option?.kind === "number" ? +value : value;
  }
  const text = told.encoding ? null : await textOf(file);
  const digests = Object.fromEntries(models.map(({ id, digest }) => [id, digest]));
  const project = {
    format_version: 1,
    calculation: table.path,
    values,
    tables: { [name]: { ...told, ...(text === null ? { file: file.name } : { text }) } },
    saved_with: { version, digests },
  };
  return new Blob([JSON.stringify(project, null, 2), "\n"], { type: "application/json" });
}

/** Null unless it is UTF-8, since the service alone decides what any other bytes mean. */
async function textOf(file) {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await file.arrayBuffer());
  return /[\0\ufffd]/.test(text) ? null : text;
}
