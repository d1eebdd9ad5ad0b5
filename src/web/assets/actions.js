// Everything that a marker can change.

import { count, element, rendered } from "../../report/pages/assets/dom.js";
import { closeForm, openForm } from "./form.js";
import { notify } from "./notices.js";
import { DeadEnd, inTurn } from "./queue.js";
import { onTarget, openAt, save, saveWork } from "./saving.js";
import { ask } from "./server.js";
import { currentProblems, partName, rowOf, session } from "./session.js";

/** @import { Item, ProblemView, Remark } from "./server.js" */
/** @import { Field, Submit } from "./form.js" */
/** @import { Target } from "./saving.js" */

/** @type {Field[]} */
const COMMENT_FIELDS = [
  { name: "text", label: "For the student to read", kind: "prose" },
  { name: "deduct", label: "Marks to deduct, if any", kind: "number" },
];
const QUOTED_CHARACTERS = 60;

const currentPart = () => session.open?.work.parts[session.part];

/** @param {Target} target */
const partAt = (target) => openAt(target).work.parts[session.part];

/** @param {Target} target */
const whose = (target) => `${rowOf(target.key)?.shown.name}, ${partName(target)}`;

/** @param {string} text */
const quotedStart = (text) => `“${text.trim().slice(0, QUOTED_CHARACTERS)}${text.trim().length > QUOTED_CHARACTERS ? "…" : ""}”`;

/**
 * @param {Target} target
 * @param {string} kind
 */
const draftName = (target, kind) => `draft/${target.key}/${partName(target)}/${kind}`;

/** @param {{ text: string, deduct: number } | undefined} source */
const textAndDeduction = (source) => ({ text: source?.text ?? "", deduct: source?.deduct ? `${source.deduct}` : "" });

/** @param {Target} target */
function checkIsPart({ component }) {
  if (!component) throw new Error("The overall tab takes only comments and notes. Choose a part with ] or [.");
}

/**
 * Refuses a mark that would not count.
 * @param {Target} target
 * @param {ErrorConstructor | typeof DeadEnd} Refusal
 */
function checkCounts(target, Refusal) {
  if (openAt(target).work.standing[session.part]?.state !== "forfeited") return;
  const fix = "For a mark to count here, first give the problem's tests one with `grader marks override`.";
  throw new Refusal(`Not saved: ${partName(target)} is 0 whatever a marker gives (${partAt(target).reason}). ${fix}`);
}

/** @param {string} typed The server reads the number, and refuses a bad one. */
const deducts = (typed) => /[1-9]/.test(typed);

/** @param {string | number} choice The item's id, or its position. */
export function toggleItem(choice) {
  onTarget((target) => {
    checkIsPart(target);
    const { rubric, applied: ids } = partAt(target);
    const item = rubric.find(({ id }, index) => choice === id || choice === index);
    if (!item) throw new Error(`Not saved: ${partName(target)} has no such rubric item; it has ${count(rubric.length, "item")}.`);
    return applyItem(target, item, !ids.includes(item.id));
  });
}

/**
 * Call it within a step.
 * @param {Target} target
 * @param {Item} item
 * @param {boolean} applied
 */
export function applyItem(target, { id, text }, applied) {
  if (applied) checkCounts(target, DeadEnd);
  return saveWork(target, { kind: "item", id, applied }, `${applied ? "applying" : "taking off"} ${quotedStart(text)}`);
}

/** @param {boolean} done */
export function setDone(done) {
  onTarget(async (target) => {
    checkIsPart(target);
    if (done) checkCounts(target, DeadEnd);
    const erased = done ? null : partAt(target).direct;
    await saveWork(target, { kind: "done", done }, done ? "finishing" : erased === null ? "unmarking" : `taking away the mark of ${erased}`);
    if (erased !== null) notify(`The mark of ${erased} was taken away. Undo (z) brings it back.`);
  });
}

/** @param {{ file: number, line: number }} [place] */
export function addComment(place) {
  onTarget((target) => {
    const file = place && openAt(target).code.files[place.file];
    openForm({
      title: place && file ? `Comment on ${file.name}, line ${place.line}` : `Comment for ${whose(target)}`,
      draft: draftName(target, `comment/${place?.file}/${place?.line}`),
      spare: draftName(target, "refused"),
      about: place && file && element("pre", {}, element("code", {}, rendered(file.lines[place.line - 1]))),
      fields: COMMENT_FIELDS,
      saved: () => ({}),
      submit: (values) => {
        if (deducts(values.deduct)) checkCounts(target, Error);
        return saveWork(target, { kind: "add-comment", ...values, ...place }, `the comment ${quotedStart(values.text)}`);
      },
    });
  });
}

