// The window in which markers type. What is typed stays, as a draft, until it has been saved.

import { byId, element, fill } from "../../report/pages/assets/dom.js";
import { alertFailure, notify, reason, showStatus } from "./notices.js";
import { haltKeys, inTurn } from "./queue.js";
import { memory } from "./server.js";

/**
 * @typedef {Record<string, string>} Values A ticked box is "on".
 * @typedef {(values: Values) => Promise<void>} Submit It runs as a step, and closes the form once saved.
 * @typedef {{ name: string, label: string, kind: "prose" | "number" | "box" }} Field
 * @typedef {object} Form
 * @property {string} title
 * @property {string} draft Tells this form's draft from all others.
 * @property {string} [spare] Where refused text is kept too, for a blank form to offer: this one may never open again.
 * @property {import("../../report/pages/assets/dom.js").Child} [about]
 * @property {Field[]} fields
 * @property {() => Values} saved What the files hold now.
 * @property {Submit} submit
 * @property {[string, Submit][]} [others] More buttons.
 */

const editor = byId("editor", HTMLDialogElement);

/** @type {(() => void) | undefined} While a form is being sent. */
let onSaved;

/** Closes the form that is being sent, if one is, and forgets its draft. */
export const closeForm = () => onSaved?.();

/**
 * The next visit starts at the student who has the latest draft.
 * @param {string | undefined} name
 * @param {Values | null} values
 */
function keepDraft(name, values) {
  if (!name) return;
  memory.set(name, values && JSON.stringify(values));
  memory.set("draft-place", values && location.hash);
}

/** @param {Field} field */
function fieldInput({ name, kind }) {
  if (kind === "prose") return element("textarea", { name, rows: 4 });
  return element("input", kind === "box" ? { name, type: "checkbox" } : { name, inputmode: "decimal", size: 8, autocomplete: "off" });
}

/**
 * Call it within a step.
 * @param {Form} form
 */
export function openForm({ title, draft, spare, about, fields, saved, submit, others = [] }) {
  const form = byId("form", HTMLFormElement);
  const notice = element("p", { class: "hint prose", role: "alert", hidden: true });
  const inputs = fields.map(fieldInput);
  const boxes = inputs.filter((input) => input instanceof HTMLInputElement).filter(({ type }) => type === "checkbox");
  const typed = () => Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  const savedText = () => fields.flatMap(({ name, kind }) => (kind !== "box" && saved()[name]) || []).join(" · ");
  /** @param {string[]} lines */
  const tell = (...lines) => {
    fill(notice, [...lines, savedText() && `The saved version is: ${savedText()}`].filter(Boolean).join("\n"));
    notice.hidden = false;
  };

  let isOver = false;
  const finish = () => {
    isOver = true;
    for (const name of [draft, spare]) keepDraft(name, null);
    editor.close();
  };
  /** @type {import("./queue.js").Report} */
  const report = (error, dropped) => {
    if (isOver) return alertFailure(error, dropped);
    showStatus("failed", "✕ Not saved");
    tell(reason(error).replace(/[^.?]$/, "$&."), "What you typed here is kept.", dropped);
    keepDraft(spare, typed());
    if (!editor.open) editor.showModal();
  };
  /** @param {Submit} action */
  const send = (action) => {
    if (onSaved) return;
    const values = typed();
    inTurn(async () => {
      onSaved = finish;
      try {
        await action(values);
      } finally {
        onSaved = undefined;
      }
    }, report);
  };
  const discard = () => onSaved ?? finish();

  /** @type {(input: HTMLElement, index: number) => HTMLElement} */
  const labelled = (input, index) => {
    const { label, kind } = fields[index];
    return kind === "box" ? element("label", { class: "row" }, input, label) : element("label", {}, element("span", { class: "eyebrow" }, label), input);
  };
  fill(byId("editor-title", HTMLElement), title);
  fill(
    form,
    about && element("div", { class: "soft" }, about),
    ...inputs.map(labelled),
    notice,
    element(
      "div",
      { class: "row" },
      element("button", { class: "primary" }, "Save"),
      element("button", { type: "button", click: discard }, "Discard"),
      ...others.map(([label, action]) => element("button", { type: "button", class: "quiet", click: () => send(action) }, label)),
    ),
    element("small", { class: "soft" }, "Enter saves. Shift+Enter starts a new line. Esc keeps a draft."),
  );
  form.oninput = () => keepDraft(draft, typed());
  form.onsubmit = (event) => {
    event.preventDefault();
    send(submit);
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target instanceof HTMLTextAreaElement) {
      event.preventDefault();
      send(submit);
    }
  };
  const kept = memory.get(draft) ?? (spare && !savedText() ? memory.get(spare) : null);
  const values = kept ? JSON.parse(kept) : saved();
  for (const input of inputs) if (input.type !== "checkbox") input.value = values[input.name] ?? "";
  for (const box of boxes) box.checked = Boolean(values[box.name]);
  // Words typed ahead would be joined to it, and saved with its deduction.
  if (kept) haltKeys("This is a draft that you have not saved.", (words, dropped) => tell(`${words}`, dropped));
  notify();
  editor.showModal();
  inputs[0].focus();
  if (fields[0].kind === "number") inputs[0].select();
}
