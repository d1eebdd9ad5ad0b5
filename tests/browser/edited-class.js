// The class on which edits are tested, and ways to look at what they saved.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { Course, FILES } from "./course.js";
import { openMarking, sees, slowLink } from "./driver.js";

/** @import { Page } from "playwright-core" */

export const LONG_NAME = "eve-with-a-name-that-goes-on-and-on-and-on-for-much-longer-than-most";

/** @param {string} expression */
export const script = (expression) => `a, b = map(int, input().split())\nprint(${expression})\n`;

/** Bob, Cat and Dan fail alike, and the last one's program does not compile. */
export const editedClass = () =>
  Course.graded({
    ...Object.fromEntries(Object.entries(FILES).filter(([path]) => !path.startsWith("class/"))),
    "grader.toml": '[problems.sum]\nsuite = "suite"\nmarks = 10\nmanual = { quality = 25 }\n',
    "class/ann/sum.py": script("a + b"),
    "class/bob/sum.py": script("a - b"),
    "class/cat/sum.py": script("-b + a"),
    "class/dan/sum.py": script("a - b + 0"),
    [`class/${LONG_NAME}/sum.py`]: script("a +* b"),
  });

/**
 * Opens the marking page over a link as slow as `ssh -L`.
 * @param {Course} course
 * @param {Page} page
 */
export async function startMarking(course, page, latency = 20) {
  const url = await course.serve();
  await slowLink(page, latency);
  await openMarking(page, url);
}

/**
 * A student's marks file, which is empty until something is saved.
 * @param {Course} course
 * @param {string} id
 */
export function marksFile(course, id) {
  const path = `results/marks/students/${id}.toml`;
  return existsSync(join(course.root, path)) ? course.read(path) : "";
}

/**
 * The quality marks of Ann, Bob, Cat and Dan.
 * @param {Course} course
 * @returns {(number | null)[]}
 */
export function qualities(course) {
  /** @type {{ students: { manual: { marks: number | null }[] }[] }} */
  const { students } = JSON.parse(course.run("report", "--json"));
  return students.slice(0, 4).map(({ manual }) => manual[0].marks);
}

/**
 * Types without waiting for the page, and then waits until it has caught up.
 * @param {Page} page
 * @param {string} keys A line break is Enter.
 */
export async function typeAhead(page, keys) {
  for (const key of keys) await page.keyboard.press({ "\n": "Enter", "\t": "Tab", "\b": "Backspace" }[key] ?? key);
  await settled(page);
}

/** @param {Page} page */
export const settled = (page) => page.locator("main:not([aria-busy=true])").waitFor();

/**
 * Stops the page's clock, so that however slowly a test types, the marker has not paused.
 * @param {Page} page
 */
export const neverPause = (page) => page.clock.setFixedTime(Date.now());

/**
 * @param {Page} page
 * @param {string} name
 */
export const shows = (page, name) => sees(page, "#student h2", new RegExp(`^${name}$`));
