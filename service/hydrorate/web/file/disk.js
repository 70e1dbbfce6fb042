// Files from and to the user's disk.

import { Problem } from "../api.js";
import { html } from "../dom.js";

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

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
