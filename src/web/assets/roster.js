// The class list, the part tabs, and progress.

import { byId, element, fill, folded, meter } from "../../report/pages/assets/dom.js";
import { splitClass } from "./actions.js";
import { banner, move, openStudent, partName, session } from "./session.js";

/** @import { Row, Standing } from "./server.js" */

export const search = byId("search", HTMLInputElement);
export const share = byId("share", HTMLSelectElement);

/** @param {Standing | undefined} standing */
const needsMarker = (standing) => Boolean(standing && (standing.marks === null || standing.changed));

/** @param {Row} row On the overall tab, any part counts. */
export function isToDo(row) {
  return session.part < row.standing.length ? needsMarker(row.standing[session.part]) : row.standing.some(needsMarker);
}

/** A student who came after the split is in everybody's share, so that nobody is missed. */
const inShare = () => session.view.students.filter(({ marker }) => !share.value || !marker || marker === share.value);

export function listed() {
  const wanted = folded(search.value.trim());
  return inShare().filter(({ name, id }) => !wanted || folded(`${name} ${id}`).includes(wanted));
}

/** @param {1 | -1} direction */
export function stepStudent(direction) {
  move(async () => {
    const rows = listed();
    const next = rows[rows.findIndex(({ key }) => key === session.open?.key) + direction];
    if (next) await openStudent(next.key);
  });
}

export function nextUnmarked() {
  move(async () => {
    search.value = "";
    const rows = listed();
    const here = rows.findIndex(({ key }) => key === session.open?.key);
    const next = [...rows.slice(here + 1), ...rows.slice(0, Math.max(here, 0))].find(isToDo);
    banner("alert", next ? null : `Nobody else in this list is left to mark for ${partName(session.view.parts[session.part])}.`);
    if (next) await openStudent(next.key);
  });
}

/** @param {(part: number) => number} choose */
export function choosePart(choose) {
  move(() => {
    const parts = session.view.parts.length;
    session.part = (choose(session.part) + parts) % parts;
    session.cursor = undefined;
  });
}

/**
 * @param {Row[]} rows
 * @param {number} part
 */
const finished = (rows, part) => rows.filter(({ standing }) => !needsMarker(standing[part])).length;

export function drawParts() {
  const rows = inShare();
  const tabs = session.view.parts.map((part, index) =>
    element(
      "button",
      { type: "button", id: `part-${index}`, "aria-current": index === session.part && "true", click: () => choosePart(() => index) },
      partName(part),
      part.component && element("small", {}, `${finished(rows, index)}/${rows.length}`),
      part.component && meter(finished(rows, index) / (rows.length || 1)),
    ),
  );
  fill(byId("parts", HTMLElement), ...tabs);
}

export function drawShares() {
  const { markers, marker } = session.view;
  const offered = [...share.options].slice(1).map(({ value }) => value);
  if (offered.join("\n") === markers.join("\n")) return;
  const options = markers.map((name) => element("option", { value: name }, `Share of ${name}`));
  fill(share, element("option", { value: "" }, "Whole class"), ...options);
  share.value = markers.find((name) => folded(name) === folded(marker)) ?? "";
  share.hidden = markers.length === 0;
}

/** @param {Row} row */
function badge(row) {
  const standing = row.standing[session.part];
  if (!standing) return row.standing.length === 0 ? "" : isToDo(row) ? "to do" : "✓";
  if (standing.changed) return "changed";
  return standing.state === "in-doubt" ? "check" : standing.marks === null ? "to do" : `✓ ${standing.marks}`;
}

/** @type {Map<string, { look: string, item: HTMLElement }>} Rebuilding 1,000 rows at each key would lag. */
const rowsDrawn = new Map();

/** @param {Row} row */
function rosterItem(row) {
  const selected = row.key === session.open?.key;
  const look = [row.name, badge(row), selected].join("\n");
  const drawn = rowsDrawn.get(row.key);
  if (drawn?.look === look) return drawn.item;
  const item = drawn?.item ?? element("li", { role: "option", click: () => move(() => openStudent(row.key)) });
  item.setAttribute("aria-selected", `${selected}`);
  fill(item, element("span", { title: row.name }, row.name), element("small", { class: isToDo(row) ? "to-do" : "done" }, badge(row)));
  rowsDrawn.set(row.key, { look, item });
  return item;
}

export function drawRoster() {
  const list = byId("roster", HTMLElement);
  const before = list.querySelector("[aria-selected=true]");
  const items = listed().map(rosterItem);
  if (items.length !== list.children.length || items.some((item, index) => item !== list.children[index])) fill(list, ...items);
  const selected = list.querySelector("[aria-selected=true]");
  if (selected !== before) selected?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {string[]} headings
 * @param {import("../../report/pages/assets/dom.js").Child[][]} rows
 */
function table(headings, rows) {
  const head = element("tr", { class: "soft" }, ...headings.map((heading) => element("th", {}, heading)));
  return element("table", {}, head, ...rows.map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)))));
}

export function showProgress() {
  const { parts, students, markers, marker } = session.view;
  const components = parts.filter(({ component }) => component);
  const byComponent = components.map((part, index) => {
    const done = finished(students, index);
    return [partName(part), meter(done / (students.length || 1)), `${done} of ${students.length}`];
  });
  const signers = students.flatMap(({ standing }) => standing.flatMap(({ state, by }) => (state === "marked" && by ? [by] : [])));
  const byMarker = [...new Set([marker, ...markers, ...signers])].sort().map((name) => {
    const own = students.filter((student) => student.marker === name);
    const ownDone = own.filter(({ standing }) => !standing.some(needsMarker)).length;
    const marked = components.map((_, index) => {
      const given = students.map(({ standing }) => standing[index]).filter(({ state, by }) => state === "marked" && by === name);
      const mean = given.reduce((sum, { marks }) => sum + (marks ?? 0), 0) / given.length;
      return given.length === 0 ? "–" : `${given.length} (mean ${mean.toFixed(1)})`;
    });
    return [name === marker ? `${name} (you)` : name, own.length > 0 ? `${ownDone} of ${own.length}` : "–", ...marked];
  });
  const dialog = byId("progress", HTMLDialogElement);
  const split = () => {
    dialog.close();
    splitClass();
  };
  fill(
    byId("progress-body", HTMLElement),
    table(["Part", "", "Finished"], byComponent),
    table(["Marker", "Share finished", ...components.map(partName)], byMarker),
    element("div", {}, element("button", { type: "button", click: split }, "Split the class…")),
  );
  dialog.showModal();
}
