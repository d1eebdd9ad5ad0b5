// The student's code, with the comments at their lines.

import { byId, element, fill, rendered } from "../../report/pages/assets/dom.js";
import { addComment, editComment } from "./actions.js";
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
  const { name, lines } = code.files[file];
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
  };
  const toggle = () => {
    if (body.hasChildNodes()) return;
    drawLines();
    drawLineComments();
  };
  if (open) drawLines();
  const title = element("summary", {}, name, element("small", { class: "soft" }, ` ${lines.length} lines`));
  return element("details", { open, toggle }, title, body);
}

/**
 * The current problem's files come first, and the others are folded away.
 * @param {CodeView} code
 */
export function drawSource(code) {
  const own = new Set(currentProblems().flatMap(({ files }) => files));
  const showAll = own.size === 0 || !session.view.parts[session.part].problem;
  const order = [...new Set([...own, ...code.files.keys()])];
  fill(source, ...order.map((file) => fileBox(code, file, showAll || own.has(file))));
  if (order.length === 0) fill(source, element("p", { class: "empty soft" }, "No source files were handed in."));
  source.scrollTop = 0;
  drawCursor();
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
    { class: "remark" },
    element(
      "p",
      { class: "prose" },
      comment.deduct > 0 && element("b", { class: "lost" }, `−${comment.deduct} `),
      comment.text,
      element("small", { class: "soft" }, byline),
    ),
    part === session.part && element("button", { type: "button", id, class: "quiet", click: () => editComment(comment) }, "Edit"),
  );
}

export function drawLineComments() {
  for (const old of source.querySelectorAll(".remark")) old.remove();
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
 * Without a cursor yet, it starts at the first line in view.
 * @param {number} by
 */
export function moveCursor(by) {
  const lines = [...source.querySelectorAll("details[open] .line")];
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
