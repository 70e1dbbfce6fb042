// Keeps the jobs' inputs for as long as the browser's tab lives.

/** Restore the jobs, and save them whenever the page is left. */
export function keep(jobs, version) {
  // One item holds everything, so that a table never comes back without its units.
  const key = `hydrorate ${version} jobs`;
  for (const [name, saved] of read(key)) jobs.get(name).restore(saved);
  for (const event of ["pagehide", "visibilitychange"]) addEventListener(event, () => save(key, jobs));
}

function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key)) ?? [];
  } catch {
    return []; // The browser allows no storage.
  }
}

function save(key, jobs) {
  // Each limit is on one table's size. Browsers hold about five million characters in all.
  for (const limit of [2_000_000, 500_000, 0]) {
    const state = [...jobs].map(([name, job]) => [name, job.saved(limit)]);
    try {
      sessionStorage.removeItem(key);
      return sessionStorage.setItem(key, JSON.stringify(state));
    } catch {
      // Over the quota, so try with less.
    }
  }
}
