// The chosen inlet's own fields, and those of a new one.

import { button, fill, html, offer } from "../dom.js";
import { numberOf, textOf } from "./cells.js";

const labelled = (text, control) => html("label", {}, html("span", { class: "hint" }, text), control);
const asOptions = (values) => values.map((value) => [value, value]);

/** Calls `choose(id)`, `change(id, cells)`, `keep(id, isKept)`, `remove(id)` and `add(cells)`. */
export function inletForm({ choose, change, keep, remove, add }) {
  let road;

  /** The station in a field, or NaN once the field has said what it needs. */
  function stationIn(field) {
    const station = numberOf(road.station, field.value, road.units);
    field.setCustomValidity(Number.isNaN(station) ? "Type a station, as 1250 or 12+50" : "");
    field.ariaInvalid = !field.reportValidity() || null;
    return station;
  }

  const which = html("select", { id: "inlet-id", onchange: () => choose(which.value) });
  const station = html("input", {
    id: "inlet-station",
    autocomplete: "off",
    onchange() {
      const typed = stationIn(station);
      if (!Number.isNaN(typed)) change(road.chosen, { station: typed });
    },
  });
  const name = html("select", {
    id: "inlet-name",
    onchange: () => change(road.chosen, { name: name.value || null }),
  });
  const kept = html("input", { type: "checkbox", onchange: () => keep(road.chosen, kept.checked) });
  const [newStation, newSide] = [html("input", { autocomplete: "off" }), html("select", {})];
  const unit = html("span", {});
  const fields = {
    name: labelled("From the catalogue", name),
    side: labelled("Side", newSide),
    kept: html("label", { class: "check" }, kept, "Keep it here in the cheapest layout"),
  };
  const own = html(
    "div",
    { class: "row" },
    labelled("Inlet", which),
    labelled(unit, station),
    fields.name,
    button("Remove", () => remove(road.chosen)),
    fields.kept,
  );
  const adding = html(
    "form",
    {
      class: "row",
      novalidate: true,
      onsubmit(event) {
        event.preventDefault();
        const typed = stationIn(newStation);
        if (Number.isNaN(typed)) return;
        newStation.value = "";
        add({ station: typed, side: newSide.value || null });
      },
    },
    labelled("A new inlet at", newStation),
    fields.side,
    html("button", {}, "Add an inlet"),
  );

  function draw(next) {
    const typing = document.activeElement === station && next.chosen === road.chosen;
    road = { ...next };
    const inlet = road.inlets.find(({ id }) => id === road.chosen);
    const side = road.sides.find((each) => each === newSide.value) ?? road.sides[0] ?? "";
    offer(newSide, asOptions(road.sides), side);
    adding.hidden = !road.gutters.length;
    fields.side.hidden = !road.sides.length;
    own.hidden = !inlet;
    if (!inlet) return;
    offer(which, asOptions(road.inlets.map(({ id }) => id)), inlet.id);
    offer(name, asOptions(road.names.length ? road.names : [""]), inlet.name ?? "");
    fields.name.hidden = !road.names.length && !inlet.name;
    fields.kept.hidden = !road.isByHand;
    kept.checked = road.kept.has(inlet.id);
    fill(unit, road.station.heading(road.units));
    if (typing) return;
    station.value = textOf(road.station, inlet.station);
    station.ariaInvalid = null;
  }

  return { element: html("div", { class: "inlet-form row" }, own, adding), draw };
}
