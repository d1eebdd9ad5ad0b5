// The class report.

import assert from "node:assert/strict";
import { Course, MARKUP } from "./course.js";
import { assertNothingInjected, press, reportUrl, scenariosOn, sees } from "./driver.js";

const scenario = scenariosOn(Course.graded());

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
