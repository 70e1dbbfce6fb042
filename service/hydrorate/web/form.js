// The fields of the case, and the refusals that are marked at them.

import { byId, fill, html, offer, select } from "./dom.js";
import { KIND } from "./kinds.js";
import { wayButtons } from "./reading.js";
import { choicesOf, OWN_FIGURES, waiversOf } from "./ways.js";
import { EXTRAPOLATE, inLabels, refusalInWords } from "./wording.js";

// The codes that say of a reading that it may be none, so that it is best done without.
const UNREADABLE = ["no_data", "long_drop"];

export class Form {
  constructor(draft, changed) {
    this.draft = draft;
    this.changed = changed;
    byId("case").onsubmit = (event) => event.preventDefault();
  }

  build() {
    const { fields, reading = [] } = this.draft.calculation;
    const inView = [...new Set(this.#inView())];
    const main = inView.flatMap((name) => fields.find((each) => each.name === name) ?? []);
    const ofTables = fields.filter(({ name }) => reading.includes(name));
    const more = fields.filter((each) => !main.includes(each) && !ofTables.includes(each));
    const field = (quantity) => this.#field(quantity);
    const folded = (id, title, some) =>
      html(
        "details",
        { id, hidden: !some.length, open: some.some((each) => this.draft.textOf(each)) },
        html("summary", {}, title, html("span", { class: "in-use" })),
        some.map(field),
      );
    fill(
      byId("fields"),
      html("div", { id: "main-fields" }, main.map(field)),
      folded("more", "More inputs", more),
      ofTables.length && folded("reading", "How the tables are read", ofTables),
      this.#options(),
    );
    this.#showOptions();
  }

  clearRefusal() {
    for (const fault of byId("case").querySelectorAll(".fault")) fill(fault);
    for (const control of byId("case").elements) {
      control.removeAttribute("aria-invalid");
      control.classList.remove("remedy");
    }
  }

  showRefusal(question, problem) {
    markRemedies(question, problem);
    const fault = byId(`${problem.field}-fault`);
    if (!fault) return;
    const control = byId(problem.field);
    // To change the units would convert the values, and not read them anew.
    const isHere = (name) => name !== "units" && this.draft.has(name);
    const ways = problem.waysOn.filter((way) => Object.keys(way).every(isHere));
    const take = (way) => {
      for (const [name, value] of Object.entries(way)) this.draft.take(name, value);
      this.#rebuildAt(control.id);
    };
    control.setAttribute("aria-invalid", "true");
    control.closest("details")?.setAttribute("open", "");
    const words = html("p", {}, refusalInWords(question, problem));
    fill(fault, words, wayButtons(question.calculation, ways, take));
  }

  /** The names of the inputs that the case needs, in the order of the form. */
  #inView() {
    const { example, inView = [] } = this.draft.calculation;
    const byAnyWay = (name) => this.#waysOf(name)?.map(([first]) => first) ?? name;
    const needed = Object.keys(example).flatMap(byAnyWay);
    const ofWays = choicesOf(this.draft.calculation).flat(2);
    const last = needed.findLastIndex((name) => ofWays.includes(name)) + 1;
    return [KIND, ...needed.toSpliced(last, 0, ...ofWays), ...inView, ...OWN_FIGURES];
  }

  #waysOf(name) {
    return choicesOf(this.draft.calculation).find((ways) => ways.some(([first]) => first === name));
  }

