// The student's code, with the comments and findings at their lines.

import { byId, count, element, fill, rendered } from "../../report/pages/assets/dom.js";
import { addComment, editComment } from "./actions.js";
import { attachmentBoxes, bringToTop } from "./attachments.js";
import { showChanges } from "./changes.js";
import { findingBoxes } from "./findings.js";
import { currentProblems, partName, session } from "./session.js";

/** @import { CodeView, Remark } from "./server.js" */

export const source = byId("source", HTMLElement);

/**
 * @param {number} file
 * @param {number} line
 */
const lineElement = (file, line) => document.getElementById(`line-${file}-${line}`);

/**
 * Lines are drawn when the file is first opened.
 * @param {CodeView} code
 * @param {number} file
 * @param {boolean} open
 */
function fileBox(code, file, open) {
  const { name, lines, cut } = code.files[file];
  const body = element("div", { class: "lines" });
  const drawLines = () => {
    const rows = lines.map((html, index) =>
      element(
        "div",
        { class: "line", id: `line-${file}-${index + 1}`, "data-file": file, "data-line": index + 1 },
        element("span", { title: "Comment on this line" }, index + 1),
        element("code", {}, rendered(html)),
      ),
    );
    for (const row of rows) body.append(row);
    if (cut) body.append(element("p", { class: "hint" }, cut));
  };
  const toggle = () => {
    if (body.hasChildNodes()) return;
    drawLines();
    drawLineComments();
  };
  if (open) drawLines();
  const title = element("summary", {}, name, element("small", { class: "soft" }, ` ${count(lines.length, "line")}`));
  return element("details", { open, toggle, id: `file-${file}` }, title, body);
}

/** @type {HTMLDetailsElement[]} What else was handed in. */
let otherBoxes = [];

/** @param {HTMLDetailsElement} box */
function goToBox(box) {
  for (const other of otherBoxes) other.toggleAttribute("data-chosen", other === box);
  box.open = true;
  // Text is drawn as the box opens, and until then there may be no room to scroll.
  box.dispatchEvent(new Event("toggle"));
  const first = box.querySelector(":scope > .lines > .line");
  if (first instanceof HTMLElement) putCursor(first);
  bringToTop(box);
  source.focus({ preventScroll: true });
}

/** After the last of them, it returns to the source. */
export function nextAttachment() {
  const next = otherBoxes.at(otherBoxes.findIndex((box) => box.hasAttribute("data-chosen")) + 1);
  if (next) return goToBox(next);
  otherBoxes.at(-1)?.removeAttribute("data-chosen");
  source.scrollTop = 0;
}

/**
 * The line above the source that leads to the other files, and to earlier versions.
 * @param {{ name: string, box: HTMLDetailsElement }[]} others
 * @param {boolean} hasEarlier
 */
function contents(others, hasEarlier) {
  const hint = element("span", { class: "soft" }, element("kbd", {}, "o"), " Also handed in");
  const buttons = others.map(({ name, box }) => element("button", { type: "button", click: () => goToBox(box) }, name));
  const changes = element("button", { type: "button", class: "push", click: () => showChanges() }, element("kbd", {}, "v"), " What changed");
  const items = [...(others.length > 0 ? [hint, ...buttons] : []), ...(hasEarlier ? [changes] : [])];
  return items.length > 0 && element("nav", { class: "contents row", "aria-label": "Other files and versions" }, ...items);
}

/**
 * The current problem's files come first, and the others are folded away.
 * @param {CodeView} code
 */
export function drawSource(code) {
  const own = new Set(currentProblems().flatMap(({ files }) => files));
  const showAll = own.size === 0 || !session.view.parts[session.part].problem;
  const attached = new Set(code.attachments.map(({ file }) => file));
  const order = [...new Set([...own, ...code.files.keys()])].filter((file) => !attached.has(file));
  const others = attachmentBoxes(code, order.length === 0, (file, open) => fileBox(code, file, open));
  otherBoxes = others.map(({ box }) => box);
  fill(
    source,
    contents(others, code.earlier_versions > 0 || Boolean(session.open?.work.standing.some(({ changed }) => changed))),
    order.length === 0 && element("p", { class: "empty soft" }, "No source files were handed in."),
    ...order.map((file) => fileBox(code, file, showAll || own.has(file))),
    ...otherBoxes,
  );
  source.scrollTop = 0;
  drawCursor();
}

/** @param {NonNullable<Remark["adrift"]>} adrift */
function driftNote({ words, since }) {
  const old = element("button", { type: "button", class: "link", click: () => showChanges(since ?? undefined) }, "See what changed");
  return element("small", { class: "drift" }, `${words[0].toUpperCase()}${words.slice(1)}\n`, old);
}

/**
 * @param {Remark} comment
 * @param {number} part
 * @param {string} [place]
 */
export function commentBox(comment, part, place) {
  const id = `comment-${place ? "listed" : "placed"}-${session.open?.work.parts[part].comments.indexOf(comment)}`;
  const byline = [place, part !== session.part && partName(session.view.parts[part]), comment.by].filter(Boolean).join(" · ");
  return element(
    "div",
    { class: comment.adrift ? "remark adrift" : "remark" },
    element(
      "p",
      { class: "prose" },
      comment.deduct > 0 && element("b", { class: "lost" }, `−${comment.deduct} `),
      comment.text,
      element("small", { class: "soft" }, byline),
      comment.adrift && driftNote(comment.adrift),
    ),
    part === session.part && element("button", { type: "button", id, class: "quiet", click: () => editComment(comment) }, "Edit"),
  );
}

export function drawLineComments() {
  for (const old of source.querySelectorAll(".remark, .finding")) old.remove();
  for (const { file, line, box } of findingBoxes().reverse()) lineElement(file, line)?.after(box);
  session.open?.work.parts.forEach(({ comments }, part) => {
    for (const comment of [...comments].reverse()) {
      if (comment.file !== null && comment.line !== null) lineElement(comment.file, comment.line)?.after(commentBox(comment, part));
    }
  });
}

function drawCursor() {
  source.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const line = session.cursor && lineElement(session.cursor.file, session.cursor.line);
  line?.setAttribute("aria-current", "true");
  line?.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} line */
function putCursor(line) {
  session.cursor = { file: Number(line.dataset.file), line: Number(line.dataset.line) };
  drawCursor();
}

/**
 * @param {number} file
 * @param {number} line
 */
export function goToLine(file, line) {
  const box = document.getElementById(`file-${file}`);
  box?.setAttribute("open", "");
  box?.dispatchEvent(new Event("toggle"));
  session.cursor = { file, line };
  drawCursor();
  lineElement(file, line)?.scrollIntoView({ block: "center" });
  source.focus({ preventScroll: true });
}

/**
 * Without a cursor yet, it starts at the first line in view.
 * @param {number} by
 */
export function moveCursor(by) {
  const lines = [...source.querySelectorAll(".line:not(details:not([open]) .line)")];
  const here = lines.findIndex((line) => line.hasAttribute("aria-current"));
  const top = source.getBoundingClientRect().top;
  const line =
    here < 0 ? lines.find((each) => each.getBoundingClientRect().top >= top) : lines[Math.max(0, Math.min(here + by, lines.length - 1))];
  if (line instanceof HTMLElement) putCursor(line);
}

export function commentAtCursor() {
  if (!session.cursor) moveCursor(0);
  addComment(session.cursor);
}

source.addEventListener("click", ({ target }) => {
  const line = target instanceof Element && target.closest(".line");
  if (!(line instanceof HTMLElement)) return;
  putCursor(line);
  if (target === line.firstElementChild) commentAtCursor();
});
