// One of a job's further tables, edited cell by cell under its declared columns.

import { button, dataTable, fill, hint, html, select } from "../dom.js";
import { cellOf, textOf } from "./cells.js";

const MOST_ROWS = 200;

export function smallTable(job, part, title, advice) {
  const [summary, body] = [html("summary", {}), html("div", {})];
  const element = html("details", { class: "small-table", id: `${part}-table` }, summary, body);
  const state = () => JSON.stringify([job.units, job.rows(part)]);
  let rows;
  let drawn;

  function send() {
    const filled = rows.filter((row) => Object.keys(row).length);
    // The table already shows this change, and drawing it again would take the focus.
    drawn = JSON.stringify([job.units, filled]);
    job.change({ tables: { [part]: filled } });
  }

  function cell(row, at, column) {
    const text = textOf(column, row[column.name]);
    const attributes = {
      name: column.name,
      "aria-label": `${column.label}, row ${at + 1}`,
      onchange({ target }) {
        row[column.name] = cellOf(column, target.value, job.units);
        if (row[column.name] === "") delete row[column.name];
        send();
      },
    };
    if (!column.choices)
      return html("input", { ...attributes, value: text, class: column.kind, autocomplete: "off" });
    return select(attributes, [["", ""], ...column.options], text);
  }

  function draw() {
    if (!rows || rows.length > MOST_ROWS)
      return fill(body, hint("This table is edited in its file or text."));
    const remove = (at) => () => {
      rows.splice(at, 1);
      draw();
      send();
      body.lastChild.focus();
    };
    const columns = [
      { cell: (_, at) => button("×", remove(at), { "aria-label": `Remove row ${at + 1}` }) },
      ...job.columns(part).map((column) => ({
        heading: html("span", { title: column.hint }, column.heading(job.units)),
        cell: (row, at) => cell(row, at, column),
      })),
    ];
    const add = () => {
      rows.push({});
      draw();
      body.querySelector("tbody tr:last-child :is(input, select)").focus();
    };
    fill(
      body,
      hint(advice),
      rows.length && dataTable(title, columns, rows),
      button("Add a row", add, { disabled: rows.length === MOST_ROWS }),
    );
  }

  function update() {
    const given = job.rows(part);
    fill(summary, given?.length ? `${title} (${given.length})` : title);
    if (drawn === state()) return;
    [rows, drawn] = [given, state()];
    draw();
  }

  return { element, update };
}
