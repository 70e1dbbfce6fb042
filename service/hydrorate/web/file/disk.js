// Files from and to the user's disk.

import { Problem } from "../api.js";
import { button, fill, html } from "../dom.js";
import { waitFor } from "../latest.js";

export const SAVED_AGAIN = "saved_again";

/** A browser lets a page read a file only as it was when chosen. */
export async function checkUnchanged(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    const message = "it was saved again or moved since you chose it. Your choices are kept";
    throw new Problem(message, { code: SAVED_AGAIN });
  }
}

export function onFileDropped(take) {
  const mark = (dragging) => document.body.classList.toggle("dragging", dragging);
  const ofFiles = (handle) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    handle(event.dataTransfer.files, event.target);
  };
  document.ondragover = ofFiles(() => mark(true));
  document.ondragleave = () => mark(false);
  document.ondrop = ofFiles(([file], target) => {
    mark(false);
    if (file) take(file, target);
  });
}

/** A file input's `onchange`. It forgets the file, so that it can be chosen again once mended. */
export function onFileChosen(take) {
  return ({ target }) => {
    if (target.files[0]) take(target.files[0]);
    target.value = "";
  };
}

/** A button that saves the blob that `make` gives, and beside it why that failed the last time. */
export function saveButton(caption, name, make, attributes) {
  const fault = html("span", { class: "state error", role: "alert" });
  async function save() {
    control.disabled = true;
    fill(fault);
    try {
      const href = URL.createObjectURL(await waitFor(make));
      html("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch ({ message }) {
      fill(fault, `No ${name}: ${message}`);
    }
    control.disabled = false;
  }
  const control = button(caption, save, attributes);
  return [control, fault];
}
