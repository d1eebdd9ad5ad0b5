// The class report's grid: its columns, its filters and the window that shows one result.

import { byId, count, element, fill, folded, isShortcut, rendered } from "./dom.js";
import { Grid } from "./grid.js";

/**
 * These mirror `overview/grid.rs`.
 * @typedef {{ name: string, heading: string, hidden: boolean, input: number }} Test
 * @typedef {{ id: string, tests: Test[] }} Problem
 * @typedef {{ status: string, words: string, marks: number | null, signs: string,
 *   details: Record<number, number | undefined>, inputs: Record<number, number | undefined>, summary: number }} Outcome
 * @typedef {{ id: string, name: string, stem: string, automatic: number | null,
 *   total: number | null, results: Outcome[] }} Student
 * @typedef {import("./grid.js").Column<Student>} StudentColumn
 */

/** @type {{ signs: Record<string, [string, string] | undefined>, problems: Problem[], students: Student[] }} */
const data = JSON.parse(byId("data", HTMLScriptElement).text);
const search = byId("search", HTMLInputElement);
const show = byId("show", HTMLSelectElement);
const problemChoice = byId("problem", HTMLSelectElement);
const chosenChip = byId("chosen", HTMLButtonElement);
/** @type {Grid<Student>} */
const grid = new Grid(byId("grid", HTMLElement));

/** @type {Student[]} Those picked from elsewhere on the page, such as a failure group. */
let chosen = data.students;
/** @type {string[] | undefined} Megabytes in a large class, so parsed only when first needed. */
let fragments;

/** @param {number | undefined} position */
function fragment(position) {
  fragments ??= /** @type {string[]} */ (JSON.parse(byId("fragments", HTMLScriptElement).text));
  return position !== undefined && rendered(fragments[position]);
}

/** @param {string} sign */
const isFailure = (sign) => !["passed", "near-limit", undefined].includes(data.signs[sign]?.[0]);

/**
 * @param {Student} student
 * @param {string} subject
 * @param {import("./dom.js").Child[]} content
 */
function openDetail(student, subject, ...content) {
  const feedback = element("a", { href: `feedback/${encodeURIComponent(student.stem)}.html` }, "Open this student's feedback");
  fill(byId("detail-title", HTMLElement), element("span", { class: "eyebrow" }, student.name), subject);
  fill(byId("detail-body", HTMLElement), ...content, element("p", {}, feedback));
  const dialog = byId("detail", HTMLDialogElement);
  dialog.showModal();
  dialog.querySelector("button")?.focus();
}

/**
 * @param {Student} student
 * @param {number} problem
 */
function problemSummary(student, problem) {
  const result = student.results[problem];
  const heading = element("h3", {}, `${data.problems[problem].id}: ${result.words}`);
  return [heading, fragment(result.summary)];
}

/** @param {Student} student */
function openStudent(student) {
  openDetail(student, `Results of ${student.id}`, ...data.problems.flatMap((_, problem) => problemSummary(student, problem)));
}

/**
 * Opens one test's result or, where that test did not run, the reason.
 * @param {Student} student
 * @param {number} problem
 * @param {number} column
 */
function openResult(student, problem, column) {
  const result = student.results[problem];
  const { id, tests } = data.problems[problem];
  const words = data.signs[result.signs[column]]?.[1];
  if (!words) {
    openDetail(student, `${id}: ${result.words}`, fragment(result.summary));
    return;
  }
  const { name, hidden, input } = tests[column];
  const note = hidden && element("p", { class: "soft" }, "A hidden test: students see its verdict and nothing else.");
  openDetail(student, `${id} · ${name}: ${words}`, note, fragment(result.details[column]), fragment(result.inputs[column] ?? input));
}

/**
 * @param {string} heading
 * @param {(student: Student) => number | null} mark
 * @returns {StudentColumn}
 */
function markColumn(heading, mark) {
  return {
    heading,
    kind: "mark",
    order: (student) => mark(student) ?? -1,
    cell: (student) => element("div", { title: mark(student) === null && "No mark yet" }, mark(student) ?? "–"),
    open: openStudent,
  };
}

/** @type {StudentColumn[]} */
const studentColumns = [
  {
    heading: "Student",
    kind: "who",
    order: (student) => student.name,
    cell: ({ name, id }) => element("div", { title: name }, name, name !== id && element("small", {}, id)),
    open: openStudent,
  },
  markColumn("Tests", (student) => student.automatic),
  markColumn("Total", (student) => student.total),
];

