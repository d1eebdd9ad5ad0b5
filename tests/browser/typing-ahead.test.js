// A mark reaches the student whom it was meant for, however fast it is typed and whatever fails.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { openMarking, press, scenariosOn, sees } from "./driver.js";
import { LONG_NAME, editedClass, marksFile, neverPause, qualities, script, settled, shows, startMarking, typeAhead } from "./edited-class.js";

const scenario = scenariosOn(editedClass());
const NOBODY = [null, null, null, null];

scenario("keys typed ahead over a slow link go through forms and searches in order", async (course, page) => {
  await startMarking(course, page, 80);
  await typeAhead(page, "d14\njd15\njd19\b6\n/dan\nmNo fun, 1 2\t1.5\n1/ann\npkept\n");
  assert.deepEqual(qualities(course), [14, 15, 16, 21.5]);
  assert.match(marksFile(course, "dan"), /text = "No fun, 1 2"/);
  assert.match(marksFile(course, "ann"), /private = "kept"/);
  await sees(page, "#status", "✓ Saved");
});

scenario("after a refused edit or a failed move, later keys are dropped and named", async (course, page) => {
  await startMarking(course, page, 80);
  await neverPause(page);
  await typeAhead(page, "d99\njd15\n");
  await sees(page, "#form .hint", /outside 0 to 25.*dropped: jd15 Enter/s);
  await typeAhead(page, "j1");
  await sees(page, "#form .hint", "dropped: jd15 Enter j1");
  assert.equal(await page.inputValue("#form input"), "99");
  await page.getByRole("button", { name: "Discard" }).click();

  await page.route("**/api/code?*", (route) => route.abort(), { times: 1 });
  await typeAhead(page, "j1j2");
  await sees(page, "#alert", /Could not open bob.*dropped: 1j2/s);
  await sees(page, "#status", "Not saved");
  await press(page, "Escape");

  await typeAhead(page, "k1");
  await sees(page, "#alert", /Nobody comes before.*dropped: 1/s);
  await press(page, "Escape");
  await typeAhead(page, "gfun 12\n");
  await sees(page, "#alert", /no group.*dropped: fun 12 Enter/s);
  assert.deepEqual(qualities(course), NOBODY);

  await page.clock.setFixedTime(Date.now() + 60_000);
  await typeAhead(page, "kj1");
  assert.deepEqual(qualities(course), [null, 23, null, null], "a pause ends it, and so does moving on from a dead end");
});

scenario("a search opens a student outside my share, or says that nobody matches", async (course, page) => {
  course.write("results/marks/split.toml", 'format = 1\n[students]\nann = "tester"\nbob = "kim"\ncat = "tester"\n');
  await startMarking(course, page);
  await neverPause(page);
  await typeAhead(page, "2/bob\n2");
  await sees(page, "#student", "share of kim");
  await typeAhead(page, "/zed\n2");
  await sees(page, "#alert", /Nobody in the class matches “zed”.*dropped: 2/s);
  assert.deepEqual(qualities(course), [22, 22, null, null]);

  await page.click("#source");
  await page.fill("#search", "");
  await page.focus("#share");
  await page.selectOption("#share", "");
  await typeAhead(page, "j");
  await shows(page, "cat");
  await page.focus("#share");
  await typeAhead(page, "k");
  await shows(page, "bob");
  assert.equal(await page.inputValue("#share"), "", "the menu does not take the keys for itself");
});

scenario("an edit is refused for good once its student has left the results", async (course, page) => {
  await startMarking(course, page);
  await typeAhead(page, "mFor Ann\t2");
  rmSync(join(course.root, "class/ann"), { recursive: true });
  course.run("grade", "class", "--afresh");
  for (let attempt = 0; attempt < 2; attempt++) {
    await typeAhead(page, "\n");
    await sees(page, "#form .hint", "no longer in the results");
  }
  await press(page, "Escape");
  await page.click("#roster li");
  await shows(page, "bob");

  rmSync(join(course.root, "class/bob"), { recursive: true });
  course.run("grade", "class", "--afresh");
  await sees(page, "#alert", "bob is no longer in the results");
  await typeAhead(page, "1");
  await sees(page, "#alert", "No student is open");
  assert.deepEqual(["ann", "bob", "cat"].map((id) => marksFile(course, id)), ["", "", ""]);
});

