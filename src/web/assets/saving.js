// Sending an edit to where it was begun, once, and taking it back.

import { byId, count, element } from "../../report/pages/assets/dom.js";
import { closeForm } from "./form.js";
import { Outage, clearNotices, notify, reason, showStatus } from "./notices.js";
import { DeadEnd, inTurn } from "./queue.js";
import { NoAnswer, ask, tabMemory } from "./server.js";
import { afterFailure, catchUp, openStudent, partName, reloadStudent, rowOf, session } from "./session.js";

/**
 * @typedef {{ key: string, component: string | null, submission: string }} Target
 *   The student, part and version that an edit was begun on.
 * @typedef {{ what: string, target?: Target, isShared?: boolean }} Deed
 *   `what` follows "Undone: ". A shared one may reach other students than its target.
 * @typedef {Deed & { edit: string }} SentDeed
 */

const MOST_UNDOS = 200;
/** With the key and the label of the way back. */
const DIRECTIONS = /** @type {const} */ ({
  undo: { done: "Undone", opposite: "redo", key: "y", label: "Redo" },
  redo: { done: "Redone", opposite: "undo", key: "z", label: "Undo" },
});

/** @type {{ undo: SentDeed[], redo: SentDeed[] }} The latest is last. */
const deeds = JSON.parse(tabMemory.get("deeds") ?? '{ "undo": [], "redo": [] }');
/** @type {{ request: string, edit: string } | undefined} If the marker sends it again, it keeps its name. */
let unanswered;

/**
 * Runs `step` in its turn, for what is on the screen now.
 * @param {(target: Target) => unknown} step
 */
export function onTarget(step) {
  const { open, view, part } = session;
  inTurn(() => {
    if (!open) throw new Error("No student is open. Choose one from the list.");
    const target = { key: open.key, component: view.parts[part].component, submission: open.work.submission };
    openAt(target);
    return step(target);
  });
}

/**
 * The open student, if the page still shows `target`.
 * @param {Target} target
 */
export function openAt({ key, component, submission }) {
  const { open, view, part } = session;
  if (!rowOf(key)) throw new Error("Not saved: that student is no longer in the results");
  if (open?.key !== key || view.parts[part].component !== component) {
    throw new Error(`Not saved: it was meant for ${rowOf(key)?.shown.name} in ${partName({ component })}, and the page has moved on`);
  }
  if (open.work.submission !== submission) {
    throw new Error("Not saved: their code has changed since you began; look at the new code, then begin again");
  }
  return open;
}

/**
 * Gives how many files it changed. Sending it twice is safe, since the server knows it by its name.
 * @param {string} route
 * @param {object} body
 * @param {string} failed How to begin a refusal.
 * @param {(edit: string) => void} remember Called if it changed anything, or may have.
 */
async function sendEdit(route, body, failed, remember) {
  const request = JSON.stringify([route, body]);
  const edit = unanswered?.request === request ? unanswered.edit : crypto.randomUUID();
  unanswered = undefined;
  const send = async () => Number(await ask(route, { edit }, body));
  showStatus("saving", "Saving…");
  try {
    const changed = await send().catch((error) => (error instanceof NoAnswer ? send() : Promise.reject(error)));
    if (changed > 0) remember(edit);
    clearNotices();
    return changed;
  } catch (error) {
    showStatus("failed", "✕ Not saved");
    if (!(error instanceof NoAnswer)) throw await afterFailure(`${failed}: ${reason(error)}`);
    unanswered = { request, edit };
    remember(edit);
    throw new Outage(`${failed}, as far as this page knows: ${reason(error)}`, { cause: error });
  }
}

/**
 * @param {"undo" | "redo"} direction
 * @param {SentDeed} deed
 */
function keepDeed(direction, deed) {
  deeds[direction] = [...deeds[direction].filter(({ edit }) => edit !== deed.edit), deed].slice(-MOST_UNDOS);
}

/** @param {() => Promise<void>} load Shows what was saved. */
async function showSaved(load) {
  try {
    await load();
  } catch (error) {
    throw new Outage(`That was saved, but the page cannot show it: ${reason(error)}`, { cause: error });
  } finally {
    showStatus("saved", "✓ Saved");
  }
}

/**
 * Call it within a step.
 * @param {string} route
 * @param {object} body
 * @param {Deed} deed
 */
export async function save(route, body, deed) {
  await sendEdit(route, body, "Not saved", (edit) => {
    keepDeed("undo", { ...deed, edit });
    deeds.redo = [];
  });
  await showSaved(deed.target && !deed.isShared ? reloadStudent : catchUp).finally(closeForm);
  // The keys that follow were meant for the same code.
  const { target } = deed;
  if (target && session.open?.work.submission !== target.submission) throw new Error("That was saved, but the student has been graded again since.");
}

/**
 * Saves a change to one student's part. Call it within a step.
 * @param {Target} target
 * @param {object} change
 * @param {string} what
 * @param {boolean} [everyone] A comment's change is for all who have it.
 */
export function saveWork(target, change, what, everyone = false) {
  const { key: student, component, submission } = target;
  const body = { student, revision: openAt(target).work.revision, submission, component, change, everyone };
  return save("work", body, { what, target, isShared: everyone });
}

/**
 * @param {Deed} deed
 * @param {number} [students] How many a shared one reached.
 */
function describeDeed({ what, target, isShared }, students) {
  if (!target) return what;
  const shared = students === undefined ? "a group" : count(students, "student");
  return `${what}, for ${isShared ? shared : (rowOf(target.key)?.shown.name ?? "a student who has left")} in ${partName(target)}`;
}

/**
 * A redo is the undoing of an undo.
 * @param {"undo" | "redo"} direction
 */
export function takeBack(direction) {
  const { done, opposite, key, label } = DIRECTIONS[direction];
  inTurn(async () => {
    // One that is refused is forgotten, so that those before it can be reached.
    const deed = deeds[direction].pop();
    if (!deed) throw new DeadEnd(`There is nothing to ${direction}.`);
    const remember = (/** @type {string} */ edit) => keepDeed(opposite, { ...deed, edit });
    const changed = await sendEdit("undo", { edit: deed.edit }, `Could not ${direction} ${describeDeed(deed)}`, remember).catch((error) => {
      if (error instanceof Outage) deeds[direction].push(deed);
      throw error;
    });
    await showSaved(catchUp);
    const part = session.view.parts.findIndex(({ component }) => component === deed.target?.component);
    if (deed.target && part >= 0 && rowOf(deed.target.key)) {
      if (session.open?.key !== deed.target.key) await openStudent(deed.target.key);
      session.part = part;
    }
    const back = element("button", { type: "button", click: () => takeBack(opposite) }, element("kbd", {}, key), ` ${label}`);
    notify(element("span", {}, `${done}${changed > 0 ? "" : " already"}: ${describeDeed(deed, changed)}.`), changed > 0 && back);
  });
}

export function drawUndo() {
  const [button, last] = [byId("undo", HTMLButtonElement), deeds.undo.at(-1)];
  button.disabled = !last;
  button.title = last ? `Undo ${describeDeed(last)}` : "Nothing to undo";
}

addEventListener("pagehide", () => tabMemory.set("deeds", JSON.stringify(deeds)));
