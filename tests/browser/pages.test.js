// The marking page and the class report in a real browser. `.ci/steps/60-pages.sh` runs these.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Course, MARKUP, eventually, launch } from "./course.js";

/** @import { Page } from "playwright-core" */

const original = Course.graded();
const browser = await launch();
after(() => Promise.all([browser.close(), original.remove()]));

/**
 * Runs `steps` on a copy of the class. Any error in a page's script fails it.
 * @param {string} name
 * @param {(course: Course, page: Page) => Promise<void>} steps
 */
function scenario(name, steps) {
  test(name, async (context) => {
    const course = original.copy();
    const tabs = await browser.newContext({ viewport: { width: 1400, height: 900 } });
    context.after(() => Promise.all([tabs.close(), course.remove()]));
    /** @type {Error[]} */
    const errors = [];
    tabs.on("weberror", (error) => errors.push(error.error()));
    await steps(course, await tabs.newPage());
    assert.deepEqual(errors, []);
  });
}

/**
 * @param {Page} page
 * @param {string} keys Separated by spaces.
 */
async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/**
 * Waits until a visible element has the text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/**
 * @param {Page} page
 * @param {string} url
 */
async function openMarking(page, url) {
  await page.goto(url);
  await page.locator("#source:focus .line").first().waitFor();
}

/**
 * Opens a form with `keys`, types into it and saves.
 * @param {Page} page
 * @param {string} keys
 * @param {string} text A tab moves to the next field.
 */
async function fillIn(page, keys, text) {
  await press(page, keys);
  await page.locator("#editor").waitFor();
  for (const [index, field] of text.split("\t").entries()) {
    if (index > 0) await press(page, "Tab");
    await page.keyboard.type(field);
  }
  await press(page, "Enter");
  await page.locator("#editor").waitFor({ state: "hidden" });
}

/** @param {Page} page */
async function assertNothingInjected(page) {
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => "injected" in window), false);
}

/** @param {Course} course */
const reportUrl = (course) => pathToFileURL(join(course.root, "results/report.html")).href;

scenario("two students are marked by keyboard, and the marks outlive the server", async (course, page) => {
  const url = await course.serve();
  assert.equal((await page.goto(url.replace(/\?.*/, "")))?.status(), 403);
  await openMarking(page, url);
  await press(page, "1 n 2");
  await sees(page, "#score", "7 / 10");
  await fillIn(page, `${"ArrowDown ".repeat(7)}c`, "This subtracts\t0.5");
  await fillIn(page, "p", "between ourselves");
  await sees(page, "#status", "✓ Saved");

  await course.kill();
  await openMarking(page, await course.serve());
  await sees(page, "#student h2", "minus-again");
  await press(page, "k");
  await sees(page, "#score", "6.5 / 10");
  await sees(page, "#line-0-7 + .remark", "This subtracts");
  await sees(page, ".private", "between ourselves");
  await press(page, "k");
  await sees(page, "#score", "8 / 10");
  await sees(page, "#parts", "2/4");

  await eventually(() => course.published("adds", "total") === "18" && course.published("minus", "total") === "11.5");
  await eventually(() => course.read("results/feedback/minus.txt").includes("This subtracts"));
  await page.goto(pathToFileURL(join(course.root, "results/feedback/minus.html")).href);
  await sees(page, ".total", "11.5 / 20");
  await sees(page, ".line:has-text('a - b') + .remark", "This subtracts");
  assert.doesNotMatch(await page.content(), /between ourselves/);
});

scenario("an edit from elsewhere is shown, and typed text survives a clash and a dead server", async (course, page) => {
  const url = await course.serve();
  await openMarking(page, url);
  /** @param {string} fields */
  const pull = (fields) => course.write("results/marks/students/adds.toml", `format = 1\nstudent = "adds"\n[marks."sum.quality"]\n${fields}\n`);
  pull("mark = 4");
  await sees(page, "#score", "4 / 10");

  await press(page, "p");
  await page.keyboard.type("mine");
  pull('mark = 4\nprivate = "theirs"');
  await press(page, "Enter");
  await sees(page, "#form .hint", /changed elsewhere.*theirs/s);
  await sees(page, "#status", "Not saved");
  assert.equal(await page.inputValue("#form textarea"), "mine");
  assert.match(course.read("results/marks/students/adds.toml"), /theirs/);

  await course.kill();
  await press(page, "Enter");
  await sees(page, "#form .hint", "does not answer");
  await openMarking(page, await course.serve(new URL(url).port));
  await sees(page, "#alert", "You left a draft");
  await press(page, "p");
  assert.equal(await page.inputValue("#form textarea"), "mine");
  await press(page, "Enter");
  await sees(page, ".private", "mine");
});

