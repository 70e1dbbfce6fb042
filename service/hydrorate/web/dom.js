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

export const pair = (term, ...detail) =>
  html("div", {}, html("dt", {}, term), html("dd", {}, detail));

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

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}
