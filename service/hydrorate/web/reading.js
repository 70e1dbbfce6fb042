// How a table is read: the ways on from a refusal, those that were taken, and the service's account.

import { button, html } from "./dom.js";
import { optionsInWords } from "./wording.js";

const spelt = (way) =>
  Object.entries(way)
    .map(([name, value]) => `${name}=${value}`)
    .join(", ");

export const wayButtons = (calculation, waysOn, take) =>
  waysOn.map((way) =>
    button(optionsInWords(calculation, way, waysOn), () => take(way), { title: spelt(way) }),
  );

/** A button for each `[name, value]` that goes with the request, which takes it back. */
export const removeButtons = (calculation, pairs, take) =>
  pairs.map(([name, value]) =>
    button(`${optionsInWords(calculation, { [name]: value })} ×`, () => take({ [name]: null }), {
      class: "taken",
      title: `Remove ${name}=${value}`,
    }),
  );

/** Which of the table's columns were not read, and which inputs took a default. */
export function accountOf({ headers }, { quantities }) {
  const listed = (title, header, inWords) => {
    const names = headers.get(`X-Hydrorate-${header}`)?.split(",").filter(Boolean) ?? [];
    return names.length && html("p", {}, `${title}: ${names.map(inWords).join(", ")}.`);
  };
  // Unlike decodeURIComponent, this bears a long name that was cut within a character.
  const decoded = (name) => new URLSearchParams(`name=${name}`).get("name");
  return html(
    "div",
    { class: "account" },
    listed("Columns not read", "Unread", decoded),
    listed("Left at their defaults", "Defaults", (name) => quantities[name]?.term ?? name),
  );
}
