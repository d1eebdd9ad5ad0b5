// Pressing a key later than it was typed. A browser does nothing for such a key by itself.

import { isChord } from "../../report/pages/assets/dom.js";

/** @type {Record<string, string | undefined>} */
const FIELD_COMMANDS = { Backspace: "delete", Delete: "forwardDelete", "Ctrl+a": "selectAll", "Ctrl+z": "undo" };
/** @type {Record<string, ["backward" | "forward", string] | undefined>} */
const CARET_MOVES = {
  ArrowLeft: ["backward", "character"],
  ArrowRight: ["forward", "character"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};
/** They correct or send what a field holds, and mean nothing to the page. */
export const FIELD_KEYS = ["Enter", "Tab", ...Object.keys(FIELD_COMMANDS), ...Object.keys(CARET_MOVES)];

/** @param {KeyboardEvent} event */
export const keyName = (event) => (isChord(event) ? `Ctrl+${event.key}` : event.key);

/** @param {string} name */
const isCharacter = (name) => [...name].length === 1;

/** @param {string} name Other keys, such as Shift or F5, are the browser's. */
export const canWait = (name) => isCharacter(name) || [...FIELD_KEYS, "Escape", "ArrowUp", "ArrowDown"].includes(name);

export const isInField = () => Boolean(document.activeElement?.matches("textarea, input:not([type=checkbox])"));

/** @param {string} text */
export const typeText = (text) => isInField() && document.execCommand("insertText", false, text);

/** @param {KeyboardEvent} typed */
export function pressAgain(typed) {
  const { key, shiftKey } = typed;
  const name = keyName(typed);
  const target = document.activeElement ?? document.body;
  const event = new KeyboardEvent("keydown", { key, shiftKey, ctrlKey: isChord(typed), bubbles: true, cancelable: true });
  if (!target.dispatchEvent(event)) return;
  const [command, caretMove] = [FIELD_COMMANDS[name], CARET_MOVES[name]];
  if (name === "Tab") moveFocus(target, shiftKey ? -1 : 1);
  else if (name === "Escape") target.closest("dialog")?.close();
  else if (name === "Enter" && target instanceof HTMLInputElement) target.form?.requestSubmit();
  else if (!isInField()) {
    if (["Enter", " "].includes(name) && target instanceof HTMLElement && target.matches("button, summary, input")) target.click();
  } else if (command) document.execCommand(command);
  else if (caretMove) getSelection()?.modify(shiftKey ? "extend" : "move", ...caretMove);
  else if (name === "Enter") typeText("\n");
  else if (isCharacter(name)) typeText(name);
}

/**
 * @param {Element} from
 * @param {1 | -1} direction
 */
function moveFocus(from, direction) {
  const stops = (from.closest("dialog") ?? document).querySelectorAll("a[href], button:enabled, input, select, summary, textarea, [tabindex='0']");
  const shown = [...stops].filter((stop) => stop.checkVisibility());
  const next = shown.at((shown.indexOf(from) + direction) % shown.length);
  if (next instanceof HTMLElement) next.focus();
  if (next instanceof HTMLInputElement) next.select();
}

/** @param {string[]} names Characters run together, as in "jd15 Enter". */
export const spelled = (names) => names.map((name) => (isCharacter(name) ? name : ` ${name} `)).join("").replace(/ +/g, " ").trim();
