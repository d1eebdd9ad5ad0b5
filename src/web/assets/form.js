// The window in which markers type. What is typed stays, as a draft, until it has been saved.

import { byId, element, fill } from "../../report/pages/assets/dom.js";
import { memory } from "./server.js";
import { isMoving } from "./session.js";

/**
 * @typedef {Record<string, string>} Values
 * @typedef {(values: Values, onFailure: (message: string) => void) => Promise<boolean>} Submit
 * @typedef {object} Form
 * @property {string} title
 * @property {string} draft Tells this form's draft from all others.
 * @property {import("../../report/pages/assets/dom.js").Child} [about]
 * @property {{ name: string, label: string, kind: "prose" | "number" }[]} fields
 * @property {() => Values} saved What the files hold now.
 * @property {Submit} submit
 * @property {[string, Submit][]} [others] More buttons.
 */

/**
 * The next visit starts at the student who has the latest draft.
 * @param {string} name
 * @param {Values | null} values
 */
function keepDraft(name, values) {
  memory.set(name, values && JSON.stringify(values));
  memory.set("draft-place", values && location.hash);
}

/** @param {Form} form */
export function openForm({ title, draft, about, fields, saved, submit, others = [] }) {
  if (isMoving()) return;
  const dialog = byId("editor", HTMLDialogElement);
  const form = byId("form", HTMLFormElement);
  const notice = element("p", { class: "hint prose", role: "alert", hidden: true });
  const inputs = fields.map(({ name, kind }) =>
    kind === "prose" ? element("textarea", { name, rows: 4 }) : element("input", { name, inputmode: "decimal", size: 8, autocomplete: "off" }),
  );
  const typed = () => Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
  /** @param {Values} values */
  const put = (values) => inputs.forEach((input) => (input.value = values[input.name] ?? ""));
  /** @param {string} message */
  const tell = (message) => {
    const inFile = Object.values(saved()).filter(Boolean).join(" · ");
    fill(notice, message, inFile && `\nThe saved version is: ${inFile}`);
    notice.hidden = false;
  };

  let sending = false;
  /** @param {Submit} action */
  const send = async (action) => {
    if (sending) return;
    sending = true;
    const values = typed();
    const report = (/** @type {string} */ message) => {
      tell(`Not saved: ${message}. What you typed is kept.`);
      if (!dialog.open) dialog.showModal();
    };
    inputs.forEach((input) => (input.readOnly = true));
    if (await action(values, report)) {
      keepDraft(draft, null);
      if (form.contains(notice)) dialog.close();
    }
    inputs.forEach((input) => (input.readOnly = false));
    sending = false;
  };
  const discard = () => {
    keepDraft(draft, null);
    dialog.close();
  };

  fill(byId("editor-title", HTMLElement), title);
  fill(
    form,
    about && element("div", { class: "soft" }, about),
    ...inputs.map((input, index) => element("label", {}, element("span", { class: "eyebrow" }, fields[index].label), input)),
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
  const kept = memory.get(draft);
  put(kept ? JSON.parse(kept) : saved());
  if (kept) tell("This is a draft that you have not saved.");
  dialog.showModal();
  inputs[0].focus();
  if (fields[0].kind === "number") inputs[0].select();
}
