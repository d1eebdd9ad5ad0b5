// A throwaway course, the real binary, and headless Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const GRADER = process.env.GRADER ?? join(import.meta.dirname, "../../target/debug/grader");
const PATIENCE_MS = 60_000;

/** It would run, and set `window.injected`, if any page took it for markup. */
export const MARKUP = "</script><img src=x onerror=window.injected=1>";

/** @param {string} expression What the program prints. */
export const program = (expression) => `import java.util.Scanner;

public class Sum {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int a = in.nextInt(), b = in.nextInt();
        System.out.println(${expression});
    }
}
`;

export const FILES = {
  "grader.toml": '[problems.sum]\nmain = "Sum"\nsuite = "suite"\nmarks = 10\nmanual = { quality = 10 }\n',
  "suite/small.in": "1 2\n",
  "suite/small.out": "3\n",
  "suite/zero.in": "5 0\n",
  "suite/zero.out": "5\n",
  "class/adds/Sum.java": program("a + b"),
  "class/minus/Sum.java": program("a - b"),
  "class/minus-again/Sum.java": program("-b + a"),
  "class/prints-markup/Sum.java": program(`"${MARKUP}"`),
  "results/marks/rubric.toml": `format = 1
item = [
  { id = "names", component = "quality", text = "Unclear names", deduct = 2 },
  { id = "logic", component = "quality", text = "Faulty logic", deduct = 3 },
]
`,
};

export class Course {
  root = mkdtempSync(join(tmpdir(), "grader-browser-"));
  /** @type {import("node:child_process").ChildProcess | undefined} */
  server;

  /** @param {Record<string, string>} files */
  static graded(files = FILES) {
    const course = new Course();
    for (const [path, text] of Object.entries(files)) course.write(path, text);
    course.run("grade", "class");
    return course;
  }

  copy() {
    const course = new Course();
    cpSync(this.root, course.root, { recursive: true });
    return course;
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  write(path, text) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  /** @param {string} path */
  read(path) {
    return readFileSync(join(this.root, path), "utf8");
  }

  get options() {
    return { cwd: this.root, env: { ...process.env, GRADER_CACHE_DIR: join(this.root, ".user-cache") } };
  }

  /** @param {string[]} args */
  run(...args) {
    return execFileSync(GRADER, args, { ...this.options, stdio: "pipe", encoding: "utf8" });
  }

  /**
   * Starts `grader mark`, and gives its address.
   * @param {string[]} flags
   */
  async serve(port = "0", ...flags) {
    const server = spawn(GRADER, ["mark", "--port", port, "--marker", "tester", ...flags], this.options);
    this.server = server;
    const [line] = await once(server.stdout, "data", { signal: AbortSignal.timeout(PATIENCE_MS) });
    return String(line).trim();
  }

  async kill() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
    this.server = undefined;
  }

  async remove() {
    await this.kill();
    rmSync(this.root, { recursive: true });
  }

  /**
   * One cell of marks.csv, in which no cell before the last holds a comma here.
   * @param {string} id
   * @param {string} column
   */
  published(id, column) {
    const [header, ...rows] = this.read("results/marks.csv").trim().split(/\r?\n/).map((row) => row.split(","));
    return rows.find(([first]) => first === id)?.[header.indexOf(column)];
  }
}

/** @param {() => boolean} holds */
export async function eventually(holds) {
  for (const deadline = Date.now() + PATIENCE_MS; !holds(); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`it never happened: ${holds}`);
  }
}

export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("install chromium, or name a browser in CHROMIUM");
  const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  return chromium.launch({ executablePath, args });
}
