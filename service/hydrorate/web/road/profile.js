// The road along its stations: each gutter's level and water, the zones, and inlets that move.

import { button, fill, html } from "../dom.js";
import { captionOf } from "../plot/layers.js";
import { cut, extent, Strip, styled, ticksIn } from "../plot/strip.js";
import { capitalised, tidy } from "../quantities.js";

const [MOST_ZOOM, TICK_PIXELS, LEAST_DRAG_PIXELS] = [64, 80, 4];
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1 };
const NOTE =
  "Drag an inlet, or move it with the arrow keys: ten steps at a time with Shift. " +
  "Delete removes it. The spread is the design storm's, without the ponds.";

/** Calls `choose(id)`, `move(id, station)` and `remove(id)`. */
export function profile({ choose, move, remove }) {
  const [canvas, caption] = [html("div", { class: "strips" }), html("div", {})];
  const scroller = html("div", { class: "scroller" }, canvas);
  const zoomBy = (factor) => () => {
    zoom = within(zoom * factor, [1, MOST_ZOOM]);
    const middle = (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth;
    draw(road);
    scroller.scrollLeft = middle * scroller.scrollWidth - scroller.clientWidth / 2;
    reveal();
  };
  const zooms = [button("Zoom in", zoomBy(2)), button("Zoom out", zoomBy(0.5))];
  const element = html("figure", {}, html("div", { class: "row" }, zooms), scroller, caption);
  const markers = () => [...canvas.querySelectorAll(".inlet")];
  const chosenMarker = () => markers().find(({ dataset }) => dataset.id === road.chosen);
  const reveal = () => chosenMarker()?.scrollIntoView({ block: "nearest", inline: "center" });
  let road;
  let zoom = 1;
  let drag = null;
  addEventListener("resize", () => road && draw(road));

  function marker(strip, { id, station, state, role }) {
    const [start, end] = strip.xRange;
    const snapped = (to) => within(tidy(Math.round(to / road.step) * road.step), strip.xRange);
    const label = html("span", {}, id);
    const finish = (to) => {
      drag = null;
      if (to === undefined || to === station) draw(road);
      else move(id, to);
    };
    const mark = html(
      "div",
      {
        class: `inlet ${state} ${role ?? ""}`,
        role: "slider",
        tabindex: 0,
        "data-id": id,
        "aria-label": `Inlet ${id}`,
        "aria-valuemin": start,
        "aria-valuemax": end,
        "aria-valuenow": station,
        "aria-invalid": state === "error" && "true",
        onfocus: () => id !== road.chosen && choose(id),
        onkeydown(event) {
          const steps = KEY_STEPS[event.key] * (event.shiftKey ? 10 : 1);
          if (drag) finish();
          else if (steps) move(id, snapped(station + steps * road.step));
          else if (event.key === "Delete") remove(id);
          else return;
          event.preventDefault();
        },
        onpointerdown({ button: pressed, clientX, pointerId }) {
          if (pressed) return;
          drag = { from: clientX };
          mark.setPointerCapture(pointerId);
          mark.focus({ preventScroll: true });
        },
        onpointermove({ clientX }) {
          if (!drag) return;
          const pixels = clientX - drag.from;
          if (drag.to === undefined && Math.abs(pixels) < LEAST_DRAG_PIXELS) return;
          drag.to = snapped(station + (pixels * (end - start)) / mark.parentNode.clientWidth);
          fill(label, `${id} at ${drag.to}`);
          strip.put(mark, drag.to);
        },
        onpointerup: () => drag && finish(drag.to),
        onlostpointercapture: () => drag && finish(),
      },
      label,
    );
    return strip.put(mark, within(station, strip.xRange));
  }

  function levels(stations, sides) {
    const [low, high] = extent(road.gutters.map(({ elevation }) => elevation));
    const strip = new Strip(stations, [low - (high - low) / 10, high + (high - low) / 10]);
    const placed = road.inlets.filter(({ elevation }) => elevation !== undefined);
    const dot = ({ state, station, elevation }) =>
      strip.put(html("i", { class: `dot ${state}` }), station, elevation);
    const lines = [...sides].map(([side, rows]) =>
      stretches(rows).map((some) => strip.line(pointsOf(some, "elevation"), `gutter ${side}`)),
    );
    const title = `Gutter's elevation (${road.unit})`;
    return strip.draw(title, [zonesOf(road.zones, strip), lines], placed.map(dot));
  }

  function water(stations, side, rows) {
    const [, widest] = extent(road.gutters.flatMap((row) => [row.spread ?? 0, row.max_spread]));
    const strip = new Strip(stations, [0, 1.25 * widest]);
    const isHere = (each) => !side || ["both", side].includes(each.side?.toLowerCase() || "both");
    const zones = road.zones.filter(isHere);
    const wet = cut(rows, (row, before) => row.spread === null || before.spread === null).filter(
      ([{ spread }]) => spread !== null,
    );
    const pool = (some) => [
      [some[0].station, 0],
      ...pointsOf(some, "spread"),
      [some.at(-1).station, 0],
    ];
    return strip.draw(
      `${side ? `${capitalised(side)} gutter's spread` : "Spread"} (${road.unit})`,
      [
        zonesOf(zones, strip),
        wet.map((some) => strip.area(pool(some), "spread")),
        stretches(rows).map((some) => strip.line(pointsOf(some, "max_spread"), "allowed")),
      ],
      strip.names(zones.map(({ name, start }) => [within(start, stations), String(name ?? "")])),
      road.inlets.filter(isHere).map((inlet) => marker(strip, inlet)),
    );
  }

  /** `next` has the `gutters`, `zones` and `inlets`, who is `chosen`, the `step` and the `unit`. */
  function draw(next) {
    road = next;
    element.hidden = !road.gutters.length;
    if (drag || element.hidden) return;
    const hadFocus = canvas.contains(document.activeElement);
    const stations = extent(road.gutters.map(({ station }) => station));
    const sides = Map.groupBy(road.gutters, ({ side }) => side);
    const count = Math.max((zoom * scroller.clientWidth) / TICK_PIXELS, 4);
    fill(
      styled(canvas, { width: `${100 * zoom}%` }),
      levels(stations, sides),
      [...sides].map(([side, rows]) => water(stations, side, rows)),
      new Strip(stations).axis(ticksIn(stations, count), `Station (${road.unit})`),
    );
    const legend = [
      ...[...sides.keys()].map((side) => [`gutter ${side}`, capitalised(side ?? "gutter")]),
      ["band", "Spread"],
      ["allowed", "Allowed"],
      ["zone", "Zone", road.zones],
    ];
    fill(caption, captionOf(legend, NOTE));
    select(road.chosen);
    if (hadFocus) chosenMarker()?.focus({ preventScroll: true });
  }

  function select(id) {
    road.chosen = id;
    for (const each of markers()) each.classList.toggle("chosen", each.dataset.id === id);
  }

  return { element, draw, select, reveal };
}

/** No line joins two places that are too level across to have a gutter's spread. */
const isApart = (row, before) => row.spread === null && before.spread === null;

const stretches = (rows) => cut(rows, isApart).filter((some) => some.length > 1);

const pointsOf = (rows, name) => rows.map((row) => [row.station, row[name]]);

const within = (value, [least, most]) => Math.min(Math.max(value, least), most);

const zonesOf = (zones, strip) =>
  zones.map(({ start, end }) =>
    strip.span([within(start, strip.xRange), within(end, strip.xRange)], "zone"),
  );
