// The columns of the class report's grid.

import { openResult, openStudent, outOf } from "./detail.js";
import { element } from "./dom.js";
import { accountOf, data, isDecided, isFailure, nameAndId, workOf } from "./results.js";

/** @import { Student } from "./results.js" */
/** @typedef {import("./grid.js").Column<Student>} StudentColumn */

/**
 * @param {string} key
 * @param {string} heading
 * @param {(student: Student) => number | null} mark
 * @returns {StudentColumn}
 */
function markColumn(key, heading, mark) {
  return {
    key,
    heading,
    kind: "mark",
    order: (student) => mark(student) ?? -1,
    cell: (student) => element("div", { title: mark(student) === null && "No mark" }, mark(student) ?? "–"),
    open: openStudent,
  };
}

/** @param {Student} student */
function totalCell(student) {
  const lines = accountOf(student).map((line) => `${line[0]}: ${outOf(line)}${line[3] && ` (${line[3]})`}`);
  const isSet = student.total !== null && isDecided(student);
  return element("div", { class: isSet && "adjusted", title: lines.join("\n") }, student.excused ? "excused" : (student.total ?? "–"));
}

/** @type {StudentColumn[]} */
export const studentColumns = [
  {
    key: "student",
    heading: "Student",
    kind: "who",
    order: (student) => student.name,
    cell(student) {
      const { name, id, group } = student;
      const title = nameAndId(student) + (group ? `, in ${group}` : "");
      return element("div", { title }, element("span", {}, name), name !== id && element("small", {}, id));
    },
    open: openStudent,
  },
  markColumn("tests", "Tests", (student) => workOf(student).automatic),
  { ...markColumn("total", "Total", (student) => student.total), cell: totalCell },
];

/**
 * @param {number} problem
 * @returns {StudentColumn}
 */
function problemColumn(problem) {
  const { id } = data.problems[problem];
  const plain = markColumn(`${id}/`, id, (student) => workOf(student).results[problem].marks);
  return {
    ...plain,
    kind: "problem",
    cell(student) {
      const { set, marks } = workOf(student).results[problem];
      return set ? element("div", { class: "adjusted", title: "Overridden" }, marks) : plain.cell(student);
    },
    open: (student) => openResult(student, problem, -1),
  };
}

/**
 * @param {number} problem
 * @param {number} column
 * @returns {StudentColumn}
 */
function testColumn(problem, column) {
  const { id, tests } = data.problems[problem];
  const { name, heading } = tests[column];
  return {
    key: `${id}/${name}`,
    heading,
    name,
    kind: "test",
    // Together they must hold words such as "handed in nothing".
    minWidth: `${7.5 / tests.length}rem`,
    // Failures first, then passes, then those that did not run.
    order(student) {
      const sign = workOf(student).results[problem].signs[column];
      return data.signs[sign] ? Number(!isFailure(sign)) : 2;
    },
    cell(student) {
      const { signs, words, status, set, marks } = workOf(student).results[problem];
      const [kind, verdict] = data.signs[signs[column]] ?? [];
      if (kind) return element("div", { class: kind, title: `${name}: ${verdict}`, "aria-label": verdict }, signs[column]);
      const isSettled = set || (marks === null && status !== "absent" && isDecided(student));
      const reason = column === 0 && status !== "graded" && element("span", {}, isSettled ? "not run" : words);
      return element("div", { class: isSettled ? "not-run" : `not-run ${status}`, title: `${name}: not run` }, reason);
    },
    open: (student) => openResult(student, problem, column),
  };
}

/** For each problem: its mark, then its tests. */
export const problemColumns = data.problems.map(({ tests }, problem) => [
  problemColumn(problem),
  ...tests.map((_, column) => testColumn(problem, column)),
]);
