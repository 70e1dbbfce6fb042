import { postTable } from "../api.js";

const kept = new WeakMap();

/** How the service would read a file. It is asked again only when the `query` changes. */
export async function previewOf(file, query, signal) {
  const key = JSON.stringify(query);
  if (kept.get(file)?.key === key) return kept.get(file).preview;
  const preview = await (await postTable("/preview", query, file, signal)).json();
  kept.set(file, { key, preview });
  return preview;
}
