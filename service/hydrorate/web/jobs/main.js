// Wires the page of whole jobs together. Each job keeps its own draft and tables.

import { loadCatalog } from "../catalog.js";
import { button, byId, fill, html, radios } from "../dom.js";
import { Form } from "../form.js";
import { latestOnly } from "../latest.js";
import { removeButtons } from "../reading.js";
import { JobDraft } from "./draft.js";
import { calculationFor } from "./fields.js";
import { keep } from "./keeping.js";
import { RATING } from "./rating.js";
import { RECORD } from "./record.js";
import { refusal, takeWay } from "./refusal.js";
import { keepPageOnDrop, Source } from "./source.js";
import { STREET } from "./street.js";

const JOBS = { street: STREET, record: RECORD, rating: RATING };
const UNITS = { si: "SI (metres)", us: "US (feet)" };

function start(catalog) {
  const { discharge } = catalog.calculations.get("/radial-gate/discharge").quantities;
  const desks = new Map(
    Object.entries(JOBS).map(([name, job]) => [
      name,
      {
        job,
        draft: new JobDraft(calculationFor(catalog, job)),
        sources: job.sources.map((each) => new Source(each, update)),
      },
    ]),
  );
  const gateDesks = [desks.get("record"), desks.get("rating")];
  gateDesks[0].draft.shareWith(gateDesks[1].draft);
  keep(desks);
  let desk, form;

  /** What was said of one table outlasts it, so it is shown with every outcome. */
  function showOutcome({ calculation, inputs }, ...parts) {
    const said = Object.entries(inputs).filter(([name]) => calculation.reading.includes(name));
    const taken = said.length && html("p", {}, "Read with ", removeButtons(said, take));
    fill(byId("outcome"), html("div", { class: "computed" }, taken, parts));
  }

  function take(way) {
    takeWay(desk.draft, way);
    rebuild();
  }

  const outcome = latestOnly({
    region: byId("outcome"),
    delay: 350,
    load(question, isWanted) {
      if (question.problem) throw question.problem;
      return question.job.load(question, isWanted);
    },
    show(question, loaded) {
      form.clearRefusal();
      showOutcome(question, examplesIn(question, adopt), question.job.show(question, loaded));
    },
    fail(question, problem) {
      // A column of the user's takes the place of the example's value.
      const { code, field, waysOn } = problem;
      const isTwice = code === "conflict" && waysOn?.some((way) => "columns" in way);
      const rivals = isTwice ? [field] : code === "conflict" && question.job.displaces?.[field];
      const displaced = question.examples.filter(({ name }) => rivals && rivals.includes(name));
      for (const { name } of displaced) desk.draft.enter(name, (byId(name).value = ""));
      if (displaced.length) return update();
      form.clearRefusal();
      form.showRefusal(question, { ...problem, message: problem.message, waysOn: [] });
      showOutcome(question, html("h3", {}, "No answer"), refusal(question, problem, take));
    },
  });

  function update() {
    const { job, draft } = desk;
    const sources = desk.sources.map((source) => source.snapshot());
    const { examples } = draft;
    const { version } = catalog;
    showUnits();
    outcome.ask({ ...draft.question(), job, sources, examples, discharge, version });
  }

  /** The switch converts the fields, but would reread a table's numbers, so a table locks it. */
  function showUnits() {
    const { units } = desk.draft;
    const other = units === "si" ? "us" : "si";
    const isLocked = hasOwnTable(desk);
    for (const radio of byId("units").querySelectorAll("input")) {
      radio.checked = radio.value === units;
      radio.disabled = isLocked;
    }
    const ofTables = isLocked
      ? ` Your tables are read in ${UNITS[units]}, unless they name their units. `
      : " So is a table that names no units. Choose before you give one.";
    fill(
      byId("units-hint"),
      `The fields and the results are in ${UNITS[units]}.`,
      desk.sources.length && html("strong", {}, ofTables),
      isLocked && button(`My tables are in ${UNITS[other]}: reread them`, () => setUnits(other)),
    );
  }

  function adopt(fields) {
    for (const quantity of fields) desk.draft.enter(quantity.name, desk.draft.textOf(quantity));
    update();
  }

  function rebuild() {
    form.build();
    update();
  }

  function setUnits(units) {
    desk.draft.units = units;
    if (gateDesks.includes(desk))
      for (const each of gateDesks) if (!hasOwnTable(each)) each.draft.units = units;
    rebuild();
  }

  function openAddress() {
    const wanted = location.hash.slice(1);
    const name = desks.has(wanted) ? wanted : "street";
    desk = desks.get(name);
    form = new Form(desk.draft, update);
    document.title = `${desk.job.tab} · hydrorate`;
    byId("jobs").querySelector(`[value=${name}]`).checked = true;
    fill(byId("summary"), desk.draft.calculation.summary);
    fill(
      byId("sources"),
      desk.sources.map(({ element }) => element),
    );
    rebuild();
  }

  const tabs = Object.fromEntries(Object.entries(JOBS).map(([name, { tab }]) => [name, tab]));
  fill(
    byId("jobs"),
    radios("job", tabs, null, (name) => (location.hash = name)),
  );
  fill(byId("units"), radios("units", UNITS, null, setUnits));
  keepPageOnDrop();
  addEventListener("hashchange", openAddress);
  openAddress();
  document.querySelector("main").hidden = false;
}

const hasOwnTable = ({ sources }) => sources.some((source) => source.isOwn);

/** Nobody should design on the example's rainfall or gate because they replaced only a table. */
function examplesIn({ sources, examples, inputs, units }, adopt) {
  const names = [
    ...sources.filter((each) => each.isExample).map(({ label }) => label.toLowerCase()),
    ...examples.map((each) => `${each.term} (${each.exact(inputs[each.name], units)})`),
  ];
  const words = `This uses the made-up example's ${new Intl.ListFormat("en").format(names)}. `;
  const keepThem = examples.length && button("These numbers are mine too", () => adopt(examples));
  return names.length && html("p", { class: "notice" }, words, keepThem);
}

loadCatalog().then(start, (problem) => {
  fill(byId("notice"), `The page could not start: ${problem.message}.`).hidden = false;
});
