// A file of cases: taking it, keeping its answer in step with its mapping and the form's options,
// and saving that.

import { postTable } from "../api.js";
import { button, byId, fill, html } from "../dom.js";
import { latestOnly } from "../latest.js";
import { removeButtons, wayButtons } from "../reading.js";
import { SAVED_AGAIN, checkUnchanged, onFileDropped, save } from "./disk.js";
import { MappingEditor } from "./editor.js";
import { Mapping } from "./mapping.js";
import { projectOf } from "./project.js";
import { whyRefused } from "./refusal.js";
import { countsInWords, loadRows, rowsOf } from "./rows.js";

export class FilePanel {
  #file;
  #mapping;
  #editor;
  #job;
  #previewed;
  #fields = [...byId("file-reading").querySelectorAll("input")];

  #takeWay = (way) => {
    this.#mapping.take(way);
    this.follow();
  };

  #answer = latestOnly({
    region: byId("file"),
    delay: 300,
    load: async (job, isWanted) => {
      await checkUnchanged(job.file);
      const preview = await this.#preview(job, isWanted);
      if (!isWanted()) return null;
      this.#showMapping(preview);
      if (job.problem) throw job.problem;
      return { preview, answer: await loadRows(job, preview, isWanted) };
    },
    show: (job, { preview, answer }) => {
      showStatus(job, countsInWords(answer), answer.failing.length ? "error" : "");
      const { file, table, query } = job;
      // The file is answered again, this time in its own format.
      const results = async (isWanted) =>
        (await postTable(table.table_path, query, file, isWanted)).blob();
      const project = () => projectOf(job, answer, this.catalog.version);
      const saver = (words, make, name, attributes) =>
        button(words, ({ target }) => this.#download(job, target, make, name), attributes);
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
    byId("file-reading").oninput = ({ target }) => this.#takeWay({ [target.name]: target.value });
    chooser.onchange = () => {
      this.#take(chooser.files[0]);
      // Otherwise choosing the same file again, once mended, would do nothing.
      chooser.value = "";
    };
    onFileDropped((file) => this.#take(file));
    // On coming back from the program that saved it, the rows shown are no longer the file's.
    addEventListener("focus", () => {
      const job = this.#job;
      if (job) checkUnchanged(job.file).catch(() => job === this.#job && this.#ask(job));
    });
  }

  /** Answer the file again if anything that bears on it has changed. */
  follow() {
    const { general } = this.draft;
    const { routable, structure } = general;
    const table = routable && byId("route").checked ? this.catalog.route : general;
    byId("route-option").hidden = !routable;
    byId("route-hint").hidden = routable || structure !== "curb-inlet";
    if (!this.#file) return;
    this.#showOptions();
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

  /** These stand outside the mapping table, which a file that cannot be previewed does not get. */
  #showOptions() {
    const { options } = this.#mapping;
    byId("file-reading").hidden = false;
    for (const field of this.#fields) field.value = options[field.name] ?? "";
    const hasNoField = ([name]) => !this.#fields.some((field) => field.name === name);
    const taken = Object.entries(options).filter(hasNoField);
    fill(byId("file-taken"), removeButtons(taken, this.#takeWay));
  }

  /** A file of the same name is the same one, mended, and keeps its mapping. */
  #take(file) {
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
    const fileUnits = mapping.units ?? "si";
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

  async #preview({ file, table, reading }, isWanted) {
    const query = { calculation: table.path, ...reading };
    const key = JSON.stringify(query);
    if (key === this.#previewed?.key) return this.#previewed.preview;
    const preview = await (await postTable("/preview", query, file, isWanted)).json();
    if (isWanted()) this.#previewed = { key, table, preview };
    return preview;
  }

  #showMapping(preview, problem) {
    const [region, { element }] = [byId("file-mapping"), this.#editor];
    if (!element.isConnected) fill(region, element);
    region.inert = false;
    this.#editor.show(preview, problem);
  }

  #refuse(job, problem) {
    const preview = job.table === this.#previewed?.table ? this.#previewed.preview : null;
    if (preview) this.#showMapping(preview, problem);
    showStatus(job, whyRefused(job, preview, problem), "error");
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

  async #download(job, trigger, make, name) {
    const isWanted = () => trigger.isConnected;
    trigger.disabled = true;
    try {
      await checkUnchanged(job.file);
      const blob = await make(isWanted);
      if (isWanted()) save(blob, name);
    } catch (problem) {
      if (!isWanted()) return;
      if (problem.code === SAVED_AGAIN) this.#refuse(job, problem);
      else showStatus(job, `no download, because ${problem.message}.`, "error");
    } finally {
      trigger.disabled = false;
    }
  }
}

const stemOf = ({ file, table }) => file.name.replace(/(\.[^.]*)?$/, `-${table.name}`);
const answerName = ({ file, table }) => file.name.replace(/(\.[^.]*)?$/, `-${table.name}$&`);

function showStatus({ file }, text, kind = "") {
  fill(byId("file-status"), html("strong", {}, file.name), ": ", text).className = kind;
}