/** @param {Remark} comment */
export function editComment({ id, group, file }) {
  onTarget(async (target) => {
    const isMeant = (/** @type {Remark} */ other) => other.id === id;
    const holders = file === null ? Number(await ask("holders", { student: target.key, part: `${session.part}`, id })) : 1;
    /** @type {Field[]} */
    const reach = holders > 1 ? [{ name: "everyone", label: `For all ${holders} students who have this comment`, kind: "box" }] : [];
    /** @type {Submit} */
    const edit = ({ text, deduct, everyone }) => {
      if (!partAt(target).comments.some(isMeant)) throw new Error("Not saved: that comment has been deleted elsewhere; to give it again, close this and begin a new comment");
      if (deducts(deduct) && !partAt(target).comments.find(isMeant)?.deduct) checkCounts(target, Error);
      return saveWork(target, { kind: "edit-comment", id, text, deduct }, `editing the comment ${quotedStart(text)}`, Boolean(everyone));
    };
    /** @type {Submit} */
    const remove = async ({ everyone }) => {
      const text = partAt(target).comments.find(isMeant)?.text;
      if (text === undefined) return closeForm();
      await saveWork(target, { kind: "delete-comment", id }, `deleting the comment ${quotedStart(text)}`, Boolean(everyone));
    };
    openForm({
      title: group && holders > 1 ? "Edit a group's comment" : `Edit comment for ${whose(target)}`,
      draft: draftName(target, `edit/${id}`),
      spare: draftName(target, "refused"),
      fields: [...COMMENT_FIELDS, ...reach],
      saved: () => ({ ...textAndDeduction(currentPart()?.comments.find(isMeant)), everyone: group ? "on" : "" }),
      submit: edit,
      others: [["Delete", remove]],
    });
  });
}

/** @param {ProblemView} [chosen] Without one, the first in which the student has a group. */
export function commentToGroup(chosen) {
  onTarget((target) => {
    const problem = currentProblems().find(({ id, group }) => group && (!chosen || id === chosen.id));
    if (!problem?.group) throw new Error("Nobody else fails in the same way here, so there is no group to comment to. Use m for this student.");
    const { members: students, summary } = problem.group;
    const { results } = session.view;
    openForm({
      title: `Comment to ${count(students.length, "student")}`,
      draft: draftName(target, `group/${problem.id}`),
      about: `Each has, in ${problem.id}, ${summary}. The comment goes under ${partName(target)}.`,
      fields: COMMENT_FIELDS,
      saved: () => ({}),
      submit: async (values) => {
        if (deducts(values.deduct)) checkCounts(target, Error);
        if (session.view.results !== results) throw new Error("Not saved: the class was graded again, so the group may differ; close this, and begin again");
        const body = { ...values, students, remove: false, component: target.component, results };
        await save("group", body, { what: `the comment ${quotedStart(values.text)}`, target, isShared: true });
        const spared = students.flatMap((key) => rowOf(key) ?? []).filter(({ standing }) => standing[session.part]?.direct);
        if (deducts(values.deduct) && spared.length > 0) notify(`A direct mark stands, so this deducts nothing from: ${spared.map(({ shown }) => shown.name).join("; ")}.`);
      },
    });
  });
}

export function editPrivateNote() {
  onTarget((target) =>
    openForm({
      title: `Private note on ${whose(target)}`,
      draft: draftName(target, "private"),
      fields: [{ name: "text", label: "For staff only", kind: "prose" }],
      saved: () => ({ text: currentPart()?.private ?? "" }),
      submit: (values) => saveWork(target, { kind: "private", ...values }, "the change to the private note"),
    }),
  );
}

export function giveMark() {
  onTarget((target) => {
    checkIsPart(target);
    checkCounts(target, Error);
    openForm({
      title: `Mark for ${whose(target)}`,
      draft: draftName(target, "direct"),
      about: "Rubric items and comments are still shown, but deduct nothing. Leave it blank to go back to the rubric.",
      fields: [{ name: "mark", label: `Out of ${session.view.parts[session.part].maximum}`, kind: "number" }],
      saved: () => ({ mark: `${currentPart()?.direct ?? ""}` }),
      submit: ({ mark }) => saveWork(target, { kind: "direct", mark }, mark.trim() ? `the mark of ${mark.trim()}` : "clearing the direct mark"),
    });
  });
}

/** @param {Item} [item] Without one, a new item is added. */
export function editItem(item) {
  onTarget((target) => {
    checkIsPart(target);
    /** @type {(change: object, doing: string) => Submit} */
    const send = (change, doing) => (values) => {
      const body = { revision: openAt(target).work.rubric_revision, change: { ...values, ...change } };
      return save("rubric", body, { what: `${doing} the rubric item ${quotedStart(item?.text ?? values.text)}, for the whole class` });
    };
    openForm({
      title: item ? "Edit rubric item" : `New rubric item for ${partName(target)}`,
      draft: `draft/rubric/${partName(target)}/${item?.id}`,
      about: item && "A change applies to every student who has this item.",
      fields: [COMMENT_FIELDS[0], { name: "deduct", label: "Marks to deduct", kind: "number" }],
      saved: () => textAndDeduction(currentPart()?.rubric.find(({ id }) => id === item?.id)),
      submit: item ? send({ kind: "edit", id: item.id }, "editing") : send({ kind: "add", component: target.component }, "adding"),
      others: item ? [["Delete", send({ kind: "delete", id: item.id }, "deleting")]] : [],
    });
  });
}

export function splitClass() {
  inTurn(() =>
    openForm({
      title: "Split the class",
      draft: "draft/split",
      about: "Students are shared out evenly. Each marker sees their share by running grader mark --marker NAME. Leave it blank to undo the split.",
      fields: [{ name: "markers", label: "Markers, separated by commas", kind: "prose" }],
      saved: () => ({ markers: session.view.markers.join(", ") }),
      submit: ({ markers }) =>
        save("split", { revision: session.view.split_revision, markers: markers.split(/[,\n]/) }, { what: "the change to how the class is split" }),
    }),
  );
}
