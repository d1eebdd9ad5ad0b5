// Talking to `grader mark`. The types mirror the views in `src/web`.

/**
 * @typedef {{ state: "unmarked" | "marked" | "forfeited" | "in-doubt", marks: number | null,
 *   by: string | null, direct: boolean, changed: boolean, waived: boolean }} Standing
 * @typedef {{ component: string | null, problem: string | null, maximum: number }} Part
 * @typedef {{ name: string, id: string, total: number | null, excused: boolean, reason: string, in_group: boolean }} Person
 * @typedef {{ key: string, shown: { name: string, id: string }, has_namesake: boolean, also_known_as: string,
 *   marker: string | null, standing: Standing[], people: Person[] }} Row
 * @typedef {{ marker: string, stamp: string, trouble: string | null, results: string, parts: Part[],
 *   markers: string[], split_revision: string, students: Row[], absent: Person[] }} ClassView
 *
 * @typedef {{ summary: string, members: string[] }} Group
 * @typedef {{ file: number, line: number, text: string }} Finding
 * @typedef {Finding & { worth: string, comment: string }} FoundEdit
 * @typedef {{ rule: string | null, title: string, item: string | null, places: Finding[] }} FindingGroup
 *   `rule` is a style checker's, or null for a rule of the course.
 * @typedef {{ id: string, files: number[], summary: string, html: string, group: Group | null,
 *   findings: { edit: FoundEdit | null, groups: FindingGroup[], notes: string[] } }} ProblemView
 * @typedef {{ position: number, name: string, size: string, form: "text" | "image" | "pdf" | "other" | "listed",
 *   why: string | null, file: number | null, minor: boolean }} Attachment
 * @typedef {{ notes: string[], files: { name: string, lines: string[], cut: string | null }[], problems: ProblemView[],
 *   attachments: Attachment[], version: string, earlier_versions: number }} CodeView
 * @typedef {{ versions: { id: string, number: number, marked: boolean, chosen: boolean }[], html: string }} ChangesView
 *
 * @typedef {{ id: string, component: string, text: string, deduct: number }} Item
 * @typedef {{ id: string, group: boolean, text: string, deduct: number, file: number | null, line: number | null, by: string | null,
 *   adrift: { words: string, since: string | null } | null }} Remark
 * @typedef {{ marks: number | null, reason: string, direct: number | null, rubric: Item[],
 *   applied: string[], comments: Remark[], private: string }} PartView
 * @typedef {{ revision: string, submission: string, rubric_revision: string, rubric_label: string,
 *   flags: string[], parts: PartView[], standing: Standing[] }} WorkView
 */

const token = new URLSearchParams(location.search).get("token") ?? "";
const PATIENCE_MS = 30_000;

/** The request may or may not have arrived. */
export class NoAnswer extends Error {}

/** @param {unknown} cause */
function noAnswer(cause) {
  return Promise.reject(new NoAnswer("the server does not answer; is `grader mark` still running?", { cause }));
}

/**
 * Gives the answer, or throws an error whose message is fit to show.
 * @param {string} route
 * @param {Record<string, string>} parameters
 * @param {object} [body] Makes it a change.
 */
export async function fetched(route, parameters, body) {
  const address = `/api/${route}?${new URLSearchParams({ ...parameters, token })}`;
  const change = body && { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(address, { ...change, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(noAnswer);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @type {(...request: Parameters<typeof fetched>) => Promise<unknown>} The same, for an answer in JSON. */
export const ask = async (...request) => (await fetched(...request)).json().catch(noAnswer);

/**
 * It does without, if storage is refused or full.
 * @param {() => Storage} storage
 */
const memoryIn = (storage) => ({
  /** @param {string} name */
  get(name) {
    try {
      return storage().getItem(`${document.title}/${name}`);
    } catch {
      return null;
    }
  },
  /**
   * @param {string} name
   * @param {string | null} value
   */
  set(name, value) {
    try {
      if (value === null) storage().removeItem(`${document.title}/${name}`);
      else storage().setItem(`${document.title}/${name}`, value);
    } catch {
      // The form still holds what was typed.
    }
  },
});

/** What this browser remembers between visits. */
export const memory = memoryIn(() => localStorage);
/** What this tab remembers when it is reloaded. */
export const tabMemory = memoryIn(() => sessionStorage);
