// What the page tells the marker: whether their work is saved, what went wrong, and what was undone.

import { byId, fill } from "../../report/pages/assets/dom.js";

/** @import { Child } from "../../report/pages/assets/dom.js" */

/** The server or the markers' files are out of order, which the page's watch will see the end of. */
export class Outage extends Error {}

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
export function showStatus(kind, text) {
  const status = byId("status", HTMLElement);
  status.dataset.kind = kind;
  fill(status, text);
}

/** @param {Child[]} message It floats, so that nothing moves under the pointer. */
export const notify = (...message) => fill(byId("notice", HTMLElement), ...message);

/** @type {string | undefined} While the alert is about an outage: what will be left to say after it. */
let afterOutage;

/**
 * @param {unknown} error
 * @param {string} dropped A sentence on the keys that it cost, if any.
 */
export function alertFailure(error, dropped) {
  const cause = reason(error);
  banner("alert", `${cause[0].toUpperCase()}${cause.slice(1)}${dropped && `\n${dropped}`}`);
  afterOutage = error instanceof Outage ? `That is mended. Look whether your last step was made, and repeat it if not. ${dropped}` : undefined;
  notify();
}

export function endOutage() {
  const message = afterOutage;
  if (!message) return;
  clearNotices();
  notify(message);
}

export function clearNotices() {
  afterOutage = undefined;
  banner("alert", null);
  notify();
}