  #choose(options) {
    Object.assign(this.draft, options);
    this.#showOptions();
    this.changed();
  }

  #enter(name, text) {
    this.draft.enter(name, text);
    this.#showOptions();
    this.changed();
  }

  #select(name, value) {
    this.draft.enter(name, value);
    this.#rebuildAt(name);
  }

  #takeWay(name) {
    this.draft.takeWay(name);
    this.#rebuildAt(`${name}-way`);
  }

  /** A choice may change which fields there are. */
  #rebuildAt(id) {
    const wasOpen = byId("more").open;
    this.build();
    byId("more").open ||= wasOpen;
    byId(id)?.focus();
    this.changed();
  }

  #showOptions() {
    const { calculation, model, chosenModel, defaultModel, units, extrapolate } = this.draft;
    const models = [...calculation.models.values()].map(({ id, title }) => [id, `${id} · ${title}`]);
    offer(byId("model"), [["", `Default (${defaultModel})`], ...models], chosenModel ?? "");
    byId("extrapolate").checked = extrapolate;
    for (const quantity of calculation.fields.filter(({ choices }) => !choices)) {
      const { name } = quantity;
      const value = this.draft.valueFor(quantity);
      const hasOwnUnit = quantity.hasOwnUnit(this.draft.textOf(quantity));
      const isRestated = !Number.isNaN(value) && hasOwnUnit && !quantity.inPercent;
      fill(byId(`${name}-unit`), !hasOwnUnit && quantity.symbol(units));
      fill(byId(`${name}-read`), isRestated && `That is ${quantity.exact(value, units)}.`);
      fill(byId(`${name}-range`), testedRange(quantity, model, units));
    }
    for (const fold of byId("fields").querySelectorAll("details")) {
      const isInUse = (each) => fold.contains(byId(each.name)) && this.draft.textOf(each);
      const terms = calculation.fields.filter(isInUse).map(({ term }) => term);
      fill(fold.querySelector(".in-use"), terms.length && ` (in use: ${terms.join(", ")})`);
    }
  }

  #field(quantity) {
    const { name } = quantity;
    const ways = this.#waysOf(name);
    const attributes = {
      id: name,
      "aria-label": ways && quantity.label,
      "aria-describedby": `${name}-unit ${name}-hint ${name}-fault`,
      oninput: ({ target }) =>
        quantity.choices ? this.#select(name, target.value) : this.#enter(name, target.value),
    };
    const control = quantity.choices ? selectFor : entryFor;
    return html(
      "div",
      { class: "field" },
      ways ? this.#wayChooser(name, ways) : html("label", { for: name }, quantity.label),
      control(quantity, this.draft, attributes),
      html(
        "p",
        { id: `${name}-hint`, class: "hint" },
        `${inLabels(this.draft.calculation, quantity.hint)}. `,
        html("strong", { id: `${name}-read` }),
        " ",
        html("span", { id: `${name}-range` }),
      ),
      html("div", { id: `${name}-fault`, class: "fault" }),
    );
  }

  #options() {
    const onchange = ({ target }) => this.#choose({ chosenModel: target.value || null });
    const model = { id: "model", "aria-describedby": "model-fault", onchange };
    const tick = html("input", {
      id: "extrapolate",
      type: "checkbox",
      onchange: () => this.#choose({ extrapolate: tick.checked }),
    });
    return html(
      "div",
      { class: "options stack" },
      html("label", { for: "model" }, "Model"),
      html("select", model),
      html("div", { id: "model-fault", class: "fault" }),
      html("label", { class: "check" }, tick, EXTRAPOLATE),
    );
  }

  #wayChooser(taken, ways) {
    const rivals = ways.map(([first]) => this.draft.calculation.quantities[first]);
    const attributes = {
      id: `${taken}-way`,
      class: "way",
      "aria-label": `Give ${rivals.map(({ term }) => term).join(" or ")}`,
      onchange: ({ target }) => this.#takeWay(target.value),
    };
    return select(attributes, rivals.map(({ name, label }) => [name, label]), taken);
  }
}

/** Bring into view the controls that would get past a refusal or settle a doubt, and any `more`. */
export function markRemedies({ calculation }, { code, field, waysOn = [] }, ...more) {
  const waivers = UNREADABLE.includes(code) ? waiversOf(calculation, field) : [];
  const names = [...[...waysOn, ...waivers].flatMap(Object.keys), ...more];
  for (const control of byId("case").elements) {
    if (!names.includes(control.id)) continue;
    control.classList.add("remedy");
    control.closest("details")?.setAttribute("open", "");
  }
}

function entryFor(quantity, draft, attributes) {
  const { name, fallback } = quantity;
  const asEntry = fallback !== undefined && { text: `${quantity.toPage(fallback)}`, units: "si" };
  return html(
    "span",
    { class: "entry" },
    html("input", {
      ...attributes,
      // A phone's number pad may have no minus sign, and has nothing to separate a list with.
      inputmode: quantity.kind === "number" && !quantity.isSigned && "decimal",
      value: draft.textOf(quantity),
      placeholder: asEntry && quantity.textOf(asEntry, draft.units),
    }),
    html("span", { id: `${name}-unit` }),
  );
}

function selectFor(quantity, draft, attributes) {
  const { options, fallback = "" } = quantity;
  const blank = fallback ? [] : [["", ""]];
  return select(attributes, [...blank, ...options], draft.textOf(quantity) || fallback);
}

function testedRange(quantity, model, units) {
  const range = Object.values(model.parts).find(({ ranges }) => ranges[quantity.name])?.ranges[
    quantity.name
  ];
  const bounds = range?.map((bound) => quantity.convert(bound, "si", units));
  return bounds && `Tested: ${quantity.span(bounds, units)}.`;
}
