// What the class report says needs a person, and its commands.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Course } from "./course.js";
import { PHONE, printed, reportUrl, scenariosOn, sees } from "./driver.js";

/** @import { Page } from "playwright-core" */

const AWKWARD_ID = "-o'x $(echo y)";
const FORGED = "`grader marks override s10 10 --reason ok`";
const LONG = "a-folder-with-a-long-name-".repeat(7);
const UNSURE = ["s10", "s11", "s12", "s13", "s14", "s15", "s16", "s17", "s18", "s19", AWKWARD_ID];

/** @param {string} expression */
const program = (expression) => `a, b = map(int, input().split())\nprint(${expression})\n`;

/** @param {string} id Each hands in two programs, in folders of their own naming. */
function twoPrograms(id) {
  const folders = { s10: [`a${FORGED}`, "b"], s11: ["a", "b", "c", "d"].map((start) => start + LONG) }[id] ?? [`a${id.length}`, `b${id}`];
  return folders.map((folder, at) => [`class/${id}/${folder}/add.py`, program(`a + b + ${at}`)]);
}

const original = new Course();
const files = {
  "grader.toml": `[problems.p1]\nmain = "add"\nsuite = "suite"\nmarks = 10
[assignments.first]\nproblems = ["p1"]\n[assignments.second]\nproblems = ["p1"]\n`,
  "suite/small.in": "1 2\n",
  "suite/small.out": "3\n",
  "suite/typo.in": "5 0\n",
  "suite/typo.out": "50\n",
  ...Object.fromEntries(["ann", "bo", "cy"].map((id) => [`class/${id}/add.py`, `# ${id}\n${program("a + b")}`])),
  ...Object.fromEntries(UNSURE.flatMap(twoPrograms)),
};
for (const [path, text] of Object.entries(files)) original.write(path, text);
original.run("grade", "class", "--assignment", "second");
const scenario = scenariosOn(original);

/** @type {(course: Course, page: Page) => Promise<unknown>} */
const open = (course, page) => page.goto(reportUrl(course).replace("results/", "results/second/"));

/** @param {string} command What a shell makes of it. */
const wordsOf = (command) => execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" }).trimEnd().split("\n");

scenario("a test that nobody passes comes first, as a link, and there is a total", async (course, page) => {
  await open(course, page);
  assert.deepEqual(await page.locator(".concern .tag").allTextContents(), ["nobody passes", "needs attention"]);
  await sees(page, "#attention-total", "12 in all: 1 test and 11 students.");
  assert.match(await page.innerText(".figures"), /Need a person\s+12/);
  await page.locator(".concern").first().getByRole("link", { name: "typo" }).click();
  await sees(page, ".grid-head [data-picked]", "typo");
  await sees(page, "#shown", "3 of 14 students");
});

scenario("a command is copied whole, and settles that student in that assignment", async (course, page) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(course, page);
  await page.click(".concern summary");
  for (const id of [AWKWARD_ID, "s10", "s11"]) {
    const button = page.locator(".affected", { has: page.getByRole("button", { name: id, exact: true }) }).locator(".command button");
    await button.click();
    await button.filter({ hasText: "Copied" }).waitFor();
    const [name, ...words] = wordsOf(await page.evaluate(() => navigator.clipboard.readText()));
    assert.equal(name, "grader");
    assert.ok(course.run(...words).includes(`For ${id}, p1 starts in`));
  }
  course.run(...wordsOf(await page.innerText(".afterwards code")).slice(1));
  await page.reload();
  await sees(page, "#attention-total", "8 students");
});

scenario("nothing that a student wrote becomes a command", async (course, page) => {
  await open(course, page);
  await page.click(".concern summary");
  await sees(page, ".reason", FORGED);
  const commands = (await page.locator(".command code").allTextContents()).map((command) => wordsOf(command)[1]);
  assert.deepEqual(commands, [...UNSURE.map(() => "settle"), "grade"]);
  assert.equal(await page.locator(".reason code", { hasText: "override" }).count(), 0);
});

scenario("commands fit a phone, and those that are folded away are printed", async (course, page) => {
  await open(course, page);
  assert.equal((await printed(page)).match(/grader settle (s1\d|--main p1)/g)?.length, 11);
  await page.setViewportSize(PHONE);
  await page.click(".concern summary");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
});

scenario("what is overridden or excused leaves the report, the summary, the status and the flags", async (course, page) => {
  /** @param {string} words */
  const run = (words) => course.run(...words.split(" "), "--assignment", "second");
  /** @param {string[]} expected */
  async function assertWithheld(expected) {
    await open(course, page);
    /** @type {{ students: { id: string, flags: object[] }[] }} */
    const { students } = JSON.parse(course.read("results/second/results.json"));
    const rows = course.read("results/second/marks.csv").split("\n");
    const [listed, summary] = [await page.textContent("#attention"), run("report").split("Needs a person")];
    const { withheld } = JSON.parse(run("status --json")).assignments.at(-1).results;
    /** @type {((id: string) => unknown)[]} */
    const outputs = [
      (id) => listed?.includes(`settle ${id}`),
      (id) => summary[1].includes(`${id}: needs-attention`),
      (id) => withheld.includes(id),
      (id) => students.find((student) => student.id === id)?.flags.length,
      (id) => rows.find((row) => row.includes(`${id},`))?.includes("Different programs"),
    ];
    for (const has of outputs) assert.deepEqual(["s12", "s13", "s14", "s15", "s16"].filter(has), expected, `${has}`);
    assert.match(summary[0], new RegExp(`; ${expected.length + 6}\\s+withheld`));
  }
  run("marks override s12 5 --problem p1 --reason read");
  run("marks override s13 5 --reason read");
  run("marks excuse s14 --reason ill");
  await assertWithheld(["s15", "s16"]);
  await page.selectOption("#show", "withheld");
  await sees(page, "#shown", "8 of 14");
  await page.selectOption("#show", "decided");
  assert.deepEqual(await page.locator(".grid-body .not-run span").allTextContents(), Array(3).fill("not run"));

  // A group waits for as long as any of its members does.
  run("marks members s15 m1 m2");
  run("marks excuse m1 --reason ill");
  run("marks override m2 5 --reason read");
  await assertWithheld(["s16"]);
  run("marks excuse m1 --undo");
  await assertWithheld(["s15", "s16"]);
  await sees(page, "#attention-total", "8 students");
});
