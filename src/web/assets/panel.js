// Beside the code: the mark, the rubric, comments, notes and test results.

import { byId, count, element, fill, rendered } from "../../report/pages/assets/dom.js";
import { addComment, commentToGroup, editItem, editPrivateNote, giveMark, setDone, toggleItem } from "./actions.js";
import { findingsList, nextSuggestion, reasonsFor } from "./findings.js";
import { drawPeople } from "./people.js";
import { isSameMarker, nextUnmarked, stepStudent } from "./roster.js";
import { currentProblems, partName, rowOf, session } from "./session.js";
import { commentBox, goToLine } from "./source.js";

/** @import { CodeView, Item, PartView, Remark, Standing } from "./server.js" */
/** @import { Open } from "./session.js" */

export const ITEM_KEYS = "1234567890";

/**
 * @param {string} key
 * @param {string} label
 * @param {() => void} action
 * @param {string} [look]
 */
function keyButton(key, label, action, look = "") {
  const attributes = { type: "button", id: `key-${key}`, class: look, "aria-keyshortcuts": key, click: () => action() };
  return element("button", attributes, element("kbd", { "aria-hidden": "true" }, key), ` ${label}`);
}

export function drawStudent() {
  const row = rowOf(session.open?.key);
  const problems = currentProblems();
  drawPeople(row);
  fill(
    byId("student", HTMLElement),
    element("h2", { title: row?.shown.name }, row?.shown.name ?? (session.view.students.length > 0 ? "No student is open" : "No students yet")),
    element(
      "p",
      {},
      row?.shown.id && element("span", { class: "soft" }, row.shown.id),
      problems.length === 1 && element("span", { class: "tag" }, problems[0].summary),
      row?.marker && !isSameMarker(row.marker, session.view.marker) && element("span", { class: "tag" }, `share of ${row.marker}`),
    ),
    element(
      "nav",
      { "aria-label": "Other students" },
      keyButton("k", "Previous", () => stepStudent(-1), "quiet"),
      keyButton("j", "Next", () => stepStudent(1), "quiet"),
      keyButton("n", "Next unmarked", nextUnmarked),
    ),
  );
}

/**
 * @param {PartView} part
 * @param {Standing | undefined} standing
 */
function score(part, standing) {
  const current = session.view.parts[session.part];
  const by = standing?.state === "marked" && standing.by ? `, by ${standing.by}` : "";
  return element(
    "div",
    { class: "row" },
    element("div", { class: "part" }, element("h3", {}, partName(current)), element("small", { class: "soft" }, `${part.reason}${by}`)),
    element("p", { id: "score", class: "push" }, element("b", {}, part.marks ?? "–"), element("span", { class: "soft" }, ` / ${current.maximum}`)),
  );
}

/**
 * @param {PartView} part
 * @param {Item} item
 * @param {number} index
 */
function rubricRow(part, item, index) {
  const applied = part.applied.includes(item.id);
  const reasons = applied ? "" : reasonsFor(item.id).join(", ");
  const suggestion = reasons && element("small", { class: "suggested" }, item === nextSuggestion(part) && element("kbd", {}, "e"), ` Suggested by ${reasons}`);
  const toggle = element(
    "button",
    { type: "button", id: `item-${index}`, class: "item", "aria-pressed": `${applied}`, click: () => toggleItem(item.id) },
    element("kbd", {}, ITEM_KEYS[index] ?? "·"),
    element("span", {}, item.text, suggestion),
    element("b", { class: "number" }, applied && "✓ ", `−${item.deduct}`),
  );
  const edit = { type: "button", id: `edit-${index}`, class: "quiet", title: "Edit this item", "aria-label": `Edit: ${item.text}` };
  return element("li", {}, toggle, element("button", { ...edit, click: () => editItem(item) }, "✎"));
}

/**
 * @param {PartView} part
 * @param {Standing} standing
 * @param {string} label
 */
function rubric(part, standing, label) {
  const untouched = part.applied.length === 0 && part.comments.every(({ deduct }) => deduct === 0);
  const finish = standing.changed ? "Keep this mark" : untouched ? "Full marks" : "Finish";
  const isSettled = standing.state === "forfeited" || (standing.state === "marked" && !standing.changed);
  return [
    standing.changed && element("p", { class: "hint" }, element("b", {}, "The code has changed since it was marked. "), "Look at it again."),
    element("ul", { class: "rubric", "aria-label": "Rubric" }, ...part.rubric.map((item, index) => rubricRow(part, item, index))),
    element("small", { class: "soft" }, part.rubric.length === 0 ? "No rubric items yet. Add them as you meet faults." : label),
    element(
      "div",
      { class: "row" },
      isSettled ? keyButton("u", "Unmark", () => setDone(false)) : keyButton("f", finish, () => setDone(true), "primary"),
      keyButton("d", "Give a mark", giveMark),
      keyButton("a", "Add item", editItem),
    ),
  ];
}

/** @param {Open} open */
export function drawPanel({ work, code }) {
  const part = work.parts[session.part];
  const standing = work.standing.at(session.part);
  /** @param {Remark} comment */
  const place = ({ group, file, line }) => (group ? "to a group" : file === null ? "general" : `${code.files[file]?.name}${line ? `:${line}` : ""}`);
  const notes = work.parts.map((each, index) => {
    const label = element("b", {}, `Private, ${partName(session.view.parts[index])}: `);
    return each.private && element("p", { class: "private prose" }, label, each.private);
  });
  fill(
    byId("panel", HTMLElement),
    score(part, standing),
    ...work.flags.map((flag) => element("p", { class: "hint" }, flag)),
    ...(standing && (standing.state !== "forfeited" || part.applied.length > 0 || part.direct !== null) ? rubric(part, standing, work.rubric_label) : []),
    ...part.comments.map((comment) => commentBox(comment, session.part, place(comment))),
    ...notes,
    element("div", { class: "row" }, keyButton("m", "Comment", addComment), keyButton("p", "Private note", editPrivateNote)),
    findingsList(goToLine),
  );
}

/** @param {CodeView} code */
export function drawTests(code) {
  const problems = currentProblems().map((problem) => {
    const section = element("section", { class: "stack" }, rendered(problem.html));
    if (problem.group) {
      const others = `Fails like ${count(problem.group.members.length - 1, "other")}`;
      const button = element("button", { type: "button", click: () => commentToGroup(problem) }, element("kbd", {}, "g"), " Comment to all");
      section.firstElementChild?.after(element("p", { class: "row" }, others, element("span", { class: "push" }, button)));
    }
    return section;
  });
  const notes = code.notes.length > 0 && element("section", { class: "stack" }, element("h3", {}, "Notes on the submission"), ...code.notes.map((note) => element("p", { class: "soft" }, note)));
  fill(byId("tests", HTMLElement), ...problems, notes);
}
