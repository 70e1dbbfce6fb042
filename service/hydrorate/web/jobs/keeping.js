// Keeps the jobs' inputs for as long as the browser's tab lives.

// One item holds everything, so that a table never comes back without its units.
const KEY = "hydrorate jobs";

/** Restore the jobs, and save them whenever the page is left. */
export function keep(jobs) {
  for (const [name, saved] of read()) jobs.get(name).restore(saved);
  for (const event of ["pagehide", "visibilitychange"]) addEventListener(event, () => save(jobs));
}

function read() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY)) ?? [];
  } catch {
    return []; // The browser allows no storage.
  }
}

function save(jobs) {
  // Each limit is on one table's size. Browsers hold about five million characters in all.
  for (const limit of [2_000_000, 500_000, 0]) {
    const state = [...jobs].map(([name, job]) => [name, job.saved(limit)]);
    try {
      sessionStorage.removeItem(KEY);
      return sessionStorage.setItem(KEY, JSON.stringify(state));
    } catch {
      // Over the quota, so try with less.
    }
  }
}
