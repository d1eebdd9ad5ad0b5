// What the class report knows: its problems, its people and their results.

import { byId, rendered } from "./dom.js";

/**
 * These mirror `overview/data.rs`.
 * @typedef {{ name: string, heading: string, hidden: boolean, input: number }} Test
 * @typedef {{ id: string, tests: Test[] }} Problem
 * @typedef {{ status: string, words: string, marks: number | null, set: boolean, signs: string,
 *   details: Record<number, number | undefined>, inputs: Record<number, number | undefined>, summary?: number }} Outcome
 * @typedef {[label: string, marks: number | null, maximum: number | null, ...words: string[]]} AccountLine
 * @typedef {{ id: string, automatic: number | null, withheld: boolean, decided: boolean,
 *   account: AccountLine[], results: Outcome[] }} Submission
 * @typedef {{ id: string, name: string, stem?: string, submission: number | null, total: number | null,
 *   excused?: true, decided?: true, group?: string, reason?: string }} Student
 */

/**
 * @type {{ signs: Record<string, [string, string] | undefined>, problems: Problem[], maximum: number,
 *   submissions: Submission[], students: Student[] }}
 */
export const data = JSON.parse(byId("data", HTMLScriptElement).text);

/** @type {Submission} */
const NOTHING = {
  id: "",
  automatic: null,
  withheld: false,
  decided: false,
  account: [],
  results: data.problems.map(() => ({ status: "absent", words: "handed in nothing", marks: null, set: false, signs: "", details: {}, inputs: {} })),
};

/** @type {string[] | undefined} Megabytes in a large class, so parsed only when first needed. */
let fragments;

/** @param {number | undefined} position */
export function fragment(position) {
  fragments ??= /** @type {string[]} */ (JSON.parse(byId("fragments", HTMLScriptElement).text));
  return position !== undefined && rendered(fragments[position]);
}

/** @param {Student} student Their own or their group's. */
export const workOf = ({ submission }) => (submission === null ? NOTHING : data.submissions[submission]);

/** @param {Student} student Their total no longer depends on their marks. */
export const isDecided = (student) => student.decided || workOf(student).decided;

/** @param {string} sign */
export const isFailure = (sign) => !["passed", "near-limit", undefined].includes(data.signs[sign]?.[0]);

/** @param {Student} student */
export const nameAndId = ({ name, id }) => (name === id ? id : `${name} (${id})`);

/** @param {string} list Separated by spaces. */
export const numbers = (list) => list.split(" ").filter(Boolean).map(Number);

/**
 * How their total is made up. A total of their own follows their group's.
 * @param {Student} student
 * @returns {AccountLine[]}
 */
export function accountOf(student) {
  const { account } = workOf(student);
  if (student.reason === undefined) return account;
  const shared = account.map(([label, ...rest], at) => /** @type {AccountLine} */ ([at === account.length - 1 ? "submission's total" : label, ...rest]));
  return [...shared, ["total", student.total, data.maximum, student.reason]];
}
