// The class report's window that shows one result, or one student's mark.

import { byId, element, fill } from "./dom.js";
import { accountOf, data, fragment, isFailure, nameAndId, workOf } from "./results.js";

/** @import { AccountLine, Student } from "./results.js" */

/**
 * @param {Student} student
 * @param {string} subject
 * @param {import("./dom.js").Child[]} content
 */
function openDetail(student, subject, ...content) {
  const feedback = student.stem && element("a", { href: `feedback/${encodeURIComponent(student.stem)}.html` }, "Open this student's feedback");
  const who = nameAndId(student) + (student.group ? `, in ${student.group}` : "");
  fill(byId("detail-title", HTMLElement), element("span", { class: "eyebrow" }, who), subject);
  fill(byId("detail-body", HTMLElement), element("p", {}, feedback), ...content);
  const dialog = byId("detail", HTMLDialogElement);
  dialog.showModal();
  dialog.querySelector("button")?.focus();
}

/** @param {AccountLine} line */
export const outOf = ([, marks, maximum]) => `${marks ?? "–"}${maximum === null ? "" : ` / ${maximum}`}`;

/** @param {AccountLine} line */
function accountRow(line) {
  const [label, , , ...words] = line;
  const reasons = words.map((text) => element("p", {}, text));
  return element("tr", {}, element("th", {}, label), element("td", { class: "number" }, outOf(line)), element("td", {}, ...reasons));
}

/** @param {Student} student */
export function openStudent(student) {
  const account = element("table", { class: "account" }, ...accountOf(student).map(accountRow));
  const problems = workOf(student).results.flatMap(({ words, summary, status }, problem) => {
    const more = fragment(summary);
    // The account already has a graded problem's first line, the number of tests passed.
    const addsAnything = more && more.childElementCount > Number(status === "graded");
    return addsAnything ? [element("h3", {}, `${data.problems[problem].id}: ${words}`), more] : [];
  });
  openDetail(student, "How the mark is made up", account, ...problems);
}

/**
 * Opens one test's result or, where that test did not run, the reason.
 * @param {Student} student
 * @param {number} problem
 * @param {number} column
 */
export function openResult(student, problem, column) {
  const result = workOf(student).results[problem];
  const { id, tests } = data.problems[problem];
  const words = data.signs[result.signs[column]]?.[1];
  if (!words) {
    const note = result.set && element("p", { class: "hint" }, `An override gives it ${result.marks}.`);
    openDetail(student, `${id}: ${result.words}`, note, fragment(result.summary));
    return;
  }
  const { name, hidden, input } = tests[column];
  const note = hidden && element("p", { class: "soft" }, "A hidden test: students see its verdict and nothing else.");
  openDetail(student, `${id} · ${name}: ${words}`, note, fragment(result.details[column]), fragment(result.inputs[column] ?? input));
}

/**
 * Opens a submission's first failure.
 * @param {number} submission
 * @param {number} problem
 */
export function openExample(submission, problem) {
  const { id, results } = data.submissions[submission];
  // Somebody who is part of two submissions is listed with only one.
  const student = data.students.find((it) => it.submission === submission) ?? { id, name: id, submission, total: null };
  openResult(student, problem, [...results[problem].signs].findIndex(isFailure));
}
