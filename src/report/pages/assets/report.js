// The class report's filters. They are kept in the page's address, so they hold through Back and reload.

import { problemColumns, studentColumns } from "./columns.js";
import { offerCopies } from "./commands.js";
import { openExample } from "./detail.js";
import { byId, count, fill, finder, isShortcut } from "./dom.js";
import { Grid } from "./grid.js";
import { printFrom } from "./paper.js";
import { data, isDecided, isFailure, numbers, workOf } from "./results.js";

/** @import { Outcome, Student } from "./results.js" */

const search = byId("search", HTMLInputElement);
const show = byId("show", HTMLSelectElement);
const problemChoice = byId("problem", HTMLSelectElement);
const chosenChip = byId("chosen", HTMLButtonElement);
/** @type {Grid<Student>} */
const grid = new Grid(byId("grid", HTMLElement), remember);

/** The key of what was picked elsewhere on the page: a test's column, or a button with students. */
let among = "";

/** @type {Record<string, (results: Outcome[], student: Student) => boolean | undefined>} */
const filters = {
  all: () => true,
  failing: (results) => results.some(({ signs }) => [...signs].some(isFailure)),
  solved: (results, student) => results.every(({ status }) => status === "graded") && !filters.failing(results, student),
  "compile-error": (results) => results.some(({ status }) => status === "compile-error"),
  missing: (results) => results.some(({ status }) => status === "missing" || status === "absent"),
  withheld: (results, student) => workOf(student).withheld && !student.decided && results.some(({ marks }) => marks === null),
  absent: (_, student) => student.submission === null,
  decided: (results, student) => isDecided(student) || results.some(({ set }) => set),
};

/**
 * Those whom `among` means; everybody, if the page no longer has it.
 * @returns {{ students: Student[], label?: string, column?: import("./columns.js").StudentColumn }}
 */
function picked() {
  for (const [problem, [, ...tests]] of problemColumns.entries()) {
    const at = tests.findIndex(({ key }) => key === among);
    if (at < 0) continue;
    const students = data.students.filter((student) => isFailure(workOf(student).results[problem].signs[at]));
    return { students, label: `${data.problems[problem].id}: failing ${tests[at].name}`, column: tests[at] };
  }
  const button = document.querySelector(`button[data-key="${CSS.escape(among)}"]`);
  if (!(button instanceof HTMLElement)) return { students: data.students };
  return { students: numbers(button.dataset.students ?? "").map((place) => data.students[place]), label: button.dataset.label };
}

function redraw() {
  /** @type {(_: unknown, problem: number) => boolean} */
  const isShown = (_, problem) => problemChoice.value === "" || Number(problemChoice.value) === problem;
  const isWanted = finder(search.value);
  const { students, label, column } = picked();
  const rows = students
    .filter(({ name, id, group }) => isWanted(`${name} ${id} ${group ?? ""}`))
    .filter((student) => filters[show.value](workOf(student).results.filter(isShown), student));
  grid.picked = column;
  grid.show(rows, [...studentColumns, ...problemColumns.filter(isShown).flat()]);
  fill(chosenChip, `${label} ✕`);
  chosenChip.hidden = !label;
  const all = count(data.students.length, "student");
  fill(byId("shown", HTMLElement), rows.length === data.students.length ? all : `${rows.length} of ${all}`);
}

function remember() {
  const isUsualOrder = grid.sortedBy === studentColumns[0] && !grid.descending;
  const view = {
    find: search.value,
    show: show.value === "all" ? "" : show.value,
    problem: problemChoice.value && data.problems[Number(problemChoice.value)].id,
    among,
    [grid.descending ? "descending" : "ascending"]: isUsualOrder ? "" : (grid.sortedBy?.key ?? ""),
  };
  const address = new URL(location.href);
  address.search = `${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
  history.replaceState({ scrolled: grid.box.scrollTop }, "", address);
}

function recall() {
  const view = Object.fromEntries(new URLSearchParams(location.search));
  const problem = data.problems.findIndex(({ id }) => id === view.problem);
  search.value = view.find ?? "";
  show.value = Object.hasOwn(filters, view.show) ? view.show : "all";
  problemChoice.value = problem < 0 ? "" : `${problem}`;
  among = view.among ?? "";
  grid.sortedBy = [...studentColumns, ...problemColumns.flat()].find(({ key }) => key === (view.ascending ?? view.descending));
  grid.descending = "descending" in view;
  redraw();
  grid.box.scrollTop = history.state?.scrolled ?? 0;
}

function refresh() {
  redraw();
  remember();
}

/**
 * @param {string} key Empty for everybody.
 * @param {string} [problem] What it is about, which must then be in view.
 */
function choose(key, problem) {
  [among, search.value, show.value] = [key, "", "all"];
  if (key && problemChoice.value !== "") problemChoice.value = problem ?? "";
  refresh();
  focusGrid();
}

function focusGrid() {
  byId("students", HTMLElement).scrollIntoView();
  grid.box.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const control = event.target instanceof Element && event.target.closest("button, a");
  if (!(control instanceof HTMLElement)) return;
  const { key, problem, failing, example } = control.dataset;
  if (key) {
    choose(key, problem);
  } else if (failing) {
    event.preventDefault();
    const [problem, test] = numbers(failing);
    choose(problemColumns[problem][test + 1].key, `${problem}`);
  } else if (example) {
    const [submission, problem] = numbers(example);
    openExample(submission, problem);
  } else if (control.matches("a")) {
    remember();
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
chosenChip.addEventListener("click", () => choose(""));
byId("show-help", HTMLElement).addEventListener("click", showHelp);
for (const control of [search, show, problemChoice]) control.addEventListener("input", refresh);
// Following a link to a section also fires this, but with no state.
window.addEventListener("popstate", () => history.state && recall());
offerCopies();
printFrom(grid);
recall();
