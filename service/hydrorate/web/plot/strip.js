// A chart as wide as its place. Its lines stretch, while its words keep their size.

import { html, svg } from "../dom.js";
import { tidy } from "../quantities.js";

const SIZE = 1000;

export const extent = (values) =>
  values.reduce(
    ([least, most], value) => [Math.min(least, value), Math.max(most, value)],
    [Infinity, -Infinity],
  );

/** At most `count` + 1 round numbers within a range, each with its text. */
export function ticksIn([least, most], count) {
  const rough = (most - least || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each >= rough);
  return multiples([least, most], step).map((tick) => [tick, String(tick)]);
}

export function multiples([least, most], step) {
  const [first, last] = [Math.ceil(tidy(least / step)), Math.floor(tidy(most / step))];
  return Array.from({ length: last - first + 1 }, (_, at) => tidy((first + at) * step));
}

const share = (value, [least, most]) => (most > least ? (value - least) / (most - least) : 0.5);

/** The page's policy bans the style attribute, but not this. */
export function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

export class Strip {
  /** Each range is the least and the most that its axis shows. */
  constructor(xRange, yRange) {
    Object.assign(this, { xRange, yRange });
  }

  line(points, kind) {
    return svg("polyline", { class: kind, points: this.#placed(points) });
  }

  area(points, kind) {
    return svg("polygon", { class: kind, points: this.#placed(points) });
  }

  /** A stretch of the x axis, at full height. */
  span([from, to], kind) {
    const corners = [from, from, to, to].map((x, at) => [x, this.yRange[at % 3 ? 1 : 0]]);
    return this.area(corners, kind);
  }

  /** Put an HTML element at `x`, and at `y` if there is one. */
  put(element, x, y) {
    return styled(element, {
      left: `${100 * share(x, this.xRange)}%`,
      bottom: y === undefined ? "" : `${100 * share(y, this.yRange)}%`,
    });
  }

  /** Names from pairs of a place and its text. Each has the room up to the next. */
  names(pairs) {
    return pairs.toSorted(([one], [other]) => one - other).map(([x, text], at, all) => {
      const room = share(all[at + 1]?.[0] ?? this.xRange[1], this.xRange) - share(x, this.xRange);
      const name = html("span", { class: "strip-name", title: text }, text);
      return this.put(styled(name, { maxWidth: `${100 * room}%` }), x);
    });
  }

  /** `marks` are lines and areas, and `over` are elements that were `put`. */
  draw(title, marks, ...over) {
    const levels = ticksIn(this.yRange, 5);
    const grid = levels.map(([y]) => this.xRange.map((x) => [x, y]));
    const label = ([y, text]) => this.put(html("span", {}, text), this.xRange[0], y);
    const frame = { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none" };
    return [
      html("p", { class: "strip-title" }, title),
      html(
        "div",
        { class: "strip" },
        svg(
          "svg",
          { ...frame, role: "img", "aria-label": title },
          grid.map((points) => this.line(points, "grid")),
          marks,
        ),
        html("div", { class: "levels", "aria-hidden": "true" }, levels.map(label)),
        over,
      ),
    ];
  }

  /** The x axis, from pairs of a place and its text. */
  axis(ticks, title) {
    const tick = ([x, text]) => this.put(html("span", {}, text), x);
    return [
      html("div", { class: "strip-axis" }, ticks.map(tick)),
      title && html("p", { class: "axis-title" }, title),
    ];
  }

  #placed(points) {
    const place = ([x, y]) =>
      [share(x, this.xRange), 1 - share(y, this.yRange)].map((each) => (SIZE * each).toFixed(2));
    return points.map(place).join(" ");
  }
}

/** Cut a list before each item for which `isBreak(item, previous)` holds. */
export function cut(items, isBreak) {
  const pieces = [];
  items.forEach((item, at) => {
    if (!at || isBreak(item, items[at - 1])) pieces.push([]);
    pieces.at(-1).push(item);
  });
  return pieces;
}
