// Reading a submission: its other files, its earlier versions, and comments that follow their lines.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Course, MARKUP, eventually } from "./course.js";
import { assertNothingInjected, feedbackUrl, fillIn, openMarking, press, scenariosOn, sees } from "./driver.js";

/** @import { Page } from "playwright-core" */

const CODE = `# Author: Quillon
import sys

def main():
    words = input().split()
    a, b = map(int, words)
    total = a - b  # Quillon's sum
    print(total)

main()
`;
const ABOVE = "# one\n# two\n# three\n";

const scenario = scenariosOn(
  Course.graded({
    "grader.toml": '[problems.sum]\nsuite = "suite"\nmarks = 10\nmanual = { quality = 10 }\n',
    "suite/zero.in": "5 0\n",
    "suite/zero.out": "5\n",
    "class/quillon/sum.py": CODE,
  }),
);

/**
 * @param {Course} course
 * @param {Record<string, string | Buffer>} files
 */
function resubmit(course, files) {
  rmSync(join(course.root, "class/quillon"), { recursive: true });
  for (const [name, contents] of Object.entries(files)) {
    course.write(`class/quillon/${name}`, "");
    writeFileSync(join(course.root, "class/quillon", name), contents);
  }
  try {
    course.run("grade", "class");
  } catch (error) {
    // Work without a source is withheld, which the exit status tells.
    if (Object.keys(files).some((name) => name.endsWith(".py"))) throw error;
  }
}

/**
 * @param {Course} course
 * @param {Page} page
 */
async function commentOnLine7(course, page) {
  await openMarking(page, await course.serve());
  await page.locator("#line-0-7 code").click();
  await fillIn(page, "c", "Wrong sign\t2");
  await sees(page, "#line-0-7 + .remark", "Wrong sign");
}

/**
 * A real PNG, JPEG and PDF, made by the browser.
 * @param {Page} page
 */
async function documents(page) {
  await page.setContent("<h1>The report of Quillon</h1>");
  const clip = { x: 0, y: 0, width: 400, height: 100 };
  const [png, jpeg] = [await page.screenshot({ clip }), await page.screenshot({ clip, type: "jpeg" })];
  return { "plot.png": png, "photo.jpg": jpeg, "report.pdf": await page.pdf() };
}

/**
 * @param {Page} page
 * @param {string} name
 */
const seesImage = (page, name) =>
  page.waitForFunction((name) => [...document.images].some((image) => image.alt === name && image.naturalWidth === 400), name);

scenario("a comment follows its line when lines and a folder are added, also after f", async (course, page) => {
  await commentOnLine7(course, page);
  resubmit(course, { "lab/sum.py": ABOVE + CODE, "README.md": "Notes" });
  await sees(page, "#line-0-10 + .remark", "Wrong sign");
  await press(page, "f");
  await sees(page, "#panel", "Unmark");
  await sees(page, "#line-0-10 + .remark", "Wrong sign");
  await eventually(() => !course.read("results/results.json").includes("code-changed"));
  await page.goto(feedbackUrl(course, "quillon"));
  await sees(page, ".line:has(+ .remark)", "total = a - b");
});

scenario("a comment whose line was edited says so, and leads to the old code", async (course, page) => {
  await commentOnLine7(course, page);
  resubmit(course, { "sum.py": ABOVE + CODE.replace("a - b", "a + b") });
  await sees(page, "#panel .remark", "the line read “total = a - b");
  assert.equal(await page.locator("#source .remark").count(), 0);
  await press(page, "f");
  await sees(page, "#panel", "Unmark");
  await sees(page, "#score", "8");
  await page.getByRole("button", { name: "See what changed" }).click();
  await sees(page, "#changes .removed", "total = a - b");
  await sees(page, "#changes .added", "total = a + b");
});

