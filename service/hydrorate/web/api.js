// Calls to the service that serves this page.

const MOST_TRIES = 5;

/** Why there is no answer, with whatever a refusal says of its cause. */
export class Problem extends Error {
  constructor(message, { code, field, bounds, table, ways_on: waysOn = [] } = {}) {
    super(message);
    Object.assign(this, { code, field, bounds, table, waysOn });
  }

  /** Whether the fault is the service's or the network's, so that asking again may do. */
  get mayPass() {
    return !this.field && [undefined, "busy", "stalled", "no_room", "failed"].includes(this.code);
  }
}

export function urlOf(path, query = {}) {
  const url = new URL(`.${path}`, document.baseURI);
  url.search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  return url;
}

export async function get(path, query, signal) {
  const response = await send(urlOf(path, query), { signal });
  if (!response.ok) throw await problemOf(response);
  return response.json();
}

/** Post a table, and try again while the queue is full. */
export async function postTable(path, query, body, signal) {
  for (let tries = 1; ; tries++) {
    const response = await send(urlOf(path, query), { method: "POST", body, signal });
    if (response.ok) return response;
    const problem = await problemOf(response);
    const seconds = response.status === 503 && Number(response.headers.get("Retry-After"));
    if (!seconds || tries === MOST_TRIES) throw problem;
    await new Promise((resume) => setTimeout(resume, 1000 * seconds));
  }
}

const previews = new WeakMap();

/** How the service would read a file. It is asked again only when the `query` changes. */
export async function previewOf(file, query, signal) {
  const key = JSON.stringify(query);
  if (previews.get(file)?.key === key) return previews.get(file).preview;
  const preview = await (await postTable("/preview", query, file, signal)).json();
  previews.set(file, { key, preview });
  return preview;
}

/** How many of a response's rows have each status. */
export const countsOf = ({ headers }) =>
  Object.fromEntries(
    ["ok", "extrapolated", "error"].map((status) => [
      status,
      Number(headers.get(`X-Hydrorate-Rows-${status}`)),
    ]),
  );

async function send(url, details) {
  try {
    return await fetch(url, details);
  } catch {
    details.signal?.throwIfAborted();
    throw new Problem("the service could not be reached");
  }
}

async function problemOf(response) {
  const cause = (await response.json().catch(() => null))?.detail?.[0];
  return new Problem(cause?.msg ?? `the service answered with status ${response.status}`, cause);
}
