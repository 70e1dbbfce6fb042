/**
 * Keep a region of the page in step with the latest question asked.
 *
 * The region is busy, which hides its computed parts, from the moment of asking. One `load` runs at
 * a time, after a pause of `delay` ms, and an outcome that a newer question has overtaken is dropped.
 */
export function latestOnly({ region, delay, load, show, fail }) {
  let latest;
  let timer;
  let running = Promise.resolve();

  async function run(turn) {
    const isWanted = () => turn === latest;
    if (!isWanted()) return;
    try {
      const outcome = await load(turn.question, isWanted);
      if (isWanted()) show(turn.question, outcome);
    } catch (problem) {
      if (isWanted()) fail(turn.question, problem);
    }
    if (isWanted()) region.setAttribute("aria-busy", "false");
  }

  return {
    ask(question) {
      this.hold();
      const turn = (latest = { question });
      timer = setTimeout(() => (running = running.then(() => run(turn))), delay);
    },
    /** Disown what is shown or under way, before the next question is known. */
    hold() {
      latest = null;
      clearTimeout(timer);
      region.setAttribute("aria-busy", "true");
    },
  };
}
