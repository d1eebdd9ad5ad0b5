// The Copy button of each command in the class report.

import { element, fill } from "./dom.js";

const NOTICE_MS = 2000;

/**
 * A page that is not trusted with the clipboard, as on a plain HTTP server, may still copy what is selected.
 * @param {Element} code
 */
async function copy(code) {
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
    return true;
  } catch {
    getSelection()?.selectAllChildren(code);
    return document.execCommand("copy");
  }
}

export function offerCopies() {
  for (const code of document.querySelectorAll(".command code")) {
    const click = async () => {
      fill(button, (await copy(code)) ? "Copied" : "Selected");
      setTimeout(() => fill(button, "Copy"), NOTICE_MS);
    };
    const button = element("button", { type: "button", "aria-live": "polite", click }, "Copy");
    code.after(button);
    // A line would otherwise break between the two hyphens of an option.
    const pieces = (code.textContent ?? "").split(/(?<= )(--[a-z]+)/);
    fill(code, ...pieces.map((piece, at) => (at % 2 === 0 ? piece : element("span", {}, piece))));
  }
}
