// Marking a class from start to finish. `.ci/steps/60-pages.sh` runs the tests in this folder.

import assert from "node:assert/strict";
import { Course, MARKUP, eventually } from "./course.js";
import { assertNothingInjected, feedbackUrl, fillIn, openMarking, press, scenariosOn, sees } from "./driver.js";

const scenario = scenariosOn(Course.graded());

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
  await page.goto(feedbackUrl(course, "minus"));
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
