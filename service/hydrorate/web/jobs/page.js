// Shows one whole job at a time: its tables, its fields, and its answer or why there is none.

import { Problem } from "../api.js";
import { button, byId, fill, html } from "../dom.js";
import { saveButton } from "../file/disk.js";
import { blobOf, projectOf, savedWith } from "../file/project.js";
import { whyUnmapped } from "../file/refusal.js";
import { Form } from "../form.js";
import { latestOnly } from "../latest.js";
import { removeButtons, wayButtons } from "../reading.js";
import { refusalInWords } from "../wording.js";
import { Job } from "./job.js";
import { keep } from "./keeping.js";
import { TITLE } from "./parts.js";
import { RATING } from "./rating.js";
import { RECORD } from "./record.js";
import { tablesOf } from "./request.js";
import { STREET } from "./street.js";

const VIEWS = { street: STREET, record: RECORD, rating: RATING };

export function jobsPage(catalog) {
  let job, form;
  const page = {
    changed: (which) => which === job && update(),
    redrawn: (which) => which === job && form.build(),
  };
  const jobs = new Map(
    Object.entries(VIEWS).map(([name, view]) => [name, new Job(view, catalog, page)]),
  );
  keep(jobs, catalog.version);
  const take = (values) => job.change({ values });

  const outcome = latestOnly({
    region: byId("outcome"),
    delay: 250,
    async load(question, signal, isWanted) {
      question.sources = await tablesOf(question, signal);
      if (!isWanted()) return null;
      const displaced = displacedIn(question);
      for (const { name } of displaced) job.draft.enter(name, (byId(name).value = ""));
      if (displaced.length) return update();
      for (const source of job.sources) source.showReading();
      if (question.problem) throw question.problem;
      return job.view.load(question, signal, isWanted);
    },
    show(question, loaded) {
      form.clearRefusal();
      showOutcome(examplesIn(question), job.view.show(question, loaded));
    },
    fail(question, problem) {
      const [source, ofTable] = sourceAtFault(job, problem);
      for (const each of job.sources) each.showReading(each === source ? ofTable : null);
      const unmapped = source && whyUnmapped(source, source.preview, ofTable);
      form.clearRefusal();
      if (!unmapped) form.showRefusal(question, new Problem(problem.message, problem));
      job.mounted?.refused(question, problem);
      showOutcome(html("h3", {}, "No answer"), refusal(question, problem, unmapped, source));
    },
  });

  function showOutcome(...parts) {
    const extras = Object.entries(job.extras)
      .filter(([name]) => name !== job.mounted?.shows)
      .map(([name, { value }]) => [name, value]);
    const taken = extras.length && html("p", {}, "With ", removeButtons(job.calculation, extras, take));
    fill(byId("outcome"), html("div", { class: "stack computed" }, taken, parts));
    const verdicts = byId("job").querySelectorAll(".verdict > .badge");
    const toAnswer = button("See the answer", () => byId("job").scrollIntoView(), { class: "quiet" });
    const copies = [...verdicts].map((each) => each.cloneNode(true));
    fill(byId("glance"), html("p", { class: "row" }, copies[0] ? copies : "No answer"), toAnswer);
  }

  function refusal(question, problem, unmapped, source) {
    const { code, field, waysOn = [] } = problem;
    const canClear = code === "conflict" && field in question.inputs && question.sources.length;
    const words = unmapped ? `${source.label}: ${unmapped}` : refusalInWords(question, problem);
    const { term } = question.calculation.quantities[field] ?? {};
    return html(
      "div",
      { id: "refusal", class: "fault", role: "alert" },
      html("p", {}, words),
      canClear && button(`Clear the ${term}`, () => take({ [field]: null })),
      // Those of a missing column would only repeat the mapping table's list.
      !(unmapped && code === "missing_column") && wayButtons(job.calculation, waysOn, take),
      problem.mayPass && button("Try again", update),
    );
  }

  function update() {
    const question = job.question();
    byId("notice").hidden = true;
    outcome.ask(question);
    job.mounted?.asked(question);
  }

  async function project(signal) {
    const question = job.question();
    const { calculation, inputs, options, model, version, title, problem } = question;
    if (problem) throw problem;
    const rest = { title, ...savedWith(version, [model]) };
    const tables = await tablesOf(question, signal);
    return blobOf(await projectOf(calculation.path, { ...inputs, ...options }, tables, rest));
  }

  function titleField([name, label]) {
    const oninput = ({ target }) => {
      job.title[name] = target.value;
      update();
    };
    return html("label", { class: "field" }, label, html("input", { value: job.title[name], maxlength: 200, oninput }));
  }

  return {
    jobs,
    /** Show a job, or with none only stop following the last. */
    turnTo(next) {
      const isAnother = next !== job;
      job = next;
      if (!job) return;
      form = new Form(job.draft, update);
      job.mounted ??= job.view.mount?.(job);
      const isMain = (source) => source === job.main || source.examples;
      const more = job.sources.filter((source) => !isMain(source));
      fill(
        byId("sources"),
        job.sources.filter(isMain).map(({ element }) => element),
        html(
          "details",
          { id: "more-tables", open: more.some(({ isGiven }) => isGiven) },
          html("summary", {}, "More tables"),
          more.map(({ element }) => element),
        ),
      );
      fill(
        byId("job-parts"),
        job.sources.map(({ reading }) => reading),
        job.mounted?.element,
      );
      const name = `${job.calculation.name}.project.json`;
      fill(byId("saving"), saveButton("Save as a project", name, project));
      fill(byId("title-fields"), Object.entries(TITLE).map(titleField));
      if (isAnother) fill(byId("outcome"));
      form.build();
      update();
    },
    /** A file goes to the table that it is dropped on, or else to the main one. */
    drop(file, target) {
      const isUnder = ({ element, reading }) => element.contains(target) || reading.contains(target);
      (job.sources.find(isUnder) ?? job.main)?.take(file);
    },
  };
}

