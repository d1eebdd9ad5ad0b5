// The people behind the submissions: members of groups, and those who handed in nothing.

import { byId, count, element, fill, finder } from "../../report/pages/assets/dom.js";
import { session } from "./session.js";

/** @import { Person, Row } from "./server.js" */

/** @param {Person} person */
const outcome = ({ excused, total }) => (excused ? "excused" : total === null ? "no total yet" : `total ${total}`);

/** @param {Row} row Why it needs no marker. */
export const decision = ({ people }) => (people.every(({ excused }) => excused) ? "excused" : "decided");

/** @param {Person} person */
const personLine = (person) =>
  element("li", {}, element("span", {}, `${person.name} ${person.id}`.trim()), " ", element("b", {}, outcome(person)), isExplained(person) && ` (${person.reason})`);

/** @param {Person} person A total that is still to come explains itself. */
const isExplained = ({ total, reason }) => total !== null && reason !== "";

/** @param {Row | undefined} row Whose marks are shown. */
export function drawPeople(row) {
  const people = row?.people ?? [];
  const isPlain = people.every((person) => !person.in_group && !person.excused && !isExplained(person));
  const list = byId("people", HTMLElement);
  fill(list, ...people.map(personLine));
  list.hidden = isPlain;
}

/** @param {string} search */
export function foundAbsent(search) {
  const isFound = finder(search);
  return session.view.absent.filter(({ name, id }) => isFound(`${name} ${id}`));
}

/** @param {string} search */
export function drawAbsentees(search) {
  const absent = foundAbsent(search);
  const box = byId("absent", HTMLDetailsElement);
  const look = JSON.stringify([absent, search]);
  if (box.dataset.look === look) return;
  fill(box, element("summary", {}, `${absent.length} handed in nothing`), element("ul", {}, ...absent.map(personLine)));
  Object.assign(box, { hidden: absent.length === 0, open: search.trim() !== "" });
  box.dataset.look = look;
}

export function headcount() {
  const { students, absent } = session.view;
  const people = students.reduce((sum, row) => sum + row.people.length, absent.length);
  const rest = absent.length > 0 ? `, and ${absent.length} who handed in nothing` : "";
  return `${count(people, "student")}: ${count(students.length, "submission")}${rest}.`;
}
