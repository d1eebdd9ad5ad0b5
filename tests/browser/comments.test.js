// Editing the comment that was meant, once, and undoing any edit.

import assert from "node:assert/strict";
import { press, scenariosOn, sees } from "./driver.js";
import { editedClass, marksFile, qualities, settled, shows, startMarking, typeAhead } from "./edited-class.js";

/** @import { Page } from "playwright-core" */

const scenario = scenariosOn(editedClass());

/**
 * @param {Page} page
 * @param {string} hasText
 */
async function edit(page, hasText) {
  await page.locator("#panel .remark", { hasText }).getByRole("button", { name: "Edit" }).click();
  await page.locator("#editor").waitFor();
  await settled(page);
}

/** @param {Page} page */
async function clickDelete(page) {
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await page.locator("#editor").waitFor({ state: "hidden" });
  await settled(page);
}

scenario("of two comments with the same words, the one chosen is deleted", async (course, page) => {
  for (const deduct of ["1", "3"]) course.run("marks", "comment", "ann", "Slow", "--part", "sum.quality", "--deduct", deduct);
  await startMarking(course, page);
  await press(page, "k");
  await shows(page, "ann");
  await edit(page, "−3");
  await clickDelete(page);
  assert.equal(qualities(course)[0], 24);
});

scenario("a student's own deduction keeps them marked when an item comes off", async (course, page) => {
  course.run("marks", "comment", "ann", "Slow", "--part", "sum.quality", "--deduct", "1.5");
  await startMarking(course, page);
  await press(page, "k");
  await shows(page, "ann");
  await press(page, "1");
  await sees(page, "#score", "21.5 / 25");
  await press(page, "1");
  await sees(page, "#score", "23.5 / 25");
});

scenario("two markers who edit one comment leave one", async (course, page) => {
  course.run("marks", "comment", "ann", "Slow", "--part", "sum.quality", "--deduct", "2");
  await startMarking(course, page);
  await press(page, "k");
  await shows(page, "ann");
  const other = await page.context().newPage();
  await other.goto(page.url());
  for (const [tab, text] of /** @type {const} */ ([[page, "Mine"], [other, "Theirs"]])) {
    await edit(tab, "Slow");
    await tab.fill("#form textarea", text);
  }
  await press(other, "Enter");
  await sees(other, "#panel .remark", "Theirs");
  await press(page, "Enter");
  await sees(page, "#form .hint", /changed elsewhere.*Theirs/s);
  await typeAhead(page, "\n");
  await sees(page, "#panel .remark", "Mine");
  assert.equal(qualities(course)[0], 23);

  await edit(page, "Mine");
  course.run("marks", "comment", "ann", "Mine", "--part", "sum.quality", "--undo");
  await typeAhead(page, "!\n");
  await typeAhead(page, "\n");
  await sees(page, "#form .hint", "deleted elsewhere");
  assert.doesNotMatch(marksFile(course, "ann"), /Mine/);
});

scenario("a group's comment is edited and deleted for the whole group", async (course, page) => {
  const told = () => ["bob", "cat", "dan"].map((id) => marksFile(course, id).match(/(?<=text = ").*(?=")/g)?.join());
  await startMarking(course, page);
  await press(page, "j");
  await shows(page, "bob");
  await typeAhead(page, "gYou subtarct\t2\n");
  await edit(page, "subtarct");
  await page.fill("#form textarea", "You subtract");
  await typeAhead(page, "\n");
  await sees(page, "#panel .remark", "You subtract");
  assert.deepEqual(told(), Array(3).fill("You subtract"));
  await typeAhead(page, "gYou subtract\t2\nf");
  assert.deepEqual(qualities(course), [null, 23, null, null]);

  await edit(page, "subtract");
  await page.getByLabel("For all 3 students").uncheck();
  await page.fill("#form textarea", "Only Bob");
  await typeAhead(page, "\nj");
  await edit(page, "subtract");
  await clickDelete(page);
  assert.deepEqual(told(), ["Only Bob", undefined, undefined]);
  await typeAhead(page, "z");
  await sees(page, "#notice", "Undone: deleting the comment “You subtract”, for 2 students");
  assert.deepEqual(told(), ["Only Bob", "You subtract", "You subtract"]);
});