/** A column of the user's takes the place of the example's value. */
function displacedIn({ job, examples, inputs: typed }) {
  const givers = [job.main, job.source("sites")].filter((source) => source?.isOwn);
  const names = givers.flatMap(({ inputs }) => inputs);
  const rivals = [...names, ...Object.keys(typed)].flatMap((it) => job.view.displaces?.[it] ?? []);
  return examples.filter(({ name }) => names.includes(name) || rivals.includes(name));
}

/** The table whose mapping may settle a problem, and the problem in that table's own terms. */
function sourceAtFault(job, problem) {
  const { field, code, message, waysOn = [] } = problem;
  const [told, plain] = job.tableOption(field);
  const isOfWays = (name) => job.tableOption(name)[0];
  const source =
    told ??
    job.source(problem.table ?? field) ??
    waysOn.flatMap(Object.keys).map(isOfWays).find(Boolean) ??
    (code === "missing_column" ? job.main : null);
  return source ? [source, { field: plain ?? field, code, message, waysOn }] : [];
}

/** Nobody should design on the example's rainfall or gate because they replaced only a table. */
function examplesIn({ job, sources, examples, inputs, units }) {
  const names = [
    ...sources.filter((each) => each.isExample).map(({ label }) => label.toLowerCase()),
    ...examples.map((each) => `${each.term} (${each.exact(inputs[each.name], units)})`),
  ];
  function adopt() {
    for (const quantity of examples) job.draft.enter(quantity.name, job.draft.textOf(quantity));
    job.changed();
  }
  const words = `This uses the made-up example's ${new Intl.ListFormat("en").format(names)}. `;
  const keepThem = examples.length && button("These numbers are mine too", adopt);
  return names.length && html("p", { class: "notice" }, words, keepThem);
}
