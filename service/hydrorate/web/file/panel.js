// A file of cases: taking it, keeping its answer in step with its mapping and the form's options,
// and saving that.

import { postTable } from "../api.js";
import { button, byId, fill, html } from "../dom.js";
import { latestOnly, waitFor } from "../latest.js";
import { wayButtons } from "../reading.js";
import { STRUCTURES } from "../views.js";
import { SAVED_AGAIN, checkUnchanged, save } from "./disk.js";
import { MappingEditor } from "./editor.js";
import { Mapping } from "./mapping.js";
import { previewOf } from "./preview.js";
import { projectOf, savedWith } from "./project.js";
import { whyUnmapped } from "./refusal.js";
import { countsInWords, loadRows, rowsOf } from "./rows.js";

export class FilePanel {
  #file;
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
      const showCounts = () =>
        showStatus(job, countsInWords(answer), answer.failing.length ? "error" : "");
      showCounts();
      const { file, table, query } = job;
      // The file is answered again, this time in its own format.
      const results = async (signal) =>
        (await postTable(table.table_path, query, file, signal)).blob();
      const project = () => projectFor(job, savedWith(this.catalog.version, answer.models));
      const saver = (words, make, name, attributes) =>
        button(words, (it) => this.#download(job, it.target, make, name, showCounts), attributes);
      const savers = [
        saver("Download the results", results, answerName(job), { class: "primary" }),
        saver("Save as a project", project, `${stemOf(job)}.project.json`),
      ];
      fill(
        byId("file-result"),
        rowsOf(job, preview, answer),
        html("div", { id: "file-downloads" }, savers),
        Object.keys(job.values).length > 0 &&
          html("p", { class: "hint" }, "Only the project holds the values for all rows."),
      );
    },
    fail: (job, problem) => this.#refuse(job, problem),
  });

  constructor(catalog, draft) {
    Object.assign(this, { catalog, draft });
    const chooser = byId("file-input");
    byId("choose-file").onclick = () => chooser.click();
    byId("route").onchange = () => this.follow();
    chooser.onchange = () => {
      this.take(chooser.files[0]);
      // Otherwise choosing the same file again, once mended, would do nothing.
      chooser.value = "";
    };
    // On coming back from the program that saved it, the rows shown are no longer the file's.
    addEventListener("focus", () => {
      const job = this.#job;
      if (job) checkUnchanged(job.file).catch(() => job === this.#job && this.#ask(job));
    });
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
    const isAnother = file.name !== this.#file?.name;
    this.#file = file;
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
    const { long_openings } = this.draft.question().inputs;
    const query = { ...values, ...reading, ...options, long_openings, ...mapping.options };
    const key = JSON.stringify([table.path, query, problem?.message]);
    return { file, table, mapping, units, fileUnits, reading, values, query, problem, key };
  }

  #ask(job) {
    this.#job = job;
    showStatus(job, "working…");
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
    showStatus(job, whyUnmapped(job, preview, problem) ?? `${problem.message}.`, "error");
    // Those of a missing column would only repeat the mapping table's list.
    const ways =
      problem.code !== "missing_column" && wayButtons(problem.waysOn ?? [], this.#takeWay);
    fill(
      byId("file-result"),
      ways,
      problem.code === SAVED_AGAIN
        ? button("Choose it again", () => byId("file-input").click())
        : !problem.field && button("Try again", () => this.#ask(job)),
    );
  }

  async #download(job, trigger, make, name, showCounts) {
    const isWanted = () => trigger.isConnected;
    trigger.disabled = true;
    try {
      await checkUnchanged(job.file);
      const blob = await waitFor(make);
      if (!isWanted()) return;
      save(blob, name);
      showCounts();
    } catch (problem) {
      if (!isWanted()) return;
      if (problem.code === SAVED_AGAIN) this.#refuse(job, problem);
      else showStatus(job, `no download, because ${problem.message}.`, "error");
    } finally {
      trigger.disabled = false;
    }
  }
}

function projectFor({ file, table, query }, origin) {
  const part = (isTold) =>
    Object.fromEntries(Object.entries(query).filter(([it]) => table.told.includes(it) === isTold));
  const { name } = table.main_table;
  return projectOf(table.path, part(false), [{ name, file, told: part(true) }], origin);
}

const stemOf = ({ file, table }) => file.name.replace(/(\.[^.]*)?$/, `-${table.name}`);
const answerName = ({ file, table }) => file.name.replace(/(\.[^.]*)?$/, `-${table.name}$&`);

function showStatus({ file }, text, kind = "") {
  fill(byId("file-status"), html("strong", {}, file.name), ": ", text).className = kind;
}
