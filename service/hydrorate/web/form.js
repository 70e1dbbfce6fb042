// The fields of the case, and the refusals that are marked at them.

import { button, byId, fill, html } from "./dom.js";
import { tidy } from "./quantities.js";
import { inPlainWords, waysOn } from "./wording.js";

export class Form {
  constructor(draft, changed) {
    this.draft = draft;
    this.changed = changed;
    byId("case").onsubmit = (event) => event.preventDefault();
    byId("model").onchange = ({ target }) => this.#choose({ chosenModel: target.value });
    byId("extrapolate").onchange = ({ target }) => this.#choose({ extrapolate: target.checked });
  }

  build() {
    const { calculation } = this.draft;
    const main = calculation.inputs.filter(({ name }) => name in calculation.example);
    const more = calculation.inputs.filter((quantity) => !main.includes(quantity));
    fill(
      byId("main-fields"),
      main.map((quantity) => this.#field(quantity)),
    );
    fill(
      byId("more-fields"),
      more.map((quantity) => this.#field(quantity)),
    );
    byId("more").hidden = !more.length;
    byId("more").open = more.some((quantity) => this.draft.textOf(quantity));
    fill(
      byId("model"),
      [...calculation.models.values()].map(({ id, title }) =>
        html("option", { value: id }, `${id} · ${title}`),
      ),
    );
    this.#showOptions();
  }

  clearRefusal() {
    for (const fault of byId("case").querySelectorAll(".fault")) fill(fault);
    for (const control of byId("case").elements) control.removeAttribute("aria-invalid");
  }

  showRefusal({ field, message }) {
    const fault = byId(`${field}-fault`);
    if (!fault) return;
    const { calculation } = this.draft;
    const control = byId(field);
    const { extrapolate, model } = waysOn(message);
    const wayOn = (text, options) =>
      button(text, () => {
        control.focus();
        this.#choose(options);
      });
    control.setAttribute("aria-invalid", "true");
    if (byId("more").contains(control)) byId("more").open = true;
    fill(
      fault,
      html("p", {}, inPlainWords(message, calculation)),
      extrapolate && wayOn("Extrapolate", { extrapolate: true }),
      calculation.models.has(model) && wayOn(`Use ${model}`, { chosenModel: model }),
    );
  }

  #choose(options) {
    Object.assign(this.draft, options);
    this.#showOptions();
    this.changed();
  }

  #showOptions() {
    const { calculation, model, units, extrapolate } = this.draft;
    byId("model").value = model.id;
    byId("extrapolate").checked = extrapolate;
    for (const quantity of calculation.inputs) {
      fill(byId(`${quantity.name}-range`), testedRange(quantity, model, units));
    }
  }

  #field(quantity) {
    const { name } = quantity;
    const input = html("input", {
      id: name,
      inputmode: "decimal",
      value: this.draft.textOf(quantity),
      placeholder: quantity.fallback,
      "aria-describedby": `${name}-unit ${name}-hint ${name}-fault`,
      oninput: () => {
        this.draft.enter(name, input.value);
        this.changed();
      },
    });
    return html(
      "div",
      { class: "field" },
      html("label", { for: name }, quantity.label),
      html(
        "span",
        { class: "entry" },
        input,
        html("span", { id: `${name}-unit` }, quantity.unit[this.draft.units]),
      ),
      html(
        "p",
        { id: `${name}-hint`, class: "hint" },
        `${quantity.meaning}. `,
        html("span", { id: `${name}-range` }),
      ),
      html("div", { id: `${name}-fault`, class: "fault" }),
    );
  }
}

function testedRange(quantity, model, units) {
  const range = Object.values(model.parts).find(({ ranges }) => ranges[quantity.name])?.ranges[
    quantity.name
  ];
  if (!range) return "";
  const [low, high] = range.map((bound) => quantity.toPage(quantity.convert(bound, "si", units)));
  return `Tested: ${quantity.withUnit(`${inwards(low, Math.ceil)} to ${inwards(high, Math.floor)}`, units)}.`;
}

/** Three figures, rounded into the range so that typing the bound back is accepted. */
function inwards(bound, round) {
  const step = 10 ** (Math.floor(Math.log10(bound)) - 2);
  return bound && tidy(round(tidy(bound / step)) * step);
}
