// Why a file has no answer, in terms of the mapping table wherever that is the way on.

import { inLabels } from "../wording.js";
import { needOf } from "./input-row.js";

/** Null unless the mapping table is the way on. */
export function whyUnmapped(source, preview, { code, field, message, waysOn = [] }) {
  const { table, mapping, isMapped = true, isMain } = source;
  const quantity = table.inputs.find(({ name }) => name === field);
  const canMap = quantity && waysOn.some(({ columns }) => columns);
  const choose = "Choose its column above";
  if (canMap && code === "overlooked_column" && quantity.kind === "list")
    return "unused columns look like further gates. Choose them above, or set them aside.";
  if (canMap && code === "overlooked_column")
    return `an unused column looks like ${quantity.term}. ${choose}, or “No column”.`;
  if (canMap && code === "ambiguous_column")
    return `it is not clear which column gives ${quantity.term}. ${choose}, or “No column”.`;
  if (quantity && code === "missing_column" && !isMapped)
    return isMain && table.inFields.includes(field) ? null : `each row needs its ${quantity.term}.`;
  // An empty header may have its name in the row above, which only the service's message explains.
  const allHeaded = quantity && preview?.columns.every(({ header }) => header.trim());
  if ((canMap || allHeaded) && code === "missing_column") {
    const chosen = mapping.sources.get(field)?.header;
    const need = needOf(table, field);
    const value = table.hasConstants ? ", or one value for all rows" : ", or type it in its field";
    const or = table.hasConstants || table.inFields.includes(field) ? value : "";
    if (table.declared.inputs.some(({ numbered }) => numbered === field) && !chosen)
      return `nothing gives the ${quantity.term}. Choose each gate's column above, or one for all gates alike.`;
    const lack = chosen ? `there is no column “${chosen}” for` : "nothing gives";
    return `${lack} ${quantity.term}${need && ` (${need})`}. ${choose}${quantity.kind === "text" ? "" : or}.`;
  }
  if (quantity && code === "unclear_units") return `${inLabels(table, message)}. Or choose its unit above.`;
  if (field === "units" && code) return `${inLabels(table, message)}. The file's units are chosen above.`;
  if (field === "sheet" && preview?.sheets.length && !mapping.sheet) return "choose its sheet above.";
  return null;
}
