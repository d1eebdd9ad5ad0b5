// What was handed in beside the source: text, images, PDFs, and files that can only be listed.
//
// The page fetches a file and shows its own copy, so no address that a PDF can read holds the token.

import { count, element, fill } from "../../report/pages/assets/dom.js";
import { reason } from "./notices.js";
import { fetched } from "./server.js";
import { session } from "./session.js";

/** @import { Attachment, CodeView } from "./server.js" */

/** More are gathered under one heading, so that they do not drown the source. */
const MOST_FOREMOST = 8;
/** A submission may hold thousands. */
const MOST_LISTED = 300;

/** @type {string[]} The addresses of the copies on the screen. */
let copies = [];

/**
 * Scrolls its pane alone, where `scrollIntoView` would move a narrow page as well.
 * @param {Element} box
 */
export function bringToTop(box) {
  const pane = box.closest("#source");
  pane?.scrollBy(0, box.getBoundingClientRect().top - pane.getBoundingClientRect().top);
}

/**
 * @param {CodeView} code
 * @param {Attachment} attachment
 * @param {HTMLElement} body
 */
async function showCopy(code, { position, name, form }, body) {
  fill(body, element("p", { class: "soft" }, "Loading…"));
  try {
    const response = await fetched("file", { student: session.open?.key ?? "", version: code.version, file: `${position}` });
    // Its type is the server's, which goes by the first bytes and never names a page.
    const copy = await response.blob();
    if (!body.isConnected) return;
    const address = URL.createObjectURL(copy);
    copies.push(address);
    const broken = () => body.firstElementChild?.replaceWith(element("p", { class: "hint" }, "This image is damaged, and cannot be shown."));
    // Until now there may have been no room to scroll to it.
    const load = () => body.parentElement?.hasAttribute("data-chosen") && bringToTop(body.parentElement);
    const save = element("a", { href: address, download: name }, "Save a copy");
    const apart = element("a", { href: address, target: "_blank", rel: "noopener" }, "Open in a tab of its own");
    fill(
      body,
      form === "image" && element("img", { src: address, alt: name, load, error: broken }),
      form === "pdf" && navigator.pdfViewerEnabled && element("iframe", { src: `${address}#navpanes=0&view=FitH`, title: name }),
      element("p", { class: "row" }, form !== "other" && apart, save),
    );
    if (form === "other") save.click();
    else load();
  } catch (error) {
    fill(body, element("p", { class: "hint" }, `It cannot be shown: ${reason(error)}.`));
  }
}

/**
 * A file that is not text. It is fetched when it is first opened.
 * @param {CodeView} code
 * @param {Attachment} attachment
 * @param {boolean} open
 */
function documentBox(code, attachment, open) {
  const { name, size, form, why } = attachment;
  const body = element("div", { class: "attachment stack" });
  const show = () => void showCopy(code, attachment, body);
  const toggle = () => {
    if (body.hasChildNodes()) return;
    if (!why && !session.hideNames) return show();
    const mayName = form !== "listed" && session.hideNames && "It may show the student's name, which cannot be covered.";
    const button = form !== "listed" && element("button", { type: "button", click: show }, why ? "Save a copy" : "Show it anyway");
    fill(body, element("p", { class: "row" }, [why, mayName].filter(Boolean).join(" "), button));
  };
  const title = element("summary", {}, name, element("small", { class: "soft" }, ` ${size}`, why && " · not shown"));
  return element("details", { open, toggle }, title, body);
}

/**
 * The foremost files' boxes with their names, and one box that holds the rest.
 * @param {CodeView} code
 * @param {boolean} open Whether the foremost start unfolded.
 * @param {(file: number, open: boolean) => HTMLDetailsElement} textBox
 */
export function attachmentBoxes(code, open, textBox) {
  for (const address of copies) URL.revokeObjectURL(address);
  copies = [];
  /** @type {(attachment: Attachment, open: boolean) => HTMLDetailsElement} */
  const box = (attachment, open) => (attachment.file === null ? documentBox(code, attachment, open) : textBox(attachment.file, open));
  const first = code.attachments.filter(({ minor }) => !minor).slice(0, MOST_FOREMOST);
  const others = code.attachments.filter((attachment) => !first.includes(attachment));
  const unlisted = others.length > MOST_LISTED && `${count(others.length - MOST_LISTED, "further file")} can be found in the download.`;
  const rest = element(
    "details",
    { class: "more" },
    element("summary", {}, count(others.length, first.length > 0 ? "more file" : "other file")),
    ...others.slice(0, MOST_LISTED).map((attachment) => box(attachment, false)),
    unlisted && element("p", { class: "attachment soft" }, unlisted),
  );
  const foremost = first.map((attachment) => ({ name: attachment.name, box: box(attachment, open) }));
  return others.length > 0 ? [...foremost, { name: rest.firstElementChild?.textContent ?? "", box: rest }] : foremost;
}
