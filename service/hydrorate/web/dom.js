// Strings become text nodes, never markup, so nothing from a file or an address can run.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's children. Lists are flattened, and false or missing ones left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const button = (text, onclick, attributes) =>
  html("button", { type: "button", onclick, ...attributes }, text);

export const hint = (...words) => html("p", { class: "hint" }, words);

export const badge = (kind, words) => html("strong", { class: `badge ${kind}` }, words);

export const state = (kind, words) => html("span", { class: `state ${kind}` }, words);

export const pair = (term, ...detail) =>
  html("div", {}, html("dt", {}, term), html("dd", {}, detail));

/**
 * Give a select its `[value, caption]` options. If they are as before, an open list stays open.
 * A chosen value that is not among them is added, so that nothing is in force unseen.
 */
export function offer(select, options, chosen) {
  const all = options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  const present = [...select.options].map(({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(present) !== JSON.stringify(all))
    fill(select, all.map(([value, caption]) => html("option", { value }, caption)));
  if (select.value !== chosen) select.value = chosen;
  return select;
}

export const select = (attributes, options, chosen) =>
  offer(html("select", attributes), options, chosen);

/** Radio buttons from an object of captions by value. */
export const radios = (name, captions, chosen, choose) =>
  Object.entries(captions).map(([value, caption]) =>
    html(
      "label",
      {},
      html("input", {
        type: "radio",
        name,
        value,
        checked: value === chosen,
        onchange: () => choose(value),
      }),
      html("span", {}, caption),
    ),
  );

/** A table that scrolls within the page, by keyboard too. */
export const scrollingTable = (name, headings, rows) =>
  html(
    "div",
    { class: "scroller", tabindex: 0, role: "region", "aria-label": name },
    html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows)),
  );

/** Each column has a `heading`, a `kind` and a row's `cell`, and perhaps `heads` the rows. */
export function dataTable(name, columns, rows, attributesOf = () => ({})) {
  const lineOf = (row, at) =>
    columns.map(({ heads, kind, cell }) =>
      html(heads ? "th" : "td", { scope: heads && "row", class: kind }, cell(row, at)),
    );
  return scrollingTable(
    name,
    columns.map(({ heading, kind }) => html("th", { scope: "col", class: kind }, heading)),
    rows.map((row, at) => html("tr", attributesOf(row), lineOf(row, at))),
  );
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}
