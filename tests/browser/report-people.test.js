// The class report's people and numbers, its filters and its printing.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Course } from "./course.js";
import { PHONE, printed, reportUrl, scenariosOn, sees } from "./driver.js";

/** @import { Page } from "playwright-core" */

const LONG_NAME = "Maria de los Angeles Wolfeschlegelsteinhausenbergerdorff y Fernandez";
const PROBLEMS = ["p1", "p2", "p3"];

/** @type {(id: string, expression: string) => string[][]} */
const work = (id, expression) =>
  PROBLEMS.map((problem) => [`class/${id}/${problem}.py`, `a, b = map(int, input().split())\nprint(${expression})\n`]);

const original = Course.graded({
  "grader.toml": PROBLEMS.map((id) => `[problems.${id}]\nmain = "${id}"\nsuite = "suite"\nmarks = 10\n`).join(""),
  "suite/small.in": "1 2\n",
  "suite/small.out": "3\n",
  "suite/zero.in": "5 0\n",
  "suite/zero.out": "5\n",
  "roster.csv": `student,name,group\n101,Ann Lee,\n102,Ann Lee,\n103,${LONG_NAME},\n201,Bo Chan,red\n202,Cy Dunn,red\n203,Di Eng,red\n301,Ed O'Fay,\n`,
  ...Object.fromEntries([work("101", "a - b"), work("102", "a - b"), work("103", "b + a"), work("red", "a + b")].flat()),
});
original.run("marks", "roster", "roster.csv", "--zeros");
original.run("marks", "override", "202", "20", "--reason", "Did a third of the work");
original.run("marks", "excuse", "203", "--reason", "Ill");
const scenario = scenariosOn(original);

/** @param {Page} page */
const ids = (page) => page.locator(".grid-body .who small").allTextContents();

/** @type {(page: Page, id: string) => import("playwright-core").Locator} */
const totalOf = (page, id) => page.locator(".grid-body > *", { has: page.getByText(id, { exact: true }) }).locator(".mark").nth(1);

scenario("the grid, the counts and the charts have the people of marks.csv", async (course, page) => {
  await page.goto(reportUrl(course));
  const people = ["101", "102", "201", "202", "203", "301", "103"];
  assert.deepEqual(await ids(page), people);
  for (const id of people) {
    await sees(page, ".grid-body .who", `${course.published(id, "name")}${id}`);
    assert.equal(await totalOf(page, id).textContent(), course.published(id, "total") || "excused");
  }
  assert.match(await page.innerText(".figures"), /Students\s+7 · 4 submissions.*Mean on tests\s+25 /s);
  assert.match(course.run("report"), /7 students, 4 submissions: mean 25,/);

  const totals = page.locator("#marks .card", { hasText: "Total" });
  assert.deepEqual(await totals.locator("b").allTextContents(), ["1", "2", "1", "2"]);
  await totals.locator(".band").first().click();
  assert.deepEqual(await ids(page), ["301"]);
  await totals.getByText("1 excused").click();
  assert.deepEqual(await ids(page), ["203"]);
  assert.match(await page.innerText("#tests"), /together counts once.*small\s+2 \/ 4/s);
});

scenario("a Total cell explains itself, and leads to that person's own feedback", async (course, page) => {
  course.run("marks", "comment", "red", "No README", "--deduct", "1");
  await page.goto(reportUrl(course));
  assert.match((await totalOf(page, "202").getAttribute("title")) ?? "", /total: 20 \/ 30 .*Did a third/);
  await totalOf(page, "202").click();
  const account = /p1 tests\s+10 \/ 10\s+passed 2 of 2.*-1 No README.*29 \/ 30.*total\s+20 \/ 30.*Did a third of the work/s;
  assert.match(await page.innerText("#detail"), account);
  await page.click("#detail a");
  await sees(page, "body", "Cy Dunn");

  await page.goto(reportUrl(course));
  await totalOf(page, "301").click();
  assert.match(await page.innerText("#detail"), /total\s+0 \/ 30\s+handed in nothing/);
  await page.click("#detail a");
  await sees(page, "body", "Ed O'Fay");
});

scenario("lists give namesakes their ids", async (course, page) => {
  await page.goto(reportUrl(course));
  for (const section of ["#groups", "#identical"]) assert.match(await page.innerText(section), /Ann Lee \(101\), Ann Lee \(102\)/);
});

scenario("a long name leaves the id in view, and nothing is wider than a phone", async (course, page) => {
  await page.goto(reportUrl(course));
  for (const size of [page.viewportSize() ?? PHONE, PHONE]) {
    await page.setViewportSize(size);
    const cell = page.locator(".grid-body .who", { hasText: LONG_NAME });
    const [outer, id] = [await cell.boundingBox(), await cell.locator("small").boundingBox()];
    assert.ok(outer && id && id.width > 15 && id.x + id.width <= outer.x + outer.width);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
  }
});

