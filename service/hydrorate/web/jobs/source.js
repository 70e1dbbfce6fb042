// One table of a job: pasted, dropped, chosen or edited as rows, with all that is said of it.

import { Problem, previewOf } from "../api.js";
import { button, fill, hint, html } from "../dom.js";
import { onFileChosen } from "../file/disk.js";
import { MappingEditor } from "../file/editor.js";
import { Mapping } from "../file/mapping.js";
import { capitalised, tidy } from "../quantities.js";
import { rowsIn } from "../road/cells.js";
import { parsePlace } from "../typing.js";

export class Source {
  /** One of `{ text }`, `{ name, bytes }`, `{ rows, units }` and `{ awaited }`, a file's name. */
  #content;
  #file;
  #editor;
  preview;

  /** The `owner` has the job's `units`, and is told when the table has `changed` or is `replaced`. */
  constructor(table, { part, label, advice, examples }, owner) {
    Object.assign(this, { table, examples, owner, name: table.name, part: part ?? table.name });
    this.label = label ?? capitalised(table.name);
    let isWhole;
    this.box = html("textarea", {
      id: `${this.part}-text`,
      wrap: "off",
      spellcheck: "false",
      onbeforeinput: ({ target: { selectionStart, selectionEnd, value } }) => {
        isWhole = selectionEnd - selectionStart >= value.trim().length;
      },
      oninput: () => this.#give({ text: this.box.value }, isWhole || !this.isOwn),
    });
    this.picker = html("input", {
      id: `${this.part}-file`,
      type: "file",
      hidden: true,
      onchange: onFileChosen((file) => this.take(file)),
    });
    this.held = html("p", { class: "tinted" });
    this.element = html(
      "div",
      { id: `${this.part}-source`, class: "source stack" },
      html(
        "header",
        { class: "row" },
        html("label", { for: this.box.id }, this.label),
        button("Choose a file", () => this.picker.click(), { class: "quiet" }),
        this.picker,
      ),
      this.box,
      this.held,
      hint(`Paste it, or drop a file here. ${advice ?? table.description.replaceAll("`", "")}.`),
    );
    this.reading = html("details", { id: `${this.part}-reading`, class: "card reading" });
    this.setExample();
  }

  setExample() {
    this.set({ text: this.examples?.[this.owner.units] ?? "" });
  }

  get isGiven() {
    return this.#content.text?.trim() !== "";
  }

  get isOwn() {
    return this.isGiven && !Object.values(this.examples ?? {}).includes(this.#content.text);
  }

  /** Whether it has a mapping table, which the example and typed rows do not. */
  get isMapped() {
    return this.isOwn && Boolean(this.#file);
  }

  get isMain() {
    return this === this.owner.main;
  }

  /** Hold another table, of which nothing is said but what a `mapping` has. */
  set(content, mapping = new Mapping(null, this.owner.units)) {
    this.mapping = mapping;
    this.preview = null;
    this.#editor = new MappingEditor(this.table, mapping, {
      changed: () => this.owner.changed(),
      startAgain: () => this.#give(this.#content, true),
    });
    const summary = html("summary", {}, `${this.label}: how it is read`);
    fill(this.reading, summary, this.#editor.element);
    this.#hold(content);
  }

  /** A file of the same name is the same one, mended, and keeps its mapping. */
  async take(file) {
    const { name, awaited = name } = this.#content;
    // A copy, since a browser cannot read a file again once it has been saved again.
    const content = await file.arrayBuffer().then(
      (buffer) => ({ name: file.name, bytes: new Uint8Array(buffer) }),
      () => ({ awaited: file.name }),
    );
    this.#give(content, file.name !== awaited);
  }

  /** In the job's units, or null if the page cannot tell them. */
  get rows() {
    const { rows, units, text, bytes } = this.#content;
    if (!this.isGiven) return [];
    if (!rows)
      return this.preview ? rowsIn(text ?? new TextDecoder().decode(bytes), this, this.owner.units) : null;
    const converted = ([name, cell]) => {
      const [quantity, value] = [this.table.quantities[name], parsePlace(String(cell))];
      const isBare = units !== this.owner.units && quantity?.convert && !Number.isNaN(value);
      return [name, isBare ? tidy(quantity.convert(value, units, this.owner.units), 12) : cell];
    };
    return rows.map((row) => Object.fromEntries(Object.entries(row).map(converted)));
  }

  /** What is there now. `read` gives the options that the service is to read it by. */
  snapshot() {
    const { name, label, table, mapping } = this;
    const [rows, { units }] = [this.#content.rows && this.rows, this.owner];
    const file = rows ? new File([JSON.stringify(rows)], "typed rows") : this.#file;
    const [said, isMapped] = [mapping.copy(), this.isMapped];
    const read = async (signal) => {
      if (!file) throw new Problem(`${label} needs its file again.`, { field: name });
      if (!isMapped) return {};
      const query = { calculation: table.path, table: name, ...said.reading(table) };
      // The job's own request says what is wrong with a file that cannot be previewed.
      const preview = await previewOf(file, query, signal).catch((problem) => {
        if (signal?.aborted || problem.mayPass) throw problem;
      });
      if (mapping === this.mapping && file === this.#file) this.preview = preview;
      return said.readingIn(units, table, preview?.matches ?? [], label);
    };
    return { name, label, file, rows, isExample: !this.isOwn, read };
  }

  /** Bring the mapping table up to date, and open it for a `problem` that it can settle. */
  showReading(problem) {
    this.reading.open ||= Boolean(problem);
    this.#editor.show(this.preview, problem);
  }

  /** The names of the inputs that its columns give. */
  get inputs() {
    const matched = this.preview?.matches.map(({ input }) => input);
    return matched ?? this.#content.rows?.flatMap(Object.keys) ?? [];
  }

  /** What `restore` takes. A table whose size is over `limit` is only noted as awaited. */
  saved(limit) {
    const { bytes, ...content } = this.#content;
    const mapping = this.mapping.saved();
    if (this.isOwn && this.#file?.size > limit) return { awaited: this.#file.name, mapping };
    const characters = bytes && Array.from(bytes, (byte) => String.fromCharCode(byte));
    return { ...content, base64: bytes && btoa(characters.join("")), mapping };
  }

  restore({ base64, mapping, ...content }) {
    if (content.name) content.bytes = Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));
    this.set(content, Mapping.from(mapping));
  }

  #give(content, isAnother) {
    if (!isAnother) this.#hold(content);
    else {
      this.set(content);
      this.reading.open = !content.text;
      this.owner.replaced(this);
    }
    this.owner.changed();
  }

  #hold(content) {
    const { text, name, bytes, rows, awaited } = (this.#content = content);
    this.#file = rows || awaited ? null : new File([bytes ?? text], name ?? "pasted");
    if (this.box.value !== text) this.box.value = text ?? "";
    this.box.hidden = text === undefined;
    this.held.hidden = !this.box.hidden;
    this.reading.hidden = !this.isMapped;
    fill(
      this.held,
      rows ? `${rows.length} ${rows.length > 1 ? "rows" : "row"} ` : `${name ?? awaited} `,
      awaited && "is not held here. Choose it again. ",
      button("Remove", () => this.#give({ text: "" }, true), { class: "quiet" }),
    );
  }
}
