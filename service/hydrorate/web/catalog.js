// The calculations and models, as the service describes them.

import { get } from "./api.js";
import { KIND, KINDS } from "./kinds.js";
import { quantityOf } from "./quantities.js";
import { VIEWS } from "./views.js";

export async function loadCatalog(signal) {
  const [published, cards, { version }] = await Promise.all(
    ["/calculations", "/models", "/health"].map((path) => get(path, {}, signal)),
  );
  function describe(path, view = {}, adapt = (declared) => declared) {
    const declared = adapt(published.find((each) => each.path === path));
    const kinds = declared.inputs.find(({ name }) => name === KIND)?.choices ?? [];
    const narrowed = (kind) => [kind, calculationOf(forKind(declared, kind), cards, view)];
    return {
      ...calculationOf(declared, cards, view),
      byKind: new Map(view.without?.includes(KIND) ? [] : kinds.map(narrowed)),
    };
  }
  /** One table of a job, as the mapping table takes it. Only the form gives values for all rows. */
  function tableOf(path, { name, description, columns, options }) {
    const isColumn = (input) => columns.some((each) => each.name === input);
    const table = describe(path, { without: [KIND] }, (job) => ({
      ...job,
      inputs: columns,
      either: name === job.main_table?.name ? job.either.filter((it) => isColumn(it.ways[0][0])) : [],
    }));
    const told = options.map((option) => option.name.replace(`${name}_`, ""));
    return { ...table, name, description, told, hasConstants: false };
  }
  return {
    version,
    describe,
    tableOf,
    calculations: new Map(
      Object.entries(VIEWS).map(([path, view]) => [path, describe(path, view)]),
    ),
    route: describe("/curb-inlet/route"),
  };
}

/** A declaration cut down to the inputs and models of one kind of inlet, in that kind's words. */
function forKind(declared, kind) {
  const { starts = {}, keptApart, terms, hints, modelled } = KINDS[kind] ?? {};
  const worded = (each) => ({ ...each, term: terms?.[each.name], hint: hints?.[each.name] });
  const inputs = declared.inputs.filter(({ when }) => when?.[KIND]?.includes(kind) ?? true);
  const shared = Object.entries(declared.example).filter(([name]) => !(name in starts));
  const example = [...shared, ...Object.entries(starts)].filter(([name]) =>
    inputs.some((each) => each.name === name),
  );
  return {
    ...declared,
    inletKind: kind,
    inputs: inputs.map(worded),
    results: declared.results.map(worded),
    example: Object.fromEntries(example),
    keptApart,
    models: modelled ? declared.models : [declared.default_model],
  };
}

/** A declaration with its view. A table may give any of its `inputs`, and the form its `fields`. */
function calculationOf(declared, cards, view) {
  const inputs = declared.inputs.map((each) => {
    const { name, term = view.terms?.[name], hint = view.hints?.[name] } = each;
    return (view.inputOf ?? quantityOf)({ ...each, term, hint });
  });
  const results = declared.results.map(quantityOf);
  const options = declared.options
    .filter(({ name }) => view.optionFields?.includes(name))
    .map(quantityOf);
  const isField = (name) => !view.without?.includes(name);
  const soleWays = declared.either
    .map(({ ways }) => ways.filter((way) => way.every(isField)))
    .filter((ways) => ways.length === 1);
  const cardOf = (id) =>
    cards.find((card) => card.structure === declared.structure && card.id === id);
  return {
    ...declared,
    ...view,
    declared,
    told: declared.main_table?.options.map(({ name }) => name),
    hasConstants: true,
    inputs,
    results,
    fields: [...inputs, ...options].filter(({ name }) => isField(name)),
    quantities: Object.fromEntries(
      [...inputs, ...options, ...results].map((each) => [each.name, each]),
    ),
    // What a kind waives is none of its fields, so `unless` has no more to say here.
    required: [
      ...declared.inputs.filter(({ required }) => required).map(({ name }) => name),
      ...soleWays.flat(2),
    ],
    models: new Map(declared.models.map((id) => [id, cardOf(id)])),
  };
}
