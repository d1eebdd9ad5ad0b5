// What the grader found in the code: a mending edit, broken rules and style findings.

import { element } from "../../report/pages/assets/dom.js";
import { applyItem } from "./actions.js";
import { DeadEnd } from "./queue.js";
import { onTarget, saveWork } from "./saving.js";
import { currentProblems, partName, session } from "./session.js";

/** @import { FindingGroup, FoundEdit, PartView } from "./server.js" */

const findingGroups = () => currentProblems().flatMap(({ findings }) => findings.groups);

/**
 * The findings that speak for a rubric item. A source that several problems share counts once.
 * @param {string} item
 */
export const reasonsFor = (item) => [...new Set(findingGroups().flatMap((group) => (group.item === item ? group.title : [])))];

/**
 * The item that `e` would apply.
 * @param {PartView} part
 */
export const nextSuggestion = (part) => part.rubric.find(({ id }) => !part.applied.includes(id) && reasonsFor(id).length > 0);

export function acceptSuggestion() {
  onTarget((target) => {
    const item = session.open && nextSuggestion(session.open.work.parts[session.part]);
    if (!item) throw new DeadEnd(`No rubric item is left to suggest for ${partName(target)}.`);
    return applyItem(target, item, true);
  });
}

/**
 * The comment that was made of it stands in its place, even if the marker has added to it.
 * @param {FoundEdit} edit
 */
function isCommented({ file, line, comment: text }) {
  const opening = text.slice(0, text.indexOf("."));
  const comments = session.open?.work.parts.flatMap((part) => part.comments) ?? [];
  return comments.some((comment) => comment.file === file && comment.line === line && comment.text.startsWith(opening));
}

/** The edits that are not yet comments. */
export const openEdits = () => currentProblems().flatMap(({ findings: { edit } }) => (edit && !isCommented(edit) ? edit : []));

/** @param {FoundEdit} [chosen] Without one, the first. */
export function acceptEdit(chosen) {
  onTarget((target) => {
    const edit = openEdits().find((each) => !chosen || each === chosen);
    if (!edit) throw new DeadEnd("There is no mending edit here that is not a comment already.");
    const { comment: text, file, line } = edit;
    return saveWork(target, { kind: "add-comment", text, deduct: "", file, line }, `the comment on the edit to line ${line}`);
  });
}

/** @param {FoundEdit} edit */
function editBox(edit) {
  const key = edit === openEdits()[0] && element("kbd", {}, "b");
  const accept = element("button", { type: "button", click: () => acceptEdit(edit) }, key, " Make it a comment");
  return element("div", { class: "finding mend" }, element("p", { class: "prose" }, edit.text, element("small", { class: "soft" }, edit.worth)), accept);
}

/** Each with the line that it goes under. */
export function findingBoxes() {
  const places = findingGroups().flatMap(({ rule, places: all }) => all.map((place) => ({ ...place, rule })));
  const distinct = new Map(places.map((place) => [JSON.stringify(place), place]));
  const notes = [...distinct.values()].map(({ file, line, text, rule }) => {
    const box = element("p", { class: rule ? "finding" : "finding broken" }, rule && element("b", {}, `${rule} `), text);
    return { file, line, box };
  });
  return [...openEdits().map((edit) => ({ file: edit.file, line: edit.line, box: editBox(edit) })), ...notes];
}

/**
 * The list beside the code, by rule.
 * @param {(file: number, line: number) => void} goTo
 */
export function findingsList(goTo) {
  /** @param {{ file: number, line: number }} place */
  const link = ({ file, line }) => {
    const title = `${session.open?.code.files[file].name}, line ${line}`;
    return element("button", { type: "button", class: "link", title, "aria-label": title, click: () => goTo(file, line) }, line);
  };
  /** @param {FindingGroup} group */
  const row = ({ rule, title, places }) => {
    const lines = new Map(places.map((place) => [`${place.file} ${place.line}`, place]));
    return element("li", {}, element("span", { class: rule ? "" : "lost" }, title), ...[...lines.values()].map(link));
  };
  const edits = openEdits().map((edit) => element("li", {}, element("span", {}, element("kbd", {}, "b"), " One edit helps, at line"), link(edit)));
  const rows = [...edits, ...findingGroups().map(row)];
  const known = new Set(session.open?.work.parts.flatMap(({ rubric }) => rubric.map(({ id }) => id)));
  const untied = findingGroups().flatMap(({ rule, item }) => (item && !known.has(item) ? `${rule} is tied to “${item}”, which is not in the rubric.` : []));
  const notes = [...new Set([...currentProblems().flatMap(({ findings }) => findings.notes), ...untied])].map((note) => element("p", { class: "soft" }, note));
  if (rows.length + notes.length === 0) return false;
  return element("section", { id: "findings", class: "stack" }, element("h3", {}, "Found in the code"), element("ul", {}, ...rows), ...notes);
}
