// Everything that a marker can change.

import { count, element, rendered } from "../../report/pages/assets/dom.js";
import { openForm } from "./form.js";
import { currentProblems, partName, save, saveWork, session } from "./session.js";

/** @import { Item, PartView, ProblemView, Remark } from "./server.js" */
/** @import { Form, Submit } from "./form.js" */

/** @type {Form["fields"]} */
const COMMENT_FIELDS = [
  { name: "text", label: "For the student to read", kind: "prose" },
  { name: "deduct", label: "Marks to deduct, if any", kind: "number" },
];

const currentPart = () => session.open?.work.parts[session.part];
const currentName = () => partName(session.view.parts[session.part]);
const isComponent = () => Boolean(session.view.parts[session.part]?.component);

/** Its code is missing or does not compile, so it is 0 whatever a marker says. */
const isForfeited = () => session.open?.work.standing[session.part]?.state === "forfeited";

/** @param {string} kind */
const draftName = (kind) => `draft/${session.open?.key}/${currentName()}/${kind}`;

/** @param {{ text: string, deduct: number } | undefined} source */
const textAndDeduction = (source) => ({ text: source?.text ?? "", deduct: source?.deduct ? `${source.deduct}` : "" });

/** @param {(part: PartView) => string | undefined} choose The item's id. */
export function toggleItem(choose) {
  saveWork((part) => {
    const id = choose(part);
    const applied = id !== undefined && !part.applied.includes(id);
    return id === undefined || (applied && isForfeited()) ? undefined : { kind: "item", id, applied };
  });
}

/** @param {boolean} done */
export function setDone(done) {
  saveWork(() => (isComponent() && !(done && isForfeited()) ? { kind: "done", done } : undefined));
}

/** @param {{ file: number, line: number }} [place] */
export function addComment(place) {
  const file = place && session.open?.code.files[place.file];
  openForm({
    title: place && file ? `Comment on ${file.name}, line ${place.line}` : `Comment on ${currentName()}`,
    draft: draftName(`comment/${place?.file}/${place?.line}`),
    about: place && file && element("pre", {}, element("code", {}, rendered(file.lines[place.line - 1]))),
    fields: COMMENT_FIELDS,
    saved: () => ({}),
    submit: (values, failed) => saveWork(() => ({ kind: "add-comment", ...values, ...place }), failed),
  });
}

/** @param {Remark} comment */
export function editComment(comment) {
  const { text, file, line } = comment;
  /** @param {PartView} part Others may have added or removed comments since the form opened. */
  const position = (part) => part.comments.findIndex((other) => other.text === text && other.file === file && other.line === line);
  /** @type {Submit} */
  const remove = (_, failed) =>
    saveWork((part) => (position(part) < 0 ? undefined : { kind: "delete-comment", index: position(part) }), failed);
  /** @type {[string, Submit][]} */
  const others = [["Delete", remove]];
  for (const { id, group } of line === null ? currentProblems() : []) {
    if (!group) continue;
    others.push([`Delete for the ${id} group`, (_, failed) => saveGroup(group.members, { text, deduct: "" }, true, failed)]);
  }
  openForm({
    title: "Edit comment",
    draft: draftName(`edit/${file}/${line}/${text}`),
    fields: COMMENT_FIELDS,
    saved: () => textAndDeduction(currentPart()?.comments.find((other) => other.text === text && other.line === line)),
    submit: (values, failed) =>
      saveWork((part) => {
        const index = position(part);
        return index < 0 ? { kind: "add-comment", ...values, file, line } : { kind: "edit-comment", ...values, index };
      }, failed),
    others,
  });
}

/**
 * @param {string[]} students
 * @param {Record<string, string>} values
 * @param {boolean} remove
 * @param {(message: string) => void} failed
 */
function saveGroup(students, values, remove, failed) {
  return save("group", () => ({ ...values, students, remove, component: session.view.parts[session.part].component }), failed);
}

/** @param {ProblemView | undefined} problem */
export function commentToGroup(problem) {
  const group = problem?.group;
  if (!group) return;
  openForm({
    title: `Comment to ${count(group.members.length, "student")}`,
    draft: draftName(`group/${problem.id}`),
    about: `Each has, in ${problem.id}, ${group.summary}. The comment goes under ${currentName()}.`,
    fields: COMMENT_FIELDS,
    saved: () => ({}),
    submit: (values, failed) => saveGroup(group.members, values, false, failed),
  });
}

export function editPrivateNote() {
  openForm({
    title: `Private note on ${currentName()}`,
    draft: draftName("private"),
    fields: [{ name: "text", label: "For staff only", kind: "prose" }],
    saved: () => ({ text: currentPart()?.private ?? "" }),
    submit: (values, failed) => saveWork(() => ({ kind: "private", ...values }), failed),
  });
}

export function giveMark() {
  if (!isComponent()) return;
  openForm({
    title: `Mark for ${currentName()}`,
    draft: draftName("direct"),
    about: "Rubric items and comments are still shown, but deduct nothing. Leave it blank to go back to the rubric.",
    fields: [{ name: "mark", label: `Out of ${session.view.parts[session.part].maximum}`, kind: "number" }],
    saved: () => ({ mark: `${currentPart()?.direct ?? ""}` }),
    submit: (values, failed) => saveWork(() => ({ kind: "direct", ...values }), failed),
  });
}

/** @param {Item} [item] Without one, a new item is added. */
export function editItem(item) {
  if (!isComponent()) return;
  /** @type {(change: object) => Submit} */
  const send = (change) => (values, failed) =>
    save("rubric", ({ work }) => ({ revision: work.rubric_revision, change: { ...values, ...change } }), failed);
  openForm({
    title: item ? "Edit rubric item" : `New rubric item for ${currentName()}`,
    draft: `draft/rubric/${currentName()}/${item?.id}`,
    about: item && "A change applies to every student who has this item.",
    fields: [COMMENT_FIELDS[0], { name: "deduct", label: "Marks to deduct", kind: "number" }],
    saved: () => textAndDeduction(currentPart()?.rubric.find(({ id }) => id === item?.id)),
    submit: send(item ? { kind: "edit", id: item.id } : { kind: "add", component: currentName() }),
    others: item ? [["Delete", send({ kind: "delete", id: item.id })]] : [],
  });
}

export function splitClass() {
  openForm({
    title: "Split the class",
    draft: "draft/split",
    about: "Students are shared out evenly. Each marker sees their share by running grader mark --marker NAME. Leave it blank to undo the split.",
    fields: [{ name: "markers", label: "Markers, separated by commas", kind: "prose" }],
    saved: () => ({ markers: session.view.markers.join(", ") }),
    submit: ({ markers }, failed) =>
      save("split", () => ({ revision: session.view.split_revision, markers: markers.split(/[,\n]/) }), failed),
  });
}
