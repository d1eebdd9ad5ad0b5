// Starts the marking page: its keys, its drawing, and its watch for changes made elsewhere.

import { byId, element, fill, isShortcut } from "../../report/pages/assets/dom.js";
import { addComment, commentToGroup, editItem, editPrivateNote, giveMark, setDone, toggleItem } from "./actions.js";
import { showChanges } from "./changes.js";
import { ITEM_KEYS, drawPanel, drawStudent, drawTests } from "./panel.js";
import { showProgress } from "./progress.js";
import { choosePart, drawParts, drawRoster, drawShares, isToDo, listed, nextUnmarked, search, share, stepStudent } from "./roster.js";
import { memory } from "./server.js";
import { adopt, banner, catchUp, currentProblems, inTurn, isBusy, isMoving, move, newerClass, openStudent, reason, session } from "./session.js";
import { commentAtCursor, drawLineComments, drawSource, moveCursor, nextAttachment, source } from "./source.js";

const WATCH_INTERVAL_MS = 2000;
const LINES_WITH_SHIFT = 10;

/** @type {{ code?: object, work?: object, part?: number }} */
let onScreen = {};

session.draw = () => {
  const { open, part } = session;
  const focused = document.activeElement;
  drawShares();
  drawParts();
  drawRoster();
  drawStudent();
  fill(byId("hide-names", HTMLElement), element("kbd", {}, "h"), session.hideNames ? " Show names" : " Hide names");
  if (open) {
    const moved = onScreen.code !== open.code || onScreen.part !== part;
    if (moved) {
      drawSource(open.code);
      drawTests(open.code);
      history.replaceState(null, "", `#${open.key}/${part}`);
    }
    if (moved || onScreen.work !== open.work) {
      drawPanel(open);
      drawLineComments();
    }
    onScreen = { ...open, part };
  }
  // Drawing replaces buttons; the keyboard should stay where it was.
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? source).focus({ preventScroll: true });
};

function toggleNames() {
  move(async () => {
    session.hideNames = !session.hideNames;
    memory.set("hide", `${session.hideNames}`);
    search.value = "";
    session.view = { ...session.view, stamp: "", results: "" };
    await catchUp();
  });
}

const showHelp = () => byId("help", HTMLDialogElement).showModal();

/** @type {string | undefined} Typed for a form that is still waiting for its student to load. */
let typedAhead;

/**
 * Opens a form once the right student is on the screen. Letters typed meanwhile go into it,
 * rather than being taken for shortcuts.
 * @param {() => void} open
 */
async function whenSettled(open) {
  if (!isMoving()) return open();
  typedAhead = "";
  if (await inTurn(() => {})) open();
  const field = document.querySelector("#editor[open] :is(textarea, input)");
  if (typedAhead && (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement)) {
    field.setRangeText(typedAhead, field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  typedAhead = undefined;
}

/** @type {Record<string, (() => void) | undefined>} */
const shortcuts = {
  ...Object.fromEntries([...ITEM_KEYS].map((key, index) => [key, () => toggleItem(({ rubric }) => rubric[index]?.id)])),
  f: () => setDone(true),
  u: () => setDone(false),
  n: nextUnmarked,
  j: () => stepStudent(1),
  k: () => stepStudent(-1),
  "]": () => choosePart((part) => part + 1),
  "[": () => choosePart((part) => part - 1),
  c: () => whenSettled(commentAtCursor),
  m: () => whenSettled(addComment),
  g: () => whenSettled(() => commentToGroup(currentProblems().find(({ group }) => group))),
  p: () => whenSettled(editPrivateNote),
  d: () => whenSettled(giveMark),
  a: () => whenSettled(editItem),
  t: () => byId("tests", HTMLElement).querySelector("summary")?.focus(),
  o: () => inTurn(nextAttachment),
  v: () => showChanges(),
  s: showProgress,
  h: toggleNames,
  "/": () => search.focus(),
  "?": showHelp,
};

document.addEventListener("keydown", (event) => {
  if (!isShortcut(event) || !session.open) return;
  const lines = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const action = shortcuts[event.key.toLowerCase()];
  const isReadingTests = event.target instanceof Element && event.target.closest("#tests");
  if (typedAhead !== undefined) typedAhead += event.key.length === 1 ? event.key : "";
  else if (event.key === "Escape") source.focus();
  else if (lines && !isReadingTests) moveCursor(lines * (event.shiftKey ? LINES_WITH_SHIFT : 1));
  else if (!action) return;
  // A key held down must not flick an item on and off.
  else if (!event.repeat || "jk".includes(event.key)) action();
  event.preventDefault();
});

search.addEventListener("input", drawRoster);
search.addEventListener("keydown", ({ key }) => {
  const [first] = listed();
  if (key === "Enter" && first) move(() => openStudent(first.key));
  if (key === "Enter" || key === "Escape") source.focus();
});
share.addEventListener("change", session.draw);
byId("hide-names", HTMLElement).addEventListener("click", toggleNames);
byId("show-progress", HTMLElement).addEventListener("click", showProgress);
byId("show-help", HTMLElement).addEventListener("click", showHelp);
addEventListener("beforeunload", (event) => {
  if (byId("status", HTMLElement).dataset.kind === "saving") event.preventDefault();
});

/** While a form is open the page keeps its old revision, so that saving notices any clash. */
async function watch() {
  const isIdle = () => !isBusy() && !byId("editor", HTMLDialogElement).open;
  try {
    const asked = session.view;
    const view = document.hidden || !isIdle() ? null : await newerClass();
    if (view && isIdle() && asked === session.view) await inTurn(() => adopt(view), (message) => banner("trouble", message));
    const { trouble } = session.view;
    if (isIdle()) banner("trouble", trouble && `Marks are saved, but marks.csv and the feedback are behind: ${trouble}`);
  } catch (error) {
    banner("trouble", `This page may be out of date: ${reason(error)}`);
  }
  setTimeout(watch, WATCH_INTERVAL_MS);
}

move(async () => {
  const draftPlace = memory.get("draft-place");
  const place = location.hash || draftPlace || "";
  const [key, part] = place.slice(1).split("/");
  if (place === draftPlace) banner("alert", "You left a draft here. Open the same comment or note again to save or discard it.");
  memory.set("draft-place", null);
  await catchUp();
  if (session.view.parts[Number(part)]) session.part = Number(part);
  drawShares();
  const first = session.view.students.find((row) => row.key === key) ?? listed().find(isToDo) ?? listed()[0];
  if (first) await openStudent(first.key);
  source.focus({ preventScroll: true });
}).then(watch);