scenario("the filters, the search and the order hold through Back and reload", async (course, page) => {
  await page.goto(reportUrl(course));
  await page.click("#identical .link");
  await page.selectOption("#problem", "1");
  await page.selectOption("#show", "failing");
  await page.fill("#search", "0");
  await page.click(".grid-head .problem");
  await page.click(".grid-head .problem");
  const view = async () => [
    await ids(page),
    await page.locator(".grid-head .problem, #chosen, #shown, [aria-sort=descending]").allTextContents(),
    await Promise.all(["#search", "#show", "#problem"].map((control) => page.inputValue(control))),
  ];
  const before = await view();
  assert.equal(await page.locator(".grid-body > *").count(), 2);

  await page.click(".grid-body .who");
  await page.click("#detail a");
  await page.waitForURL(/feedback/);
  await page.goBack();
  assert.deepEqual(await view(), before);

  // Somebody new at the head of the class moves everybody's place in it.
  course.write("roster.csv", `${course.read("roster.csv")}100,Al Bee,\n`);
  course.run("marks", "roster", "roster.csv");
  await page.reload();
  assert.deepEqual(await view(), JSON.parse(JSON.stringify(before).replace("of 7", "of 8")));
  assert.equal(await page.getAttribute(".grid-head .problem", "aria-sort"), "descending");
});

scenario("a test or a group of one problem is shown while another is chosen", async (course, page) => {
  await page.goto(reportUrl(course));
  for (const link of ["#tests [data-failing='0 0']", "#groups .link"]) {
    await page.selectOption("#problem", "1");
    await page.click(link);
    assert.deepEqual(await page.locator(".grid-head .problem").allTextContents(), ["p1"]);
    assert.deepEqual(await ids(page), ["101", "102"]);
  }
});

scenario("300 students print whole", async (course, page) => {
  /** @type {{ students: { identity: object, problems: { cases: object[] }[] }[] }} */
  const record = JSON.parse(course.read("results/run.json"));
  const { students } = record;
  record.students = Array.from({ length: 300 }, (_, index) => {
    const student = students[index % students.length];
    const problems = student.problems.map((result, problem) => {
      const cases = Array.from({ length: problem === 2 ? 40 : 12 }, (_, at) => ({ ...result.cases[at % 2], name: `t${problem}x${at + 10}` }));
      return { ...result, cases };
    });
    return { ...student, problems, identity: { ...student.identity, id: `s${1000 + index}` } };
  });
  course.write("results/run.json", JSON.stringify(record));
  course.run("marks", "roster", "--undo");
  await page.goto(reportUrl(course));
  const paper = await printed(page);
  const [before, grid, after] = paper.split(/^\s*(?:Students|Failure groups)$/m);

  // The marks with p1 and p2, then p3 in two parts.
  assert.equal(grid.match(/s1\d{3}/g)?.length, 300 * 3);
  const IN_LEGEND = 2;
  assert.equal(grid.match(/[✓✕]/g)?.length, 300 * 64 + IN_LEGEND);
  assert.equal(new Set(before.match(/t\dx\d\d/g)).size, 64);
  assert.equal(new Set(after.match(/s1\d{3}/g)).size, 300);

  await page.fill("#search", "s1000");
  const input = await page.pdf({ format: "A4", pageRanges: "1" });
  const picture = execFileSync("pdftoppm", ["-r", "30", "-"], { input });
  const barColour = Buffer.from([0x29, 0x52, 0xcc]);
  assert.ok(picture.includes(Buffer.concat(Array(10).fill(barColour))), "no bar is printed");
  assert.equal(await page.locator("#paper tr, details[open]").count(), 0);
});

scenario("words stay in their place, with few tests and on a phone", async (course, page) => {
  await page.setViewportSize(PHONE);
  await page.goto(reportUrl(course));
  /** @type {(left: import("playwright-core").Locator, right: import("playwright-core").Locator) => Promise<boolean>} */
  const areApart = async (left, right) => {
    const [one, other] = [await left.boundingBox(), await right.boundingBox()];
    return Boolean(one && other && (one.x + one.width <= other.x || one.y + one.height <= other.y));
  };
  const absentee = page.locator(".grid-body > *", { hasText: "O'Fay" });
  assert.ok(await areApart(absentee.locator(".not-run span").first(), absentee.locator(".problem").nth(1)));
  const copies = page.locator(".group", { hasText: "Identical code for" });
  assert.ok(await areApart(copies.locator(".size"), copies.getByText("Identical code for")));
});
