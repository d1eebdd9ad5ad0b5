// Printing the class report. The grid has only the rows in view, so paper gets tables instead.

import { byId, element, fill } from "./dom.js";
import { data, nameAndId, numbers } from "./results.js";

/** @import { StudentColumn } from "./columns.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Student } from "./results.js" */

/** What fits beside the names on an upright page, in the width of a test's column. */
const ROOM = 36;
const MARK_WIDTH = 3;

/**
 * Shares columns out between tables. A problem is divided only if it would not fit in one.
 * @param {StudentColumn[]} columns
 */
function tablesOf(columns) {
  /** @type {(some: StudentColumn[]) => number} */
  const width = (some) => some.reduce((sum, { kind }) => sum + (kind === "test" ? 1 : MARK_WIDTH), 0);
  /** @type {StudentColumn[][]} */
  const runs = [[]];
  for (const column of columns) {
    const run = runs[runs.length - 1];
    if (column.kind === "problem") runs.push([column]);
    else if (width(run) < ROOM) run.push(column);
    else runs.push([run[0], column]);
  }
  /** @type {StudentColumn[][]} */
  const tables = [[]];
  for (const run of runs) {
    const table = tables[tables.length - 1];
    if (width(table) + width(run) <= ROOM) table.push(...run);
    else tables.push(run);
  }
  return tables;
}

/**
 * @param {Student[]} rows
 * @param {StudentColumn[]} columns
 */
function paperTable(rows, columns) {
  const headings = columns.map(({ kind, heading }) => element("th", { class: kind }, element("span", {}, heading)));
  /** @type {(student: Student) => HTMLElement} */
  const row = (student) => element("tr", {}, ...columns.map(({ kind, cell }) => element("td", { class: kind }, cell(student))));
  return element("table", {}, element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...rows.map(row)));
}

/** @param {Grid<Student>} grid What it shows is printed, in its order. */
export function printFrom(grid) {
  const paper = byId("paper", HTMLElement);
  /** @type {HTMLDetailsElement[]} */
  let unfolded = [];
  window.addEventListener("beforeprint", () => {
    const [who, ...columns] = grid.columns;
    fill(paper, ...tablesOf(columns).map((some) => paperTable(grid.rows, [who, ...some])));
    for (const others of document.querySelectorAll(".others:last-child")) {
      const students = numbers(others.getAttribute("data-people") ?? "").map((place) => data.students[place]);
      others.after(element("span", { class: "on-paper" }, students.length > 0 && `: ${students.map(nameAndId).join(", ")}`));
    }
    unfolded = [...document.querySelectorAll("details")].filter(({ open }) => !open);
    for (const details of unfolded) details.open = true;
  });
  window.addEventListener("afterprint", () => {
    fill(paper);
    for (const details of unfolded) details.open = false;
  });
}
