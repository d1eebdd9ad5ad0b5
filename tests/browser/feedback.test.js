// A student's feedback, on a phone and on paper.

import assert from "node:assert/strict";
import { Course } from "./course.js";
import { PHONE, feedbackUrl, printed, reportUrl, scenariosOn, sees } from "./driver.js";

/** @import { Page } from "playwright-core" */

/** @param {string} body It has `numbers`. */
const program = (body) => `import sys\nnumbers = [int(word) for word in sys.stdin.read().split()]\n${body}\n`;

const INPUTS = {
  "a-long": "1\n".repeat(27) + "4242\n",
  "b-longer": "3\n".repeat(200),
  "c-wide": "12 ".repeat(100),
  "d-pair": "71 72\n",
  "e-least": "1 2\n",
  "f-empty": "",
  "g-zero": "0\n",
  "h-slow": "999\n",
  "secret-1": "86420 5\n",
};
const suite = Object.entries(INPUTS).flatMap(([name, input]) => [
  [`suite/${name}.in`, input],
  [`suite/${name}.out`, `${input.split(/\s+/).reduce((sum, word) => sum + Number(word), 0)}\n`],
]);

const scenario = scenariosOn(
  Course.graded({
    "grader.toml": `[problems.sum]
main = "sum"
suite = "suite"
marks = 9
time_limit = 1
manual = { quality = 11 }
cases."secret-*".hidden = true
`,
    ...Object.fromEntries(suite),
    "class/mixed/sum.py": program("for _ in range(10 ** 10 if numbers == [999] else 0): pass\nprint(numbers[0])"),
    "class/broken/sum.py": program(`print(sum(numbers) ${"+ 0 ".repeat(40)}`),
    "class/absent-minded/notes.txt": "I forgot.",
    [`class/unsure/${"first_attempt_".repeat(8)}/sum.py`]: program("print(sum(numbers))"),
    "class/unsure/second/sum.py": program("print(0)"),
  }),
);

/**
 * Opens it on a phone, and gives the text that can be read without unfolding anything.
 * @param {Page} page
 * @param {Course} course
 * @param {string} id
 */
async function read(page, course, id) {
  await page.setViewportSize(PHONE);
  await page.goto(feedbackUrl(course, id));
  return page.innerText("body");
}

/**
 * Unfolds everything, and names the elements that then have to be scrolled.
 * @param {Page} page
 */
const scrolling = (page) =>
  page.evaluate(() => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    const isWider = (/** @type {Element} */ it) => it.scrollWidth > it.clientWidth + 1;
    const listings = [...document.querySelectorAll("pre")].filter((it) => isWider(it) || it.scrollHeight > it.clientHeight + 1);
    return [...[document.documentElement].filter(isWider), ...listings].map((it) => it.tagName);
  });

scenario("the first screen has the mark so far, and what went wrong with its cost", async (course, page) => {
  const text = await read(page, course, "mixed");
  assert.match(text, /Mark so far, not final\s+1 of the 9 marked\s+Still to be marked, and worth 11/);
  const things = await page.locator("nav .heading").allInnerTexts();
  assert.deepEqual(things.map((thing) => thing.slice(1).trim().replace(/\s+/g, " ")), [
    "Wrong output cost 5 tests",
    "Crashed cost 1 test",
    "Out of time cost 1 test",
    "Hidden tests cost 1 test",
  ]);
  assert.equal(await page.locator("nav .gist").first().innerText(), "In e-least, “1” should be “3”.");
  const list = await page.locator("nav").boundingBox();
  assert.ok(list && list.y + list.height < PHONE.height);
  assert.match(text, /Simplest example: e-least.*1 2.*expected 3.*IndexError.*look for a loop.*999.*1 wrong output/s);
  assert.doesNotMatch(text, /g-zero|71 72/);
  assert.doesNotMatch(await page.content(), /86420|86425/);
});

scenario("a long input is shown whole, or says that it is not", async (course, page) => {
  await read(page, course, "mixed");
  assert.deepEqual(await scrolling(page), []);
  const captions = (/** @type {string} */ name) => page.locator(".others details", { hasText: name }).locator("figcaption").first();
  assert.equal(await captions("a-long").innerText(), "Input");
  for (const name of ["b-longer", "c-wide"]) assert.match(await captions(name).innerText(), /cut short/);
});

scenario("a compile error and a missing program come first, and never as a final zero", async (course, page) => {
  assert.match(await read(page, course, "broken"), /0 \/ 20.*Does not compile\s+cost 9 tests.*SyntaxError.*Marks/s);
  assert.deepEqual(await scrolling(page), []);
  course.write("grader.toml", `${course.read("grader.toml")}[assignments.default]\nmanual = { report = 5 }\n`);
  course.run("report");
  assert.match(await read(page, course, "absent-minded"), /No mark yet.*worth 5: report.*Not handed in\s+cost 9 tests/s);
});

scenario("a withheld problem is a wrapped sentence for the student, until it is overridden", async (course, page) => {
  const text = await read(page, course, "unsure");
  assert.deepEqual(await scrolling(page), []);
  assert.match(text, /No mark yet.*sum is not marked yet.*first_attempt_.*Your instructor will look at it/s);
  assert.doesNotMatch(text, /grader |instructor can|\b0 \//);

  course.run("marks", "override", "unsure", "8", "--problem", "sum", "--reason", "run by hand");
  const overridden = await read(page, course, "unsure");
  assert.match(overridden, /8 \/ 9, set by .*: run by hand/);
  assert.doesNotMatch(overridden, /not marked yet|look at it/);
});

scenario("a general deduction shows once", async (course, page) => {
  course.run("marks", "comment", "mixed", "No name in the file", "--deduct", "0.25");
  const text = await read(page, course, "mixed");
  assert.match(text, /0\.75 of the 9 marked/);
  for (const form of [text, course.read("results/feedback/mixed.txt")]) assert.equal(form.match(/0\.25/g)?.length, 1);
});

scenario("paper has every failure, and all that is folded", async (course, page) => {
  await page.goto(feedbackUrl(course, "mixed"));
  const paper = await printed(page);
  for (const text of ["4242", "180 more lines", "71 72", "expected 143", "IndexError", "999", "g-zero passed"]) {
    assert.ok(paper.replace(/ +/g, " ").includes(text), `no ${text} in\n${paper}`);
  }
});

scenario("staff see the input that a student ran on, after the test is corrected", async (course, page) => {
  course.write("suite/a-long.in", "4000 269\n");
  course.run("grade", "class", "--student", "broken");
  await page.goto(reportUrl(course));
  await page.locator(".grid-body .wrong-output").first().click();
  await sees(page, "#detail", "a-long");
  assert.match(await page.innerText("#detail"), /before the test was changed.*4242/s);
  assert.doesNotMatch(await page.innerText("#detail"), /4000 269/);
});
