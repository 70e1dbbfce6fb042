// Waiting for the service: only the latest question is answered, and any wait can be cancelled.

import { Problem } from "./api.js";
import { byId } from "./dom.js";

const SLOW_MS = 600;
// Hanging up costs the service a worker process, so a request that is nearly done may finish.
const GRACE_MS = 1500;

const slow = new Set();
const regions = [];

function showWaiting() {
  byId("waiting").hidden = !slow.size;
  byId("cancel").onclick = () => {
    for (const stopper of slow) stopper.abort(new Problem("the request was cancelled"));
  };
}

/** What `work` gives. While it is slow and not yet `overtaken`, the page offers to cancel it. */
export async function waitFor(work, overtaken) {
  const stopper = new AbortController();
  const { signal } = stopper;
  const timer = setTimeout(() => showWaiting(slow.add(stopper)), SLOW_MS);
  const end = () => {
    clearTimeout(timer);
    showWaiting(slow.delete(stopper));
  };
  let grace;
  const giveUp = () => {
    end();
    grace = setTimeout(() => stopper.abort(), GRACE_MS);
  };
  overtaken?.addEventListener("abort", giveUp);
  const stopped = new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
  try {
    return await Promise.race([work(signal), stopped]);
  } finally {
    end();
    clearTimeout(grace);
    overtaken?.removeEventListener("abort", giveUp);
  }
}

/**
 * Keep a region of the page in step with the latest question asked.
 *
 * The region is busy, which hides its computed parts, from the moment of asking. `load` starts
 * after a pause of `delay` ms. An outcome that a newer question has overtaken is dropped.
 */
export function latestOnly({ region, delay, load, show, fail }) {
  let turn;
  let timer;

  async function run(question, overtaken) {
    const isWanted = () => !overtaken.aborted;
    try {
      const outcome = await waitFor((signal) => load(question, signal, isWanted), overtaken);
      if (isWanted()) show(question, outcome);
    } catch (problem) {
      if (isWanted()) fail(question, problem);
    }
    if (isWanted()) region.setAttribute("aria-busy", "false");
  }

  /** Disown what is shown or under way, before the next question is known. */
  function hold() {
    turn?.abort();
    clearTimeout(timer);
    region.setAttribute("aria-busy", "true");
  }

  regions.push(hold);
  return {
    hold,
    ask(question) {
      hold();
      turn = new AbortController();
      timer = setTimeout(run, delay, question, turn.signal);
    },
  };
}

/** Stop waiting for every region, on turning to another part of the page. */
export function dropAll() {
  for (const hold of regions) hold();
  for (const each of document.querySelectorAll("[aria-busy]")) each.removeAttribute("aria-busy");
}
