// Building elements. Strings become text nodes, so student text cannot become markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {string | number | boolean | null | undefined | ((event: Event) => void)} Attribute */

/**
 * Makes an element. An attribute that is a function listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Attribute>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value === true) made.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) made.setAttribute(name, String(value));
  }
  fill(made, ...children);
  return made;
}

/**
 * Replaces what an element holds.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const present = children.filter((child) => child || child === 0);
  parent.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * The only way in for HTML: use it for fragments that the grader itself rendered and escaped.
 * @param {string} html
 */
export function rendered(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/** @param {number} share From 0 to 1. */
export function meter(share) {
  return element("span", { class: "meter", "aria-hidden": "true" }, element("span", { style: `width: ${share * 100}%` }));
}

/**
 * "1 test", "2 tests".
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string} text Loses its case and accents, for searching. */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {string} text */
const searchWords = (text) => folded(text).replace(/['’]/g, "").split(/[^\p{L}\p{N}]+/u).filter(Boolean);

/**
 * In any order, and with any punctuation.
 * @param {string} one
 * @param {string} other
 */
export const hasSameWords = (one, other) => `${searchWords(one).sort()}` === `${searchWords(other).sort()}`;

/**
 * Tells the texts that hold every word of a search, in any order and with any punctuation.
 * @param {string} search
 * @returns {(text: string) => boolean}
 */
export function finder(search) {
  const words = searchWords(search);
  if (words.length === 0) return (text) => text.includes(search.trim());
  return (text) => {
    const letters = folded(text).replace(/[^\p{L}\p{N} ]/gu, "");
    return words.every((word) => letters.includes(word));
  };
}

/**
 * Many layouts need AltGr, which Windows reports as Ctrl+Alt, to type a bracket.
 * @param {KeyboardEvent} event
 */
export const isChord = (event) => (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");

/**
 * Whether a key press is meant for the page, rather than for a field, a dialog or the browser.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const inField = event.target instanceof Element && event.target.matches("input, textarea, select");
  return !inField && !isChord(event) && !document.querySelector("dialog[open]");
}

for (const button of document.querySelectorAll("dialog [data-close]")) {
  button.addEventListener("click", () => button.closest("dialog")?.close());
}
