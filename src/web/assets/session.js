// What the page knows, and the queue through which it loads and saves.
//
// Every step runs in turn, so a key pressed just after `n` reaches the next student. When a
// step fails, those waiting behind it are dropped: they were meant for a page that never was.

import { byId, fill } from "../../report/pages/assets/dom.js";
import { ask, memory } from "./server.js";

/** @import { ClassView, CodeView, WorkView } from "./server.js" */

/** @typedef {{ key: string, code: CodeView, work: WorkView }} Open */

export const session = {
  /** @type {ClassView} */
  view: { marker: "", stamp: "", trouble: null, results: "", parts: [], markers: [], split_revision: "", students: [], absent: [] },
  /** @type {Open | undefined} The student on the screen. */
  open: undefined,
  /** A position in `view.parts`. */
  part: 0,
  hideNames: memory.get("hide") === "true",
  /** @type {{ file: number, line: number } | undefined} */
  cursor: undefined,
  /** Draws whatever has changed. */
  draw: () => {},
};

let queue = Promise.resolve(true);
let waiting = 0;
let failures = 0;
let moves = 0;

export const isBusy = () => waiting > 0;
export const isMoving = () => moves > 0;

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} id
 * @param {string | null} message
 */
export function banner(id, message) {
  const shown = byId(id, HTMLElement);
  shown.hidden = !message;
  if (shown.textContent !== (message ?? "")) fill(shown, message);
}

/**
 * @param {"saving" | "saved" | "failed"} kind
 * @param {string} text
 */
function showStatus(kind, text) {
  const status = byId("status", HTMLElement);
  status.dataset.kind = kind;
  fill(status, text);
}

/**
 * Resolves to whether the step ran and succeeded.
 * @param {() => Promise<void> | void} step
 * @param {(message: string) => void} onFailure
 */
export function inTurn(step, onFailure = (message) => banner("alert", message)) {
  const failuresBefore = failures;
  waiting++;
  queue = queue.then(async () => {
    try {
      if (failures !== failuresBefore) return false;
      await step();
      return true;
    } catch (error) {
      failures++;
      onFailure(reason(error));
      return false;
    } finally {
      waiting--;
      session.draw();
    }
  });
  return queue;
}

/**
 * A step that changes which student or component is on the screen.
 * @param {() => Promise<void> | void} step
 */
export async function move(step) {
  moves++;
  await inTurn(step);
  moves--;
}

/**
 * Sends one change, and then shows what the files hold, whether it was saved or not.
 * @param {string} route
 * @param {(open: Open) => object | undefined} change Called in its turn; may decline.
 * @param {(message: string) => void} [onFailure]
 */
export function save(route, change, onFailure = (message) => banner("alert", `Not saved: ${message}`)) {
  return inTurn(async () => {
    const body = session.open && change(session.open);
    if (!body) return;
    showStatus("saving", "Saving…");
    try {
      await ask(route, {}, body);
    } catch (error) {
      showStatus("failed", "✕ Not saved");
      await catchUp().catch(() => {});
      throw error;
    }
    banner("alert", null);
    await (route === "work" ? loadWork() : catchUp()).catch((error) => banner("trouble", reason(error)));
    showStatus("saved", "✓ Saved");
  }, onFailure);
}

/**
 * Saves a change to the open student's current component.
 * @param {(part: import("./server.js").PartView) => object | undefined} describe
 * @param {(message: string) => void} [onFailure]
 */
export function saveWork(describe, onFailure) {
  /** @param {Open} open */
  const body = ({ key, work }) => {
    const change = describe(work.parts[session.part]);
    const { component } = session.view.parts[session.part];
    return change && { student: key, revision: work.revision, submission: work.submission, component, change };
  };
  return save("work", body, onFailure);
}

/** @param {string} key */
export async function openStudent(key) {
  const parameters = { student: key, hide: `${session.hideNames}` };
  // The marks come first: if a regrade falls between the two, the next edit is refused.
  const work = /** @type {WorkView} */ (await ask("work", parameters));
  const code = /** @type {CodeView} */ (await ask("code", parameters));
  if (key !== session.open?.key) session.cursor = undefined;
  session.open = { key, code, work };
  noteStanding(session.open);
}

async function loadWork() {
  const { open } = session;
  if (!open) return;
  const work = /** @type {WorkView} */ (await ask("work", { student: open.key, hide: `${session.hideNames}` }));
  if (work.submission !== open.work.submission) return openStudent(open.key);
  if (JSON.stringify(work) !== JSON.stringify(open.work)) open.work = work;
  noteStanding(open);
}

/** @param {Open} open */
function noteStanding({ key, work }) {
  const row = session.view.students.find((student) => student.key === key);
  if (row) row.standing = work.standing;
}

/** @returns {Promise<ClassView | null>} Nothing, if the page's own is up to date. */
export async function newerClass() {
  return /** @type {ClassView | null} */ (await ask("class", { hide: `${session.hideNames}`, unless: session.view.stamp }));
}

/** @param {ClassView} view */
export async function adopt(view) {
  const regraded = view.results !== session.view.results;
  session.view = view;
  session.part = Math.min(session.part, view.parts.length - 1);
  const key = session.open?.key;
  if (!view.students.some((student) => student.key === key)) {
    session.open = undefined;
    if (key && view.students.length > 0) await openStudent(view.students[0].key);
  } else if (regraded && key) await openStudent(key);
  else await loadWork();
}

export async function catchUp() {
  const view = await newerClass();
  await (view ? adopt(view) : loadWork());
}

/** The open student's problems that the current component judges. */
export function currentProblems() {
  const problem = session.view.parts[session.part]?.problem;
  return (session.open?.code.problems ?? []).filter(({ id }) => !problem || id === problem);
}

/** @param {import("./server.js").Part} part */
export const partName = (part) => part.component ?? "overall";