scenario("a comment begun on old code is refused, and offered again on the new", async (course, page) => {
  await startMarking(course, page);
  await press(page, "ArrowDown ArrowDown");
  await typeAhead(page, "cThis line");
  course.write("class/ann/sum.py", `# new\n${script("a + b")}`);
  course.run("grade", "class");
  await typeAhead(page, "\n");
  await typeAhead(page, "\n");
  await sees(page, "#form .hint", "code has changed since you began");
  assert.equal(marksFile(course, "ann"), "");
  await press(page, "Escape");
  await page.click("#line-0-3 > span");
  await typeAhead(page, "\n");
  assert.match(marksFile(course, "ann"), /"This line".*line = 3/s);
});

scenario("a click is for the student who was on the screen, and a double click is one", async (course, page) => {
  await startMarking(course, page, 0);
  const box = await page.locator("#key-f").boundingBox();
  assert.ok(box);
  await page.mouse.click(box.x + 20, box.y + 10);
  await sees(page, "#score", "25 / 25");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await settled(page);

  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((resolve) => void page.route("**/api/code?*", resolve, { times: 1 }).then(() => press(page, "j")));
  const route = await held;
  await page.click("#item-0");
  await route.continue();
  await sees(page, "#alert", "meant for ann");
  assert.deepEqual(qualities(course), [25, null, null, null]);
});

scenario("a mark that would not count is refused", async (course, page) => {
  await startMarking(course, page);
  await neverPause(page);
  await typeAhead(page, "/eve\nd12\n");
  await sees(page, "#alert", /is 0 whatever a marker gives.*dropped: 12 Enter/s);
  assert.equal(marksFile(course, LONG_NAME), "");
});

scenario("the panel starts at its top for each student, and the buttons stay put", async (course, page) => {
  await page.setViewportSize({ width: 1366, height: 400 });
  await startMarking(course, page, 0);
  const place = await page.locator("#key-n").boundingBox();
  await typeAhead(page, "j");
  await shows(page, "bob");
  assert.ok(await page.locator(".judging").evaluate((panel) => (panel.scrollBy(0, 100), panel.scrollTop)));
  await typeAhead(page, "j");
  await shows(page, "cat");
  assert.equal(await page.locator(".judging").evaluate((panel) => panel.scrollTop), 0);
  await typeAhead(page, "jj");
  await shows(page, LONG_NAME);
  assert.deepEqual(await page.locator("#key-n").boundingBox(), place);

  for (const width of [683, 375]) {
    await page.setViewportSize({ width, height: 667 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    const score = await page.locator("#score").boundingBox();
    assert.ok(width === 375 || (score && score.y < 300), "half a screen has the mark beside the code");
  }
});

scenario("with --hide-names no name is ever sent, and the choice is remembered", async (course, page) => {
  const url = await course.serve("0", "--hide-names");
  /** @type {Promise<string>[]} */
  const answers = [];
  page.on("response", (response) => response.url().includes("/api/") && answers.push(response.text().catch(() => "")));
  for (const address of [url, url.replace("&hide=true", "")]) {
    await openMarking(page, address);
    await sees(page, "#student h2", /^Student /);
  }
  assert.doesNotMatch((await Promise.all(answers)).join(), /\b(ann|bob)\b/);
});

scenario("an error about a git conflict goes when the file is mended", async (course, page) => {
  const path = "results/marks/students/bob.toml";
  await startMarking(course, page);
  course.write(path, "<<<<<<< HEAD\nmark = 1\n=======\nmark = 2\n>>>>>>> theirs\n");
  await typeAhead(page, "j");
  await sees(page, "#alert", "bob.toml");
  course.write(path, 'format = 1\nstudent = "bob"\n[marks."sum.quality"]\nmark = 2\n');
  for (const banner of ["#alert", "#trouble"]) await page.locator(banner).waitFor({ state: "hidden" });
  await sees(page, "#roster", "✓ 2");
});

scenario("words typed ahead never join an old draft, and a deduction that cannot count is refused", async (course, page) => {
  await startMarking(course, page, 80);
  await neverPause(page);
  await typeAhead(page, "mWrong student\t5");
  await press(page, "Escape");
  await typeAhead(page, "jkmNice\n");
  await sees(page, "#form .hint", /draft.*dropped: Nice Enter/s);
  assert.equal(marksFile(course, "ann"), "");
  await page.getByRole("button", { name: "Discard" }).click();

  await typeAhead(page, "/eve\nmSyntax\t3\n");
  await sees(page, "#form .hint", "is 0 whatever a marker gives");
  assert.equal(marksFile(course, LONG_NAME), "");
});