scenario("an edit whose answer is lost is made once, and can be undone", async (course, page) => {
  await startMarking(course, page);
  /** @param {number} times */
  const loseAnswers = (times) => page.route("**/api/rubric?*", (route) => route.fetch().then(() => route.abort()), { times });
  const items = () => course.read("results/marks/rubric.toml").match(/Long|Terse/g);
  await loseAnswers(1);
  await typeAhead(page, "aLong\t1\n");
  await sees(page, "#status", "✓ Saved");
  await loseAnswers(2);
  await typeAhead(page, "aTerse\t1\n");
  await sees(page, "#form .hint", "does not answer");
  await typeAhead(page, "\n");
  assert.deepEqual(items(), ["Long", "Terse"]);
  await press(page, "z Control+z");
  await settled(page);
  assert.equal(items(), null);
});

scenario("every kind of edit is undone in turn, across students and a reload, and redone", async (course, page) => {
  await startMarking(course, page);
  await typeAhead(page, "d14\nj1mSlow\t1\ngWrong sign\t4\naTerse\t2\n3pnote\nku");
  await sees(page, "#notice", "The mark of 14 was taken away");
  await typeAhead(page, "s\ntester, kim\n");
  assert.deepEqual(qualities(course), [null, 16, null, null]);
  await page.reload();
  await settled(page);

  await page.click("#undo");
  await sees(page, "#notice", "Undone: the change to how the class is split");
  await page.locator("#share").waitFor({ state: "hidden" });
  await typeAhead(page, "z");
  await sees(page, "#notice", "Undone: taking away the mark of 14, for ann in sum.quality");
  await sees(page, "#score", "14 / 25");
  await typeAhead(page, "zz");
  await sees(page, "#notice", "Undone: applying “Terse”, for bob");
  await shows(page, "bob");
  await typeAhead(page, "zzzzz");
  assert.deepEqual(qualities(course), [null, null, null, null]);
  assert.doesNotMatch(["bob", "cat"].map((id) => marksFile(course, id)) + course.read("results/marks/rubric.toml"), /Slow|Wrong|Terse|note/);
  assert.ok(await page.isDisabled("#undo"));

  await typeAhead(page, "yyyyyy");
  await sees(page, "#notice", "Redone: applying “Terse”, for bob");
  assert.deepEqual(qualities(course), [14, 16, null, null]);
});

scenario("an undo leaves another marker's later change alone", async (course, page) => {
  await startMarking(course, page);
  await typeAhead(page, "1j1");
  course.run("marks", "--by", "kim", "deduct", "bob", "sum.quality", "logic");
  course.run("marks", "--by", "kim", "comment", "ann", "Neat", "--part", "sum.quality");
  await typeAhead(page, "z");
  await sees(page, "#alert", /Could not undo applying “Unclear names”, for bob.*changed again since/);
  await press(page, "Escape");
  await typeAhead(page, "z");
  assert.deepEqual(qualities(course), [null, 20, null, null]);
  assert.match(marksFile(course, "ann"), /Neat/);
});

scenario("a group's deduction is never doubled by sending it again, nor passed over in silence", async (course, page) => {
  await startMarking(course, page);
  await typeAhead(page, "/dan\nd15\n/bob\ngMinus\t2\nf");
  await edit(page, "Minus");
  await page.getByLabel("For all 3 students").uncheck();
  await page.fill("#form textarea", "Only Bob");
  await typeAhead(page, "\njgMinus\t2\n");
  await sees(page, "#notice", "deducts nothing from: dan");
  await typeAhead(page, "f");
  assert.deepEqual(qualities(course), [null, 23, 23, 15]);
});
