// What the grader found for the marker: a mending edit, a broken rule, style findings and times.

import assert from "node:assert/strict";
import { Course, FILES, MARKUP, eventually, program } from "./course.js";
import { assertNothingInjected, feedbackUrl, openMarking, press, reportUrl, scenariosOn, sees, slowLink } from "./driver.js";

const SETTINGS = `forbid = ["Math.abs"]
timed = ["small"]

[style.lint]
command = ["awk", '/nextInt/ { print FILENAME ":" FNR ": Short name ${MARKUP} [ShortName]" } /^import/ { print FILENAME ":1: Old [Stale]" }', "{sources}"]
language = "java"
format = "lines"
rubric = { ShortName = "names", Stale = "gone" }
`;

const graded = new Course();
for (const [path, text] of Object.entries(FILES)) if (!path.startsWith("class/")) graded.write(path, text);
graded.write("grader.toml", FILES["grader.toml"] + SETTINGS);
graded.write("class/ann/Sum.java", program("a - b"));
graded.write("class/bob/Sum.java", program("Math.abs(a + b)"));
graded.run("grade", "class", "--diagnose");
const scenario = scenariosOn(graded);

scenario("a suggestion and a mending edit are accepted by keyboard, and reach the feedback", async (course, page) => {
  assert.doesNotMatch(course.read("results/feedback/ann.html"), /a \+ b|Unclear names|ShortName/);
  await slowLink(page, 100);
  await openMarking(page, await course.serve());
  await sees(page, "#line-0-6 + .finding", `ShortName Short name ${MARKUP}`);
  await sees(page, "#line-0-7 + .mend", "from 1 to 2 of 2 tests");
  await sees(page, "#item-0 .suggested", "ShortName (1)");
  await sees(page, "#findings", "“gone”, which is not in the rubric");
  await assertNothingInjected(page);

  await press(page, "e b");
  await sees(page, "#line-0-7 + .remark", "After: System.out.println(a + b);");
  assert.equal(await page.locator(".mend, .suggested").count(), 0);
  await eventually(() => course.read("results/feedback/ann.html").includes("a + b"));
  assert.equal(course.published("ann", "total"), "13");

  await page.goto(feedbackUrl(course, "ann"));
  await sees(page, ".deduction", "Unclear names");
  await sees(page, ".line.noted + .remark", "After: System.out.println(a + b);");
});

scenario("neither key acts twice, and undo brings the offer back", async (course, page) => {
  await openMarking(page, await course.serve());
  await press(page, "b b");
  await sees(page, "body", "There is no mending edit here");
  assert.equal(await page.locator("#source .remark").count(), 1);
  await press(page, "Escape z");
  await sees(page, "#line-0-7 + .mend", "Make it a comment");
  await press(page, "e e");
  await sees(page, "body", "No rubric item is left to suggest");
  await sees(page, "#score", "8");
});

scenario("a broken rule and the times are on both pages", async (course, page) => {
  await openMarking(page, await course.serve());
  await sees(page, ".efficiency", "wrong output");
  await press(page, "j");
  await sees(page, "#line-0-7 + .broken", "uses `Math.abs`, which is forbidden");
  await sees(page, ".efficiency .timing", /Class median\s*\d+ ms/);
  await page.locator("#findings li", { hasText: "Math.abs" }).getByRole("button").click();
  await page.locator("#line-0-7[aria-current]").waitFor();

  await page.goto(reportUrl(course));
  await sees(page, "#attention", "broken rule");
  await sees(page, "#edits .group", "`-` to `+`");
  await sees(page, "#style .group", "ShortName (lint)");
  await sees(page, "#efficiency tr", "sum small");
  await assertNothingInjected(page);
});
