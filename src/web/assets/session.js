// What the page knows, and how it loads more.

import { Outage, banner, clearNotices, reason } from "./notices.js";
import { inTurn } from "./queue.js";
import { ask, memory } from "./server.js";

/** @import { ClassView, CodeView, WorkView } from "./server.js" */

/**
 * @typedef {{ key: string, code: CodeView, work: WorkView }} Open
 * @typedef {{ view: ClassView, open: Open | undefined }} Loaded
 */

export const session = {
  /** @type {ClassView} */
  view: { marker: "", stamp: "", trouble: null, results: "", parts: [], markers: [], split_revision: "", students: [], absent: [] },
  /** @type {Open | undefined} The student on the screen. Only the marker ever chooses another. */
  open: undefined,
  /** A position in `view.parts`. */
  part: 0,
  hideNames: new URLSearchParams(location.search).get("hide") === "true" || memory.get("hide") === "true",
  /** @type {{ file: number, line: number } | undefined} */
  cursor: undefined,
};

/**
 * A step that changes which student or part is on the screen.
 * @param {() => Promise<void> | void} step
 */
export function move(step) {
  inTurn(async () => {
    await step();
    clearNotices();
  });
}

/**
 * After a request has failed, shows what the files hold. Gives the error to throw.
 * @param {string} message
 */
export const afterFailure = (message) => catchUp().then(() => new Error(message), () => new Outage(message));

/**
 * @param {string} key
 * @param {Open} [old] What has not changed is kept, so that it is not drawn again.
 * @param {boolean} [isRegraded]
 * @returns {Promise<Open>}
 */
async function fetchStudent(key, old, isRegraded = false) {
  const parameters = { student: key, hide: `${session.hideNames}` };
  // The marks come first: if a regrade falls between the two, the next edit is refused.
  const work = /** @type {WorkView} */ (await ask("work", parameters));
  const hasCode = old && !isRegraded && old.work.submission === work.submission;
  const code = hasCode ? old.code : /** @type {CodeView} */ (await ask("code", parameters));
  /** @type {<T>(before: T | undefined, now: T) => T} */
  const kept = (before, now) => (before && (before === now || JSON.stringify(before) === JSON.stringify(now)) ? before : now);
  return { key, code: kept(old?.code, code), work: kept(old?.work, work) };
}

/** @param {Open | undefined} open */
function showStudent(open) {
  if (open?.key !== session.open?.key || open?.work.submission !== session.open?.work.submission) session.cursor = undefined;
  session.open = open;
  const row = rowOf(open?.key);
  if (row && open) row.standing = open.work.standing;
}

/** @param {string} key */
export async function openStudent(key) {
  try {
    showStudent(await fetchStudent(key));
  } catch (error) {
    throw await afterFailure(`Could not open ${rowOf(key)?.shown.name ?? "that student"}: ${reason(error)}`);
  }
}

/** @returns {Promise<Loaded | null>} The class and the open student, unless the page is up to date. */
export async function fetchNewer() {
  const { view: old, open } = session;
  const view = /** @type {ClassView | null} */ (await ask("class", { hide: `${session.hideNames}`, unless: old.stamp }));
  const stays = open && view?.students.some(({ key }) => key === open.key);
  return view && { view, open: stays ? await fetchStudent(open.key, open, view.results !== old.results) : undefined };
}

/** @param {Loaded} loaded */
export function adopt({ view, open }) {
  const [was, name] = [session.open, rowOf(session.open?.key)?.shown.name];
  const part = view.parts.findIndex(({ component }) => component === session.view.parts[session.part]?.component);
  session.view = view;
  session.part = Math.max(part, 0);
  // If the part has gone, the next key must not mark another in its place.
  showStudent(part < 0 ? undefined : open);
  if (!was) return;
  if (!open) banner("alert", `${name} is no longer in the results. Choose another student.`);
  else if (part < 0) banner("alert", "That part is no longer in the assignment. Choose a part and a student.");
  else if (open.work.submission !== was.work.submission) banner("alert", `${name} was graded again, and this is their new code.`);
}

export async function reloadStudent() {
  const { view, open } = session;
  if (open) adopt({ view, open: await fetchStudent(open.key, open) });
}

export async function catchUp() {
  const loaded = await fetchNewer();
  await (loaded ? adopt(loaded) : reloadStudent());
}

/** @param {string | undefined} key */
export const rowOf = (key) => session.view.students.find((row) => row.key === key);

/** The open student's problems that the current component judges. */
export function currentProblems() {
  const problem = session.view.parts[session.part]?.problem;
  return (session.open?.code.problems ?? []).filter(({ id }) => !problem || id === problem);
}

/** @param {{ component: string | null }} part */
export const partName = (part) => part.component ?? "overall";
