// Starts the marking page: its keys, its drawing, and its watch for changes made elsewhere.

import { byId, element, fill, isShortcut } from "../../report/pages/assets/dom.js";
import { addComment, commentToGroup, editItem, editPrivateNote, giveMark, setDone, toggleItem } from "./actions.js";
import { showChanges } from "./changes.js";
import { acceptEdit, acceptSuggestion } from "./findings.js";
import { banner, endOutage, reason } from "./notices.js";
import { ITEM_KEYS, drawPanel, drawStudent, drawTests } from "./panel.js";
import { showProgress } from "./progress.js";
import { inTurn, queue } from "./queue.js";
import { choosePart, drawParts, drawRoster, drawShares, isToDo, listed, nextUnmarked, openFound, search, share, stepStudent } from "./roster.js";
import { drawUndo, takeBack } from "./saving.js";
import { memory } from "./server.js";
import { adopt, catchUp, fetchNewer, move, openStudent, rowOf, session } from "./session.js";
import { commentAtCursor, drawLineComments, drawSource, moveCursor, nextAttachment, source } from "./source.js";
import { isInField, keyName, pressAgain } from "./typing.js";

const WATCH_INTERVAL_MS = 2000;
const LINES_WITH_SHIFT = 10;

/** @type {{ code?: object, work?: object, part?: number }} */
let onScreen = {};
let hasStarted = false;

queue.draw = () => {
  const { open, part } = session;
  const focused = document.activeElement;
  drawShares();
  drawParts();
  drawRoster();
  drawStudent();
  drawUndo();
  fill(byId("hide-names", HTMLElement), element("kbd", {}, "h"), session.hideNames ? " Show names" : " Hide names");
  if (open) {
    const moved = onScreen.code !== open.code || onScreen.part !== part;
    if (moved) {
      drawSource(open.code);
      drawTests(open.code);
      byId("judging", HTMLElement).scrollTop = 0;
      history.replaceState(null, "", `#${open.key}/${part}`);
    }
    if (moved || onScreen.work !== open.work) {
      drawPanel(open);
      drawLineComments();
    }
    onScreen = { ...open, part };
  } else {
    for (const id of ["source", "panel", "tests"]) fill(byId(id, HTMLElement));
    onScreen = {};
  }
  // Drawing replaces buttons; the keyboard should stay where it was.
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? source).focus({ preventScroll: true });
};

function toggleNames() {
  move(async () => {
    session.hideNames = !session.hideNames;
    memory.set("hide", `${session.hideNames}`);
    search.value = "";
    // A closed window still holds what it last showed.
    for (const id of ["editor-title", "form", "changes-body"]) fill(byId(id, HTMLElement));
    session.view = { ...session.view, stamp: "", results: "" };
    await catchUp();
  });
}

const showHelp = () => byId("help", HTMLDialogElement).showModal();

/** @type {Record<string, (() => void) | undefined>} */
const shortcuts = {
  ...Object.fromEntries([...ITEM_KEYS].map((key, index) => [key, () => toggleItem(index)])),
  e: acceptSuggestion,
  b: () => acceptEdit(),
  f: () => setDone(true),
  u: () => setDone(false),
  z: () => takeBack("undo"),
  y: () => takeBack("redo"),
  n: nextUnmarked,
  j: () => stepStudent(1),
  k: () => stepStudent(-1),
  "]": () => choosePart((part) => part + 1),
  "[": () => choosePart((part) => part - 1),
  c: commentAtCursor,
  m: addComment,
  g: commentToGroup,
  p: editPrivateNote,
  d: giveMark,
  a: editItem,
  t: () => byId("tests", HTMLElement).querySelector("summary")?.focus(),
  o: () => inTurn(nextAttachment),
  v: () => showChanges(),
  s: showProgress,
  h: toggleNames,
  "/": () => {
    search.focus();
    search.select();
  },
  "?": showHelp,
};

document.addEventListener("keydown", (event) => {
  if (keyName(event) === "Ctrl+z" && !event.shiftKey && !event.repeat && !isInField() && !document.querySelector("dialog[open]")) takeBack("undo");
  if (!isShortcut(event) || !hasStarted) return;
  const lines = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const action = shortcuts[event.key.toLowerCase()];
  const isReadingTests = event.target instanceof Element && event.target.closest("#tests");
  if (event.key === "Escape") source.focus();
  else if (lines && !isReadingTests) moveCursor(lines * (event.shiftKey ? LINES_WITH_SHIFT : 1));
  else if (!action) return;
  // A key held down must not flick an item on and off.
  else if (!event.repeat || "jk".includes(event.key)) action();
  event.preventDefault();
});

search.addEventListener("input", drawRoster);
search.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    search.value = "";
    source.focus();
    drawRoster();
  } else if (event.key === "Enter" && !event.isComposing) openFound();
});
share.addEventListener("change", () => {
  source.focus();
  queue.draw();
});
// The menu keeps only the keys that work it.
share.addEventListener("keydown", (event) => {
  if (!shortcuts[keyName(event)] && event.key !== "Escape") return;
  event.preventDefault();
  source.focus();
  pressAgain(event);
});
// The second click of a double one would land on whatever the first had put there.
byId("panel", HTMLElement).addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
byId("undo", HTMLElement).addEventListener("click", () => takeBack("undo"));
byId("hide-names", HTMLElement).addEventListener("click", toggleNames);
byId("show-progress", HTMLElement).addEventListener("click", showProgress);
byId("show-help", HTMLElement).addEventListener("click", showHelp);

/**
 * What it finds is shown only if the marker has begun nothing meanwhile. So an open form keeps its
 * old revision, and saving notices any clash.
 */
async function watch() {
  const isIdle = () => !queue.isBusy && !byId("editor", HTMLDialogElement).open;
  try {
    if (!hasStarted && isIdle()) inTurn(start);
    else if (!document.hidden && isIdle()) {
      const { turns } = queue;
      const loaded = await fetchNewer();
      if (isIdle() && turns === queue.turns) {
        endOutage();
        if (loaded) inTurn(() => adopt(loaded));
      }
      const { trouble } = loaded?.view ?? session.view;
      banner("trouble", trouble && `Marks are saved, but marks.csv and the feedback are behind: ${trouble}`);
    }
  } catch (error) {
    banner("trouble", `This page may be out of date: ${reason(error)}`);
  }
  setTimeout(watch, WATCH_INTERVAL_MS);
}

async function start() {
  await catchUp();
  const draftPlace = memory.get("draft-place");
  const place = location.hash || draftPlace || "";
  const [key, part] = place.slice(1).split("/");
  if (session.view.parts[Number(part)]) session.part = Number(part);
  drawShares();
  const first = rowOf(key) ?? listed().find(isToDo) ?? listed()[0];
  if (first) await openStudent(first.key);
  hasStarted = true;
  banner("alert", place === draftPlace ? "You left a draft here. Open the same comment or note again to save or discard it." : null);
  memory.set("draft-place", null);
  source.focus({ preventScroll: true });
}

if (session.hideNames) memory.set("hide", "true");
watch();