scenario("v shows what changed since the marking, over several versions and with names covered", async (course, page) => {
  await commentOnLine7(course, page);
  resubmit(course, { "sum.py": CODE.replace("a - b", "b - a") });
  resubmit(course, { "quillon_sum.py": `# ${MARKUP}\n${CODE.replace("a - b", "a + b")}` });
  await sees(page, "#source summary", "quillon_sum.py");
  await press(page, "v");
  await sees(page, "#changes-title", "since it was marked");
  await sees(page, "#changes figcaption", "sum.py → quillon_sum.py");
  await sees(page, "#changes .removed", "total = a - b");
  await page.getByRole("button", { name: "Version 2" }).click();
  await sees(page, "#changes .removed", "total = b - a");
  await assertNothingInjected(page);

  await press(page, "Escape h");
  await sees(page, "#source summary", "▒");
  await page.getByRole("button", { name: "v What changed" }).click();
  await sees(page, "#changes .removed", "total = a - b");
  await sees(page, "#panel .remark", "the line read");
  assert.doesNotMatch(await page.locator("body").innerText(), /quillon/i);
});

scenario("v says so when the marked version is no longer kept", async (course, page) => {
  await commentOnLine7(course, page);
  await course.kill();
  rmSync(join(course.root, "results/sources"), { recursive: true });
  resubmit(course, { "sum.py": ABOVE + CODE });
  await openMarking(page, await course.serve());
  await sees(page, "#line-0-10 + .remark", "Wrong sign");
  await page.getByRole("button", { name: "v What changed" }).click();
  await sees(page, "#changes", "The version that was marked is no longer kept");
});

scenario("text, images and a PDF are read beside the source, and none of it runs", async (course, page) => {
  const data = Object.fromEntries(Array.from({ length: 30 }, (_, number) => [`data/${number}.txt`, `${number}\n`]));
  const made = await documents(page);
  const markup = { "README.md": `# Notes\n${MARKUP}\n`, "page.html": MARKUP, "drawing.svg": `<svg onload="window.injected=1"/>` };
  resubmit(course, { "sum.py": CODE, ...made, ...markup, ...data, "essay.docx": "PK\x03\x04" });
  const url = await course.serve();
  await openMarking(page, url);
  assert.equal(await page.locator("#source .line").count(), 10);
  await sees(page, ".contents", "30 more files");

  await press(page, "o ArrowDown");
  await fillIn(page, "c", "Say more");
  await sees(page, "#source .line:has(+ .remark)", MARKUP);
  for (const name of ["page.html", "drawing.svg"]) await page.getByRole("button", { name }).click();
  await sees(page, "#source .line", "<svg onload");
  await assertNothingInjected(page);

  for (const name of ["plot.png", "photo.jpg"]) {
    await page.getByRole("button", { name }).click();
    await seesImage(page, name);
  }
  await page.getByRole("button", { name: "report.pdf" }).click();
  // Chromium's own viewer is an extension, and comes only for a PDF that it may show.
  await eventually(() => page.frames().some((frame) => frame.url().startsWith("chrome-extension:")));
  const token = new URL(url).searchParams.get("token") ?? "";
  assert.deepEqual(page.frames().filter((frame) => frame.url().includes(token)), [page.mainFrame()]);

  await page.getByRole("button", { name: "essay.docx" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Save a copy" }).click()]);
  assert.equal(readFileSync(await download.path(), "utf8"), "PK\x03\x04");
});

scenario("work without a source still shows, and with names hidden a picture waits for a click", async (course, page) => {
  const { "plot.png": png } = await documents(page);
  resubmit(course, { "quillon.txt": "By Quillon, B00123456\nMy answer\n", "plot.png": png });
  await openMarking(page, await course.serve());
  await sees(page, "#source .line", "My answer");
  await seesImage(page, "plot.png");

  await press(page, "h");
  await sees(page, "#source", "It may show the student's name");
  await press(page, "o o");
  assert.doesNotMatch(await page.locator("#source").innerHTML(), /quillon|123456|<img/i);
  await page.getByRole("button", { name: "Show it anyway" }).click();
  await seesImage(page, "plot.png");
});
