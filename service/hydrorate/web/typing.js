// Numbers as people type them: with a point or a comma, and perhaps with a unit of their own.

import { HOW_DRAWN, drawnLength, hasFeetThenInches, seemsDrawn } from "./drawn-lengths.js";

const DECIMAL = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
// "1,250" is 1.25 to some people and 1250 to others.
const AMBIGUOUS = /^[-+]?[1-9]\d{0,2},\d{3}$/;
const NUMBER_AND_UNIT = /^([-+\d.,]+(?:e[-+]?\d+)?)\s*(.*)$/i;
const STATION = /^K?(-?\d+)\+(?=\d{2,3}(\.|$))/i;

const SPELLINGS = { in: ['"', "″", "”", "inch", "inches"], ft: ["'", "′", "’", "foot", "feet"] };

/** NaN for anything but a plain decimal. */
export function parseNumber(text) {
  const bare = text.trim();
  const value = DECIMAL.test(bare) && !AMBIGUOUS.test(bare) ? Number(bare.replace(",", ".")) : NaN;
  return Number.isFinite(value) ? value : NaN;
}

/** A number, or a station such as 19+50. */
export const parsePlace = (text) => parseNumber(text.trim().replace(STATION, "$1"));

/** The units that a quantity may be typed in, as a map of their sizes. */
export function unitsOf({ si, us, si_per_us: usSize }, accepted) {
  const sizes = { [si]: 1, [us]: usSize, ...accepted };
  return new Map(Object.entries(sizes).filter(([symbol]) => symbol));
}

/** The `number` in a text, or NaN, and its `unit` and that unit's `size` if it has one. */
export function parseMeasure(text, sizes) {
  const drawn = isLength(sizes) && drawnLength(text);
  if (drawn) return { ...drawn, size: sizes.get(drawn.unit) };
  const [, digits = "", written = ""] = NUMBER_AND_UNIT.exec(text.trim()) ?? [];
  const wanted = written.toLowerCase().replace("²", "2").replace("³", "3");
  const isWanted = ([unit]) => unit.toLowerCase() === wanted || SPELLINGS[unit]?.includes(wanted);
  const [unit, size] = [...sizes].find(isWanted) ?? [];
  return { number: written && !size ? NaN : parseNumber(digits), unit, size };
}

const isLength = (sizes) => sizes.has("in");

export function whyUnread(text, sizes) {
  const digits = NUMBER_AND_UNIT.exec(text.trim())?.[1] ?? "";
  if (AMBIGUOUS.test(digits))
    return `could be ${digits.replace(",", ".")} or ${digits.replace(",", "")}: type one of those`;
  if (isLength(sizes) && seemsDrawn(text)) return `is unclear: ${HOW_DRAWN}`;
  return `must be a number${sizes.size ? `, alone or with ${[...sizes.keys()].join(", ")}` : ""}`;
}

/** The items of a list, or none if it could be read two ways, as 1,2 and 2' 6" could. */
export function itemsOf(text) {
  const commasSeparate = /\.|,\s/.test(text) && !text.includes(";");
  const parts = text.trim().split(commasSeparate ? /\s*,\s*/ : /\s*;\s*/);
  const isOneLength = (part) => parts.length > 1 && drawnLength(part);
  if (parts.some((part) => !isOneLength(part) && hasFeetThenInches(part))) return [];
  const items = parts
    .flatMap((part) => (isOneLength(part) ? part : part.split(/\s+(?=[-+\d.])/)))
    .filter(Boolean);
  const isMixed = commasSeparate && !text.includes(".") && /,\d/.test(text);
  return isMixed || (items.length === 1 && /,\d/.test(text) && !text.includes(";")) ? [] : items;
}
