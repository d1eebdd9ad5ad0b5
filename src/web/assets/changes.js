// The window that shows what a student has changed since an earlier version.

import { byId, element, fill, rendered } from "../../report/pages/assets/dom.js";
import { inTurn } from "./queue.js";
import { ask } from "./server.js";
import { session } from "./session.js";

/** @import { ChangesView } from "./server.js" */

/** @param {string} [since] A hash of the earlier version; without one, the version that was marked. */
export function showChanges(since) {
  inTurn(async () => {
    if (!session.open) return;
    const parameters = { student: session.open.key, hide: `${session.hideNames}`, part: `${session.part}`, ...(since && { since }) };
    const { versions, html } = /** @type {ChangesView} */ (await ask("changes", parameters));
    const chosen = versions.find((version) => version.chosen);
    const earlier = chosen && (versions.length > 1 ? ` since version ${chosen.number}` : " since the earlier version");
    const choices = versions.map(({ id, number, marked, chosen }) =>
      element("button", { type: "button", "aria-pressed": `${chosen}`, click: () => showChanges(id) }, `Version ${number}`, marked && ", as marked"),
    );
    const body = byId("changes-body", HTMLElement);
    fill(byId("changes-title", HTMLElement), "What changed", chosen?.marked ? " since it was marked" : earlier);
    fill(body, versions.length > (chosen ? 1 : 0) && element("p", { class: "row" }, "Compare the latest with", ...choices), rendered(html));
    const dialog = byId("changes", HTMLDialogElement);
    if (!dialog.open) dialog.showModal();
    body.focus();
    body.scrollTop = 0;
  });
}