scenario("markers extend the rubric, comment to a group, split the class and hide names", async (course, page) => {
  await openMarking(page, await course.serve());
  await fillIn(page, "a", "No comments\t1.5");
  await press(page, "3");
  await sees(page, "#score", "8.5 / 10");
  await fillIn(page, "n g", "You subtract");
  await fillIn(page, "n d", "6");
  await sees(page, "#score", "6 / 10");
  await sees(page, "#panel .remark", "You subtract");
  await page.click("#panel .remark button");
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await page.locator("#panel .remark").waitFor({ state: "detached" });

  await press(page, "j");
  await sees(page, "#source", MARKUP);
  await assertNothingInjected(page);
  await press(page, "h");
  await sees(page, "#student h2", /^Student /);
  assert.doesNotMatch(await page.innerText("body"), /minus|prints-markup/);

  await fillIn(page, "s Enter", "tester, other");
  assert.equal(await page.locator("#roster li").count(), 2);
  await press(page, "s");
  await sees(page, "#progress tr", /tester \(you\).*2 \(mean 7\.3\)/);
});

scenario("letters typed while a student loads go into the form, not to the shortcuts", async (course, page) => {
  await openMarking(page, await course.serve());
  const held = page.waitForRequest("**/api/code?*");
  /** @type {Promise<import("playwright-core").Route>} */
  const route = new Promise((resolve) => void page.route("**/api/code?*", resolve, { times: 1 }).then(() => press(page, "n")));
  await held;
  await press(page, "m f u n 1");
  await (await route).continue();
  await page.locator("#editor").waitFor();
  assert.equal(await page.inputValue("#form textarea"), "fun1");
  await sees(page, "#student h2", /^minus$/);
  await sees(page, "#parts", "0/4");
});

scenario("the report sorts, filters and opens a diff", async (course, page) => {
  await page.goto(reportUrl(course));
  const names = () => page.locator(".grid-body .who").allTextContents();
  assert.deepEqual(await names(), ["adds", "minus", "minus-again", "prints-markup"]);
  await press(page, "g ArrowUp ArrowRight Enter");
  assert.deepEqual(await names(), ["prints-markup", "minus", "minus-again", "adds"]);

  await press(page, "ArrowDown End Enter");
  await sees(page, "#detail-title", "zero: wrong output");
  await sees(page, "#detail mark", MARKUP);
  await assertNothingInjected(page);
  await press(page, "Escape");

  await page.selectOption("#show", "solved");
  assert.deepEqual(await names(), ["adds"]);
  await page.click("#groups .link");
  assert.deepEqual(await names(), ["minus", "minus-again"]);
  await press(page, "/ A g a i n");
  assert.deepEqual(await names(), ["minus-again"]);
  await page.click(".grid-body .wrong-output");
  assert.match(await page.innerText("#detail"), /expected 3\s+printed {2}-1.*1 2/s);
});

scenario("a report of 1,000 students draws only the rows in view", async (course, page) => {
  /** @type {{ students: { identity: object }[] }} */
  const record = JSON.parse(course.read("results/run.json"));
  const { students } = record;
  record.students = Array.from({ length: 1000 }, (_, index) => {
    const student = students[index % students.length];
    return { ...student, identity: { ...student.identity, id: `s${1000 + index}` } };
  });
  course.write("results/run.json", JSON.stringify(record));
  course.run("report");
  await page.goto(reportUrl(course));
  await sees(page, "#shown", "1000 students");
  await page.locator("#grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await sees(page, ".grid-body .who", "s1999");
  assert.ok((await page.locator(".grid-body > *").count()) < 60);
  await page.click(".grid-head .who");
  assert.equal(await page.locator(".grid-body .who").first().textContent(), "s1999");
});
