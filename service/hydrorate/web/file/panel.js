// A file of cases: taking it, keeping its answer in step with its mapping and the form's options,
// and saving that.

import { postTable, previewOf } from "../api.js";
import { button, byId, fill, hint, html } from "../dom.js";
import { latestOnly } from "../latest.js";
import { wayButtons } from "../reading.js";
import { STRUCTURES } from "../views.js";
import { inLabels } from "../wording.js";
import { SAVED_AGAIN, checkUnchanged, onFileChosen, saveButton } from "./disk.js";
import { MappingEditor } from "./editor.js";
import { Mapping } from "./mapping.js";
import { blobOf, contentOf, projectOf, savedWith } from "./project.js";
import { whyUnmapped } from "./refusal.js";
import { countsInWords, loadRows, rowsOf } from "./rows.js";

export class FilePanel {
  #file;
  /** The name of the file that the mapping is for. */
  #name;
  #mapping;
  #editor;
  #job;
  #previewed;

  #takeWay = (way) => {
    this.#mapping.take(way, this.#editor.table);
    this.follow();
  };

  #answer = latestOnly({
    region: byId("file"),
    delay: 300,
    load: async (job, signal, isWanted) => {
      const { file, table, reading } = job;
      await checkUnchanged(file);
      const preview = await previewOf(file, { calculation: table.path, ...reading }, signal);
      if (!isWanted()) return null;
      this.#previewed = { table, preview };
      this.#showMapping(preview);
      if (job.problem) throw job.problem;
      return { preview, answer: await loadRows(job, preview, signal) };
    },
    show: (job, { preview, answer }) => {
      const { file, table, query } = job;
      showStatus(file.name, countsInWords(answer), answer.failing.length ? "fault" : "");
      // The file is answered again, this time in its own format.
      const results = async (signal) =>
        (await postTable(table.table_path, query, file, signal)).blob();
      const project = () => projectFor(job, savedWith(this.catalog.version, answer.models));
      const checked = (make) => (signal) => this.#check(job).then(() => make(signal));
      const named = (suffix) => file.name.replace(/(\.[^.]*)?$/, `-${table.name}${suffix}`);
      const savers = [
        saveButton("Download the results", named("$&"), checked(results), { class: "primary" }),
        saveButton("Save as a project", named(".project.json"), checked(project)),
      ];
      fill(
        byId("file-result"),
        rowsOf(job, preview, answer),
        html("div", { class: "actions row" }, savers),
        Object.keys(job.values).length > 0 && hint("Only the project holds the values for all rows."),
      );
    },
    fail: (job, problem) => this.#refuse(job, problem),
  });

  constructor(catalog, draft) {
    Object.assign(this, { catalog, draft });
    byId("choose-file").onclick = () => byId("file-input").click();
    byId("file-input").onchange = onFileChosen((file) => this.take(file));
    byId("route").onchange = () => this.follow();
    // On coming back from the program that saved it, the rows shown are no longer the file's.
    addEventListener("focus", () => this.#job && this.#check(this.#job).catch(() => {}));
  }

  /** Take a project's table of cases, with the `values` for all its rows. */
  open(name, table, entry, { units, ...values }) {
    const { text, awaited, told } = contentOf(entry);
    this.#mapping = new Mapping(units ?? null);
    const options = { ...told };
    for (const [input, value] of Object.entries(values)) {
      const quantity = table.inputs.find((each) => each.name === input);
      const typed = quantity?.kind === "list" ? quantity.fromAddress(String(value)) : String(value);
      if (quantity) this.#mapping.sources.set(input, { text: typed, unit: "" });
      else options[input] = value;
    }
    this.#mapping.take(options, table);
    this.#name = awaited ?? name.replace(/(\.project)?\.json$/, entry.rows ? ".json" : ".csv");
    byId("route").checked = table === this.catalog.route;
    if (!awaited) return this.take(new File([text], this.#name));
    this.#file = this.#job = null;
    this.#answer.hold();
    byId("file").ariaBusy = null;
    for (const id of ["file-mapping", "file-result"]) fill(byId(id));
    showStatus(awaited, "it is not in the project. Choose it, and its mapping is kept.", "fault");
    byId("file").scrollIntoView();
  }

  /** While another part of the page is shown, no answer is kept. */
  leave() {
    this.#job = null;
  }

  /** Answer the file again if anything that bears on it has changed. */
  follow() {
    const { general } = this.draft;
    const { routable, structure } = general;
    const table = routable && byId("route").checked ? this.catalog.route : general;
    byId("route-option").hidden = !routable;
    byId("route-hint").hidden = routable || structure !== "curb-inlet";
    fill(byId("file-calculation"), `${STRUCTURES[structure]}: ${table.summary}`);
    if (!this.#file) return;
    if (table !== this.#editor?.table || this.#mapping !== this.#editor.mapping) {
      byId("file-mapping").inert = true;
      this.#editor = new MappingEditor(table, this.#mapping, {
        changed: () => this.follow(),
        startAgain: () => this.#startAgain(),
      });
    }
    const job = this.#jobFor(table);
    if (job.key !== this.#job?.key) this.#ask(job);
  }

  /** A file of the same name is the same one, mended, and keeps its mapping. */
  take(file) {
    const isAnother = file.name !== this.#name;
    [this.#file, this.#name] = [file, file.name];
    this.#job = this.#previewed = null;
    if (isAnother) {
      fill(byId("file-mapping"));
      this.#startAgain();
    } else this.follow();
    byId("file").scrollIntoView();
  }

  /** From here on the page's units are those of the results alone. */
  #startAgain() {
    this.#mapping = new Mapping(this.draft.units === "us" ? "us" : null);
    this.#job = null;
    this.follow();
  }

  #jobFor(table) {
    const [file, mapping] = [this.#file, this.#mapping];
    const { chosenModel: model, units, extrapolate } = this.draft;
    const reading = mapping.reading(table);
    const { values, problem } = mapping.constants(table);
    const fileUnits = mapping.system;
    const options = { model, extrapolate, units: mapping.units, result_units: units };
    const { inputs } = this.draft.question();
    for (const name of this.draft.general.optionFields) options[name] = inputs[name];
    const query = { ...values, ...reading, ...options, ...mapping.options };
    const key = JSON.stringify([table.path, query, problem?.message]);
    return { file, table, mapping, units, fileUnits, reading, values, query, problem, key };
  }

  #ask(job) {
    this.#job = job;
    showStatus(job.file.name, "working…");
    fill(byId("file-result"));
    this.#answer.ask(job);
  }

  #showMapping(preview, problem) {
    const [region, { element }] = [byId("file-mapping"), this.#editor];
    if (!element.isConnected) fill(region, element);
    region.inert = false;
    this.#editor.show(preview, problem);
  }

  #refuse(job, problem) {
    const preview = job.table === this.#previewed?.table ? this.#previewed.preview : null;
    this.#showMapping(preview, problem);
    // The service quotes a value for all rows as it does a header, but its name is not the user's.
    const message = problem.message.replace(/'(\w+)'/g, (all, it) => (it in job.values ? it : all));
    const why = whyUnmapped(job, preview, { ...problem, message }) ?? `${inLabels(job.table, message)}.`;
    showStatus(job.file.name, why, "fault");
    // Those of a missing column would only repeat the mapping table's list.
    const ways =
      problem.code !== "missing_column" && wayButtons(job.table, problem.waysOn ?? [], this.#takeWay);
    const again =
      problem.code === SAVED_AGAIN
        ? button("Choose it again", () => byId("file-input").click())
        : !problem.field && button("Try again", () => this.#ask(job));
    fill(byId("file-result"), html("div", { class: "row" }, ways, again));
  }

  /** If the file was saved again, asking again says so in place of its rows. */
  #check(job) {
    return checkUnchanged(job.file).catch((problem) => {
      if (job === this.#job) this.#ask(job);
      throw problem;
    });
  }
}

async function projectFor({ file, table, query }, origin) {
  const part = (isTold) =>
    Object.fromEntries(Object.entries(query).filter(([it]) => table.told.includes(it) === isTold));
  const { name } = table.main_table;
  return blobOf(await projectOf(table.path, part(false), [{ name, file, told: part(true) }], origin));
}

function showStatus(name, text, kind = "") {
  fill(byId("file-status"), html("strong", {}, name), ": ", text).className = kind;
}