/** @type {StudentColumn[][]} */
const problemColumns = data.problems.map(({ id, tests }, problem) => [
  {
    ...markColumn(id, (student) => student.results[problem].marks),
    kind: "problem",
    open: (student) => openResult(student, problem, -1),
  },
  ...tests.map(({ name, heading }, column) => ({
    heading,
    name,
    kind: "test",
    /** @param {Student} student Failures first, then passes, then those that did not run. */
    order(student) {
      const sign = student.results[problem].signs[column];
      return data.signs[sign] ? Number(!isFailure(sign)) : 2;
    },
    /** @param {Student} student */
    cell(student) {
      const { signs, words, status } = student.results[problem];
      const [kind, verdict] = data.signs[signs[column]] ?? [];
      if (kind) return element("div", { class: kind, title: `${name}: ${verdict}`, "aria-label": verdict }, signs[column]);
      const reason = column === 0 && status !== "graded" && element("span", {}, words);
      return element("div", { class: `not-run ${status}`, title: `${name}: not run` }, reason);
    },
    /** @param {Student} student */
    open: (student) => openResult(student, problem, column),
  })),
]);

/** @type {Record<string, (results: Outcome[]) => boolean>} */
const filters = {
  all: () => true,
  failing: (results) => results.some(({ signs }) => [...signs].some(isFailure)),
  solved: (results) => results.every(({ status }) => status === "graded") && !filters.failing(results),
  "compile-error": (results) => results.some(({ status }) => status === "compile-error"),
  missing: (results) => results.some(({ status }) => status === "missing"),
  withheld: (results) => results.some(({ status }) => status === "needs-attention" || status === "grader-fault"),
};

function refresh() {
  /** @type {(_: unknown, problem: number) => boolean} */
  const isShown = (_, problem) => problemChoice.value === "" || Number(problemChoice.value) === problem;
  const wanted = folded(search.value.trim());
  const rows = chosen.filter(
    ({ name, id, results }) => folded(`${name} ${id}`).includes(wanted) && filters[show.value](results.filter(isShown)),
  );
  grid.show(rows, [...studentColumns, ...problemColumns.filter(isShown).flat()]);
  const all = count(data.students.length, "student");
  fill(byId("shown", HTMLElement), rows.length === data.students.length ? all : `${rows.length} of ${all}`);
}

/**
 * @param {Student[]} students
 * @param {string} label Empty for everybody.
 */
function choose(students, label) {
  [chosen, search.value, show.value] = [students, "", "all"];
  fill(chosenChip, `${label} ✕`);
  chosenChip.hidden = !label;
  refresh();
  focusGrid();
}

function focusGrid() {
  byId("students", HTMLElement).scrollIntoView();
  grid.box.focus({ preventScroll: true });
}

/** @param {string} list */
const numbers = (list) => list.split(" ").filter(Boolean).map(Number);

document.addEventListener("click", ({ target }) => {
  const { students, label, failing, example } = (target instanceof Element && target.closest("button")?.dataset) || {};
  if (students !== undefined) {
    choose(numbers(students).map((index) => data.students[index]), label ?? "");
  } else if (failing) {
    const [problem, column] = numbers(failing);
    const failers = data.students.filter(({ results }) => isFailure(results[problem].signs[column]));
    choose(failers, `Failing ${data.problems[problem].tests[column].name}`);
  } else if (example) {
    const [index, problem] = numbers(example);
    const student = data.students[index];
    openResult(student, problem, [...student.results[problem].signs].findIndex(isFailure));
  }
});

const showHelp = () => byId("help", HTMLDialogElement).showModal();

document.addEventListener("keydown", (event) => {
  const action = { "/": () => search.focus(), g: focusGrid, "?": showHelp }[event.key];
  if (action && isShortcut(event)) {
    event.preventDefault();
    action();
  }
});

search.addEventListener("keydown", ({ key }) => key === "Enter" && focusGrid());
chosenChip.addEventListener("click", () => choose(data.students, ""));
byId("show-help", HTMLElement).addEventListener("click", showHelp);
for (const control of [search, show, problemChoice]) control.addEventListener("input", refresh);
refresh();
