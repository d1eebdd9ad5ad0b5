// The one queue through which every key, move and edit goes, in the order in which they were made.
//
// While a step waits for the server, keys are held, and then pressed on the page as it has become.
// So typing ahead does just what typing slowly would. When a step fails, what was typed after it
// was meant for a page that never was: it is dropped, and so are further keys until the marker
// pauses, clicks or presses Esc.

import { byId } from "../../report/pages/assets/dom.js";
import { alertFailure, showStatus } from "./notices.js";
import { FIELD_KEYS, canWait, isInField, keyName, pressAgain, spelled, typeText } from "./typing.js";

/**
 * @typedef {(error: unknown, dropped: string) => void} Report
 * @typedef {{ run: () => unknown, report: Report, key?: string }} Step
 */

/** Nobody reads a message and answers it in less. */
const PAUSE_MS = 1000;
/** They change no mark and begin no text. */
const MOVING_KEYS = [..."jkn[]/hs?"];

/** There was nowhere to go or nothing to do, so moving on from it is safe. */
export class DeadEnd extends Error {}

export const queue = {
  isBusy: false,
  /** How many steps have begun. */
  turns: 0,
  /** Draws whatever a step has changed. */
  draw: () => {},
};

/** @type {Step[]} */
const steps = [];
/** @type {Step[] | undefined} What the key being pressed asks for. It goes before the later keys. */
let askedByKey;
/** @type {{ error: unknown, report: Report, dropped: string[], at: number } | undefined} */
let halt;

/**
 * Runs `run` at once if nothing is under way, and otherwise after all that is.
 * @param {() => unknown} run
 * @param {Report} report
 * @param {string} [key] The key that it presses.
 */
export function inTurn(run, report = alertFailure, key) {
  (askedByKey ?? steps).push({ run, report, key });
  if (!queue.isBusy) runSteps();
}

/** @param {boolean} isBusy */
function setBusy(isBusy) {
  queue.isBusy = isBusy;
  byId("marking", HTMLElement).ariaBusy = `${isBusy}`;
}

async function runSteps() {
  setBusy(true);
  for (let step; (step = steps.shift()); ) {
    queue.turns++;
    try {
      await step.run();
    } catch (error) {
      haltKeys(error, step.report);
    }
    // A mistake in drawing must not leave the keys held for ever.
    try {
      if (!step.key) queue.draw();
    } catch (error) {
      reportError(error);
    }
  }
  setBusy(false);
}

/**
 * Reports what the marker could not foresee, and drops what they typed without having seen it.
 * @param {unknown} error
 * @param {Report} report
 */
export function haltKeys(error, report) {
  halt = { error, report, dropped: [], at: Date.now() };
  report(error, "");
  if (movesOn(steps[0]?.key)) halt = undefined;
  else for (const { key } of steps.splice(0)) drop(key ?? "(a click)");
}

/** @param {string | undefined} key */
const movesOn = (key) => halt?.error instanceof DeadEnd && halt.dropped.length === 0 && MOVING_KEYS.includes(key ?? "");

/** @param {string} key */
function drop(key) {
  if (!halt) return;
  halt.dropped.push(key);
  halt.at = Date.now();
  halt.report(halt.error, `What you typed after that was dropped: ${spelled(halt.dropped)}`);
  showStatus("failed", "✕ Not saved");
}

/** @param {string} key Typed since the failure was shown. */
function answersFailure(key) {
  const corrects = halt?.dropped.length === 0 && isInField() && FIELD_KEYS.includes(key);
  return key === "Escape" || corrects || movesOn(key) || Date.now() - (halt?.at ?? 0) > PAUSE_MS;
}

/**
 * Keeps a key from the page, if it must wait or be dropped.
 * @param {Event} event
 * @param {string} key
 * @param {() => void} press
 */
function hold(event, key, press) {
  // A key that is held down answers nothing, and must not pile up.
  const repeats = event instanceof KeyboardEvent && event.repeat;
  if (halt && !repeats && answersFailure(key)) halt = undefined;
  if (askedByKey || !(halt || queue.isBusy)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (repeats) return;
  if (halt) return drop(key);
  const run = () => {
    askedByKey = [];
    try {
      press();
    } finally {
      steps.unshift(...askedByKey);
      askedByKey = undefined;
    }
  };
  inTurn(run, alertFailure, key);
}

addEventListener("keydown", (event) => canWait(keyName(event)) && hold(event, keyName(event), () => pressAgain(event)), true);
addEventListener(
  "paste",
  (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    hold(event, "(pasted text)", () => typeText(text));
  },
  true,
);
addEventListener("pointerdown", () => (halt = undefined), true);
addEventListener("beforeunload", (event) => {
  if (steps.length > 0 || byId("status", HTMLElement).dataset.kind === "saving") event.preventDefault();
});
