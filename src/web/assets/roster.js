// The class list and the part tabs.

import { byId, element, fill, finder, hasSameWords, meter } from "../../report/pages/assets/dom.js";
import { drawAbsentees, decision, foundAbsent } from "./people.js";
import { DeadEnd } from "./queue.js";
import { move, openStudent, partName, session } from "./session.js";

/** @import { Row, Standing } from "./server.js" */

export const search = byId("search", HTMLInputElement);
export const share = byId("share", HTMLSelectElement);

/** @param {Standing | undefined} standing */
export const needsMarker = (standing) => Boolean(standing && !standing.waived && (standing.marks === null || standing.changed));

/**
 * `--marker sam` is the "Sam" of the split.
 * @param {string | null} one
 * @param {string | null} other
 */
export const isSameMarker = (one, other) => one?.toLowerCase() === other?.toLowerCase();

/** @param {string[]} markers */
export const eachOnce = (markers) => markers.filter((name, index) => markers.findIndex((other) => isSameMarker(name, other)) === index);

/** @param {Row} row On the overall tab, any part counts. */
export function isToDo(row) {
  return session.part < row.standing.length ? needsMarker(row.standing[session.part]) : row.standing.some(needsMarker);
}

/** A student who came after the split is in everybody's share, so that nobody is missed. */
const inShare = () => session.view.students.filter(({ marker }) => !share.value || !marker || isSameMarker(marker, share.value));

/** @param {Row[]} rows Those that the search finds are kept. */
export function found(rows) {
  const isFound = finder(search.value);
  return rows.filter(({ shown, also_known_as }) => isFound(`${shown.name} ${shown.id} ${also_known_as}`));
}

export const listed = () => found(inShare());

/** @param {1 | -1} direction */
export function stepStudent(direction) {
  move(async () => {
    const rows = listed();
    const next = rows[rows.findIndex(({ key }) => key === session.open?.key) + direction];
    if (!next) throw new DeadEnd(`Nobody comes ${direction > 0 ? "after" : "before"} this student in the list.`);
    await openStudent(next.key);
  });
}

export function nextUnmarked() {
  move(async () => {
    search.value = "";
    const rows = listed();
    const here = rows.findIndex(({ key }) => key === session.open?.key);
    const next = [...rows.slice(here + 1), ...rows.slice(0, Math.max(here, 0))].find(isToDo);
    if (!next) throw new DeadEnd(`Nobody else in this list is left to mark for ${partName(session.view.parts[session.part])}.`);
    await openStudent(next.key);
  });
}

/**
 * Whom a search may mean. A whole name or id comes before a part of one, and then the marker's share before the rest.
 * @param {string} wanted
 */
function meantBy(wanted) {
  const isWhole = (/** @type {{ name: string, id: string }} */ { name, id }) => [name, id, `${name} ${id}`].some((it) => it && hasSameWords(it, wanted));
  const [own, all, absent] = [listed(), found(session.view.students), foundAbsent(wanted)];
  const whole = { rows: [...new Set([...own, ...all])].filter(({ shown, people }) => [shown, ...people].some(isWhole)), absent: absent.filter(isWhole) };
  return whole.rows.length + whole.absent.length > 0 ? whole : { rows: own.length > 0 ? own : all, absent };
}

export function openFound() {
  move(async () => {
    const wanted = search.value.trim();
    const { rows, absent } = wanted ? meantBy(wanted) : { rows: [], absent: [] };
    if (rows.length === 0 && absent.length > 0) throw new Error(`${absent.length > 1 ? `All who match “${wanted}”` : absent[0].name} handed in nothing, so there is nothing to open.`);
    if (rows.length === 0 && wanted) throw new Error(`Nobody in the class matches “${wanted}”${session.hideNames ? ", while names are hidden" : ""}.`);
    if (wanted) await openStudent(rows[0].key);
    // Several matches stay listed, for `j` to go through.
    const matches = rows.length + absent.length;
    if (matches < 2) search.value = "";
    byId("source", HTMLElement).focus();
    if (matches > 1) throw new DeadEnd(`${matches} students match “${wanted}”, and this is the first. Check that it is the one you mean.`);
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
export const finished = (rows, part) => rows.filter(({ standing }) => !needsMarker(standing[part])).length;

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
  const { marker } = session.view;
  const markers = eachOnce(session.view.markers);
  const offered = [...share.options].slice(1).map(({ value }) => value);
  if (offered.join("\n") === markers.join("\n")) return;
  const options = markers.map((name) => element("option", { value: name }, `Share of ${name}`));
  fill(share, element("option", { value: "" }, "Whole class"), ...options);
  share.value = markers.find((name) => isSameMarker(name, marker)) ?? "";
  share.hidden = markers.length === 0;
}

/** @param {Row} row */
function badge(row) {
  const standing = row.standing[session.part];
  if (standing ? standing.waived : row.standing.some(({ waived }) => waived)) return decision(row);
  if (!standing) return row.standing.length === 0 ? "" : isToDo(row) ? "to do" : "✓";
  if (standing.changed) return "changed";
  return standing.state === "in-doubt" ? "check" : standing.marks === null ? "to do" : `✓ ${standing.marks}`;
}

/** @type {Map<string, { look: string, item: HTMLElement }>} Rebuilding 1,000 rows at each key would lag. */
const rowsDrawn = new Map();

/** @param {Row} row */
function rosterItem(row) {
  const selected = row.key === session.open?.key;
  const look = [row.shown.name, row.has_namesake, badge(row), selected].join("\n");
  const drawn = rowsDrawn.get(row.key);
  if (drawn?.look === look) return drawn.item;
  const item = drawn?.item ?? element("li", { role: "option", click: () => move(() => openStudent(row.key)) });
  item.setAttribute("aria-selected", `${selected}`);
  fill(
    item,
    element("span", { title: `${row.shown.name} ${row.shown.id}` }, row.shown.name),
    row.has_namesake && element("small", { class: "id" }, row.shown.id),
    element("small", { class: isToDo(row) ? "to-do" : "done" }, badge(row)),
  );
  rowsDrawn.set(row.key, { look, item });
  return item;
}

export function drawRoster() {
  const list = byId("roster", HTMLElement);
  const before = list.querySelector("[aria-selected=true]");
  const items = listed().map(rosterItem);
  drawAbsentees(search.value);
  if (items.length !== list.children.length || items.some((item, index) => item !== list.children[index])) fill(list, ...items);
  const selected = list.querySelector("[aria-selected=true]");
  if (selected !== before) selected?.scrollIntoView({ block: "nearest" });
}
