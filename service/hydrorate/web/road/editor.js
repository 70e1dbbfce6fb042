// A road to work on. Once an inlet is changed by hand, all stand where they are and are only judged.

import { badge, button, fill, hint, html } from "../dom.js";
import { inLabels } from "../wording.js";
import { numberOf } from "./cells.js";
import { inletForm } from "./inlet-form.js";
import { profile } from "./profile.js";
import { smallTable } from "./small-table.js";
import { stateOf, verdict } from "./verdict.js";

export const MOST_DRAWN = 1000;
const STEPS = { si: 0.5, us: 1 };
const TABLES = [
  ["zones", "Zones", "No inlet stands in one. With no side, it is on both"],
  ["inflows", "Inflows", "Water from off the road: an area and its coefficient, or a flow"],
  ["catalog", "Catalogue", "Each has a name, a cost and a length. Other blanks take the road's value"],
];
const NO_ANSWER = { inlets: [], gutters: [] };

export function roadEditor(job) {
  const station = job.columns("inlets").find(({ name }) => name === "station");
  const lengthOf = (cell) => numberOf(station, String(cell ?? ""), job.units);
  // The last answer stays in view, without its verdicts, until the next `isCurrent`.
  let [answer, isCurrent, inputs] = [NO_ANSWER, false, {}];
  let [inlets, chosen] = [[], null];
  const isByHand = () => String(inputs.place) === "false";

  function stand(next) {
    const rows = next.map(({ id, station, side, name }) =>
      Object.fromEntries(
        Object.entries({ id, station, side, name }).filter(([, cell]) => cell != null),
      ),
    );
    job.change({ values: { place: false, fixed: null }, tables: { inlets: rows } });
  }

  function layOut() {
    const rows = job.rows("inlets")?.filter(({ id }) => job.kept.has(String(id))) ?? null;
    job.change({ values: { place: null }, tables: { inlets: rows } });
  }

  const change = (id, cells) =>
    stand(inlets.map((inlet) => (inlet.id === id ? { ...inlet, ...cells } : inlet)));
  const actions = {
    change,
    move: (id, to) => change(id, { station: to }),
    keep: (id, isKept) => (isKept ? job.kept.add(id) : job.kept.delete(id)),
    choose(id) {
      chosen = id;
      drawing.select(id);
      form.draw(road());
    },
    remove(id) {
      const at = inlets.findIndex((inlet) => inlet.id === id);
      chosen = (inlets[at + 1] ?? inlets[at - 1])?.id;
      job.kept.delete(id);
      stand(inlets.toSpliced(at, 1));
    },
    add({ station, side }) {
      const [letter, ids] = [side?.[0].toUpperCase() ?? "I", new Set(inlets.map(({ id }) => id))];
      let number = 1;
      while (ids.has(`${letter}${number}`)) number++;
      const name = inlets.find(({ id }) => id === chosen)?.name ?? names()[0];
      chosen = `${letter}${number}`;
      stand([...inlets, { id: chosen, station, side, name }]);
    },
  };
  const find = (id) => {
    actions.choose(id);
    drawing.reveal();
  };
  const [drawing, form] = [profile(actions), inletForm({ ...actions, choose: find })];
  const tables = TABLES.map((each) => smallTable(job, ...each));
  const summary = html("p", { id: "road-verdict", class: "verdict row", role: "status" });
  const [reasons, note] = [html("ul", { id: "road-reasons", class: "stack" }), hint()];
  const byHand = html(
    "p",
    { class: "by-hand" },
    "The inlets stand where you put them. ",
    button("Back to the cheapest layout", layOut),
  );
  const element = html(
    "div",
    { id: "road", class: "card stack" },
    [summary, drawing.element, note, byHand, reasons, form.element],
    tables.map((table) => table.element),
  );

  function names() {
    const rows = job.rows("catalog") ?? answer.inlets;
    return [...new Set(rows.map(({ name }) => String(name ?? "")))].filter(Boolean);
  }

  const road = () => ({
    inlets,
    chosen,
    kept: job.kept,
    station,
    gutters: answer.gutters,
    zones: (job.rows("zones") ?? [])
      .map((zone) => ({ ...zone, start: lengthOf(zone.start), end: lengthOf(zone.end) }))
      .filter(({ start, end }) => end >= start),
    sides: [...new Set(answer.gutters.map(({ side }) => side))].filter(Boolean),
    names: names(),
    step: inputs.station_step ?? STEPS[job.units],
    units: job.units,
    unit: station.symbol(job.units),
    isByHand: isByHand(),
  });

  function standing() {
    if (isCurrent) return answer.inlets.map((inlet) => ({ ...inlet, state: stateOf(inlet) }));
    const rows = (isByHand() && job.rows("inlets")) || answer.inlets;
    return rows.map(({ id, station, side, name }) => ({
      id: String(id),
      station: lengthOf(station),
      side,
      name,
      state: "unchecked",
    }));
  }

  function draw(words, why) {
    const isDrawn = (inlets = standing()).length <= MOST_DRAWN;
    if (!inlets.some(({ id }) => id === chosen)) chosen = inlets[0]?.id;
    for (const table of tables) table.update();
    element.classList.toggle("stale", !isCurrent);
    byHand.hidden = !isByHand();
    fill(summary, words);
    fill(reasons, why);
    fill(
      note,
      !isDrawn && `The profile is drawn for up to ${MOST_DRAWN} inlets.`,
      isDrawn && isCurrent && !job.rows("zones") && "These zones count, but only a plain table's are drawn.",
    );
    const drawn = isDrawn ? road() : { ...road(), ...NO_ANSWER };
    drawing.draw(drawn);
    form.draw(drawn);
  }

  return {
    element,
    shows: "place",
    asked(question) {
      if (question.units !== answer.units) answer = NO_ANSWER;
      [inputs, isCurrent] = [{ ...question.options, ...question.inputs }, false];
      draw(badge("unchecked", "Checking…"));
    },
    answered({ calculation, units }, loaded) {
      [answer, isCurrent] = [{ ...loaded, units }, true];
      if (!isByHand()) {
        const given = new Set(job.rows("inlets")?.map(({ id }) => String(id)));
        const isGiven = (inlet) =>
          inlet.role === "fixed" || given.has(inlet.id) || inputs.fixed?.includes(inlet.station);
        job.kept = new Set(loaded.inlets.filter(isGiven).map(({ id }) => id));
      }
      const worded = loaded.inlets.map((inlet) => ({
        ...inlet,
        message: inLabels(calculation, inlet.message),
      }));
      const found = verdict(worded, station, units, find);
      draw(found.summary, found.reasons);
    },
    refused({ calculation }, { message }) {
      // Without this, a change by hand would start from a layout of some other road.
      if (!isByHand()) answer = { ...answer, inlets: [] };
      draw(
        badge("error", "No verdict"),
        isByHand() && html("li", { class: "tinted error" }, inLabels(calculation, message)),
      );
    },
  };
}
