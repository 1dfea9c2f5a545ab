// A line to share, with a button that copies it.

import { t } from "../i18n.js";
import { html } from "./dom.js";

export const shareBox = (line) =>
  html(
    "div",
    { class: "share" },
    html("p", { class: "line" }, line),
    html("button", { type: "button", class: "plain copy" }, t("share.copy")),
    html("p", { class: "note", role: "status" }),
  );

// Browsers keep the clipboard from plain HTTP, so the line is also selected for copying by hand.
document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".share .copy")) return;
  const [line, , status] = target.parentNode.children;
  getSelection().selectAllChildren(line);
  const copied = await navigator.clipboard?.writeText(line.textContent).then(
    () => true,
    () => false,
  );
  status.textContent = t(copied ? "share.copied" : "share.selected");
});
