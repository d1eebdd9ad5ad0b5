// How far the marking has got, by part and by marker.

import { byId, element, fill, meter } from "../../report/pages/assets/dom.js";
import { splitClass } from "./actions.js";
import { headcount } from "./people.js";
import { eachOnce, finished, isSameMarker, needsMarker } from "./roster.js";
import { partName, session } from "./session.js";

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
  const byMarker = eachOnce([...markers, marker, ...signers]).sort().map((name) => {
    const own = students.filter((student) => isSameMarker(student.marker, name));
    const ownDone = own.filter(({ standing }) => !standing.some(needsMarker)).length;
    const marked = components.map((_, index) => {
      const given = students.map(({ standing }) => standing[index]).filter(({ state, by }) => state === "marked" && isSameMarker(by, name));
      const mean = given.reduce((sum, { marks }) => sum + (marks ?? 0), 0) / given.length;
      return given.length === 0 ? "–" : `${given.length} (mean ${mean.toFixed(1)})`;
    });
    return [isSameMarker(name, marker) ? `${name} (you)` : name, own.length > 0 ? `${ownDone} of ${own.length}` : "–", ...marked];
  });
  const dialog = byId("progress", HTMLDialogElement);
  const split = () => {
    dialog.close();
    splitClass();
  };
  fill(
    byId("progress-body", HTMLElement),
    element("p", {}, headcount()),
    table(["Part", "", "Finished"], byComponent),
    table(["Marker", "Share finished", ...components.map(partName)], byMarker),
    element("div", {}, element("button", { type: "button", click: split }, "Split the class…")),
  );
  dialog.showModal();
}
