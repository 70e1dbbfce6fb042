// Wires the parts of the page together.

import {
  calculationIn,
  jobInAddress,
  pushAddress,
  pushCase,
  pushJob,
  readAddress,
  writeAddress,
} from "./address.js";
import { showAnswer, showNoAnswer } from "./answer.js";
import { Problem, get } from "./api.js";
import { loadCatalog } from "./catalog.js";
import { comparison } from "./comparison.js";
import { button, byId, fill, html, radios } from "./dom.js";
import { Draft } from "./draft.js";
import { onFileChosen, onFileDropped } from "./file/disk.js";
import { FilePanel } from "./file/panel.js";
import { projectIn } from "./file/project.js";
import { Form } from "./form.js";
import { jobsPage } from "./jobs/page.js";
import { dropAll, latestOnly, waitFor } from "./latest.js";
import { createPlot } from "./plot/plot.js";
import { offerPrinting } from "./printing.js";
import { showRecord } from "./record.js";
import { STRUCTURES } from "./views.js";

function start(catalog) {
  const draft = new Draft(calculationIn(catalog.calculations));
  const form = new Form(draft, update);
  const plot = createPlot(catalog);
  const files = new FilePanel(catalog, draft);
  const page = jobsPage(catalog);
  const jobs = [...page.jobs].map(([name, job]) => ({ ...job.calculation, ...job.view, name, job }));
  const tabs = [...catalog.calculations.values(), ...jobs];
  let job;
  draft.units = page.jobs.get(jobInAddress())?.units ?? draft.units;

  const answer = latestOnly({
    region: byId("answer"),
    delay: 80,
    load({ calculation, inputs, options, problem }, signal) {
      writeAddress(draft);
      if (problem) throw problem;
      return get(calculation.path, { ...inputs, ...options, remarks: true }, signal);
    },
    show(asked, results) {
      const question = { ...asked, model: asked.calculation.models.get(results.model) };
      form.clearRefusal();
      showAnswer(question, results);
      draw(question, results);
    },
    fail(question, problem) {
      form.clearRefusal();
      form.showRefusal(question, problem);
      showNoAnswer(question, problem, update);
      draw(question, null);
    },
  });

  function draw(question, results) {
    fill(byId("sketch"), question.calculation.sketch(question, results));
    byId("sketch").setAttribute("aria-busy", "false");
    plot.ask({ ...question, results });
    showRecord(question, catalog.version);
  }

  function update() {
    const question = draft.question();
    byId("notice").hidden = true;
    byId("sketch").setAttribute("aria-busy", "true");
    plot.hold();
    answer.ask(question);
    comparison.ask(question);
    showRecord(question, catalog.version);
    files.follow();
  }

  /** Draw the page for the job, or with none for the single case. */
  function rebuild() {
    const { calculation, units } = job ?? draft;
    draft.units = units;
    const { path, structure, tab, summary } = tabs.find((each) => each.path === calculation.path);
    const own = tabs.filter((each) => each.structure === structure);
    const captions = Object.fromEntries(own.map((each) => [each.path, each.tab]));
    const toStructure = (next) => turnTo(tabs.find((each) => each.structure === next).path);
    offerRadios("structures", STRUCTURES, structure, toStructure);
    offerRadios("units", { si: "SI", us: "US" }, units, setUnits);
    offerRadios("calculations", captions, path, turnTo);
    document.title = `${STRUCTURES[structure]}: ${tab.toLowerCase()} · hydrorate`;
    fill(byId("summary"), summary);
    document.body.dataset.shown = job ? "job" : "case";
    page.turnTo(job);
    if (job) return;
    form.build();
    update();
  }

  function setJob(next) {
    if (next !== job) {
      dropAll();
      files.leave();
    }
    job = next;
    if (job && !job.isBegun) job.units = draft.units;
  }

  function turnTo(path) {
    if (!job) writeAddress(draft);
    const next = jobs.find((each) => each.path === path);
    setJob(next?.job);
    if (next) pushJob(next.name);
    else {
      draft.turnTo(catalog.calculations.get(path));
      pushAddress(draft);
    }
    rebuild();
  }

  function setUnits(units) {
    (job ?? draft).units = units;
    rebuild();
  }

  async function openProject(file) {
    try {
      const project = await projectIn(file);
      const found = jobs.find(({ path }) => path === project.calculation);
      if (found) {
        found.job.open(project);
        turnTo(found.path);
      } else openCases(file.name, project);
      const { models } = (job ?? draft).calculation;
      for (const [id, digest] of Object.entries(project.saved_with?.digests ?? {}))
        if (models.has(id) && models.get(id).digest !== digest)
          showNotice(`Model ${id} has changed since ${file.name} was saved, so its answer may have.`);
    } catch (problem) {
      showNotice(`${file.name} was not opened: ${problem.message}.`);
    }
  }

  /** The form takes its part of a project as it would an address, and the file panel the rest. */
  function openCases(name, { calculation: path, values, tables: { cases, ...others } }) {
    const isRoute = path === catalog.route.path;
    const tab = [...catalog.calculations.values()].find((it) => (isRoute ? it.routable : it.path === path));
    const [lacking] = tab ? Object.keys(others) : [path];
    if (lacking) throw new Problem(`this page has no place for “${lacking}”: use hydrorate run`);
    const { result_units: units = values.units, ...given } = values;
    const isOfForm = ([it]) => !cases || ["model", "extrapolate", ...tab.optionFields].includes(it);
    const { true: ofForm = [], false: ofFile = [] } = Object.groupBy(Object.entries(given), isOfForm);
    pushCase(tab.path, { ...Object.fromEntries(ofForm), units: (cases ? units : values.units) ?? "si" });
    if (openAddress() || !cases) return;
    // With no inputs, an address would leave these as they were.
    for (const option of tab.optionFields) draft.enter(option, values[option] ?? "");
    rebuild();
    files.open(name, isRoute ? catalog.route : tab, cases, Object.fromEntries(ofFile));
  }

  /** Gives the part of the address that could not be used, if any. */
  function openAddress() {
    setJob(page.jobs.get(jobInAddress()));
    const misread = !job && readAddress(catalog, draft);
    rebuild();
    if (misread)
      showNotice(
        `The case has “${misread.part}”, which this page cannot use, so it opened the example instead. `,
        html("a", { href: misread.without }, "Open the case without it"),
      );
    return misread;
  }

  offerPrinting();
  onFileDropped(async (file, target) => {
    if (file.name.endsWith(".json") && (await projectIn(file).catch(() => null))) openProject(file);
    else if (job) page.drop(file, target);
    else files.take(file);
  });
  byId("open").onclick = () => byId("project-file").click();
  byId("project-file").onchange = onFileChosen(openProject);
  addEventListener("popstate", openAddress);
  openAddress();
  document.querySelector("main").hidden = false;
}

/** Radios that stay the same are kept, and so is the keyboard's place among them. */
function offerRadios(id, captions, chosen, choose) {
  const present = [...byId(id).querySelectorAll("input")].find(({ value }) => value === chosen);
  if (present) present.checked = true;
  else fill(byId(id), radios(id, captions, chosen, choose));
}

function showNotice(...parts) {
  fill(byId("notice"), parts).hidden = false;
}

waitFor(loadCatalog).then(start, (problem) =>
  showNotice(
    `The calculator could not start: ${problem.message}. `,
    button("Try again", () => location.reload()),
  ),
);
