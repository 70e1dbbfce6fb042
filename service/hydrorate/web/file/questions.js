// What the user can tell the service about a file that it refused.

import { button, html } from "../dom.js";
import { parseNumber } from "../quantities.js";

/** Controls that settle a refusal, or nothing if only a different file can. */
export function questionFor({ table, units }, { field, message }, answer) {
  if (field === "units") {
    const choice = (each) =>
      button(`They are in ${each.toUpperCase()} units`, () => answer.units(each));
    return html("div", { class: "question" }, choice("si"), choice("us"));
  }
  if (field === "sheet")
    return html("div", { class: "question" }, namePrompt("Sheet to read", message, answer.sheet));
  const quantity = table.inputs[field];
  if (!quantity) return null;
  return html(
    "div",
    { class: "question" },
    namePrompt(`Column for ${field}`, message, (column) => answer.column(field, column)),
    table.numbers.includes(field) &&
      prompt(
        `Or for all rows: ${quantity.heading(units)}`,
        { inputmode: "decimal" },
        (text, input) => {
          if (!Number.isNaN(parseNumber(text))) return answer.constant(field, { text, units });
          input.setCustomValidity("Enter a number, with a point for decimals.");
          return input.reportValidity();
        },
      ),
    new RegExp(`columns=${field}:$`).test(message) &&
      button("Leave that column out", () => answer.column(field, "")),
  );
}

/** Suggests the names that the message quotes. It lists only so many, so any other may be typed. */
function namePrompt(caption, message, submit) {
  const quoted = [...message.matchAll(/(?<!\w)(['"])((?:\\.|(?!\1).)*)\1/g)];
  const options = quoted.map(([, , name]) =>
    html("option", { value: name.replace(/\\(['"\\])/g, "$1") }),
  );
  return [
    prompt(caption, { list: "file-names", placeholder: "Pick or type its name" }, submit),
    html("datalist", { id: "file-names" }, options),
  ];
}

function prompt(caption, attributes, submit) {
  const input = html("input", {
    required: true,
    autocomplete: "off",
    oninput: () => input.setCustomValidity(""),
    ...attributes,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(input.value, input);
  };
  return html("form", { onsubmit }, html("label", {}, caption, input), html("button", {}, "Use"));
}
