// What every browser test does: start on a copy of a class, press keys, and look.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { launch } from "./course.js";

/** @import { Page } from "playwright-core" */
/** @import { Course } from "./course.js" */

export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 375, height: 667 };

const browser = await launch();
after(() => browser.close());

/**
 * Gives a function that runs `steps` on a copy of the class. Any error in a page's script fails it.
 * @param {Course} original
 * @returns {(name: string, steps: (course: Course, page: Page) => Promise<void>) => void}
 */
export function scenariosOn(original) {
  after(() => original.remove());
  return (name, steps) =>
    void test(name, async (context) => {
      const course = original.copy();
      const tabs = await browser.newContext({ viewport: LAPTOP });
      context.after(() => Promise.all([tabs.close(), course.remove()]));
      /** @type {Error[]} */
      const errors = [];
      tabs.on("weberror", (error) => errors.push(error.error()));
      await steps(course, await tabs.newPage());
      assert.deepEqual(errors, []);
    });
}

/**
 * Delays every request, as a forwarded port does.
 * @param {Page} page
 * @param {number} milliseconds
 */
export const slowLink = (page, milliseconds) =>
  page.route("**/api/**", async (route) => {
    await sleep(milliseconds);
    // The test may have ended meanwhile.
    await route.continue().catch(() => {});
  });

/**
 * The text that reaches paper.
 * @param {Page} page
 */
export async function printed(page) {
  const input = await page.pdf({ format: "A4" });
  return execFileSync("pdftotext", ["-layout", "-", "-"], { input, encoding: "utf8" });
}

/**
 * @param {Page} page
 * @param {string} keys Separated by spaces.
 */
export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/**
 * Waits until a visible element has the text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/**
 * @param {Page} page
 * @param {string} url
 */
export async function openMarking(page, url) {
  await page.goto(url);
  await page.locator("#source:focus .line").first().waitFor();
}

/**
 * Opens a form with `keys`, types into it and saves.
 * @param {Page} page
 * @param {string} keys
 * @param {string} text A tab moves to the next field.
 */
export async function fillIn(page, keys, text) {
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
export async function assertNothingInjected(page) {
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => "injected" in window), false);
}

/** @param {Course} course */
export const reportUrl = (course) => pathToFileURL(join(course.root, "results/report.html")).href;

/**
 * @param {Course} course
 * @param {string} id
 */
export const feedbackUrl = (course, id) => pathToFileURL(join(course.root, `results/feedback/${id}.html`)).href;
