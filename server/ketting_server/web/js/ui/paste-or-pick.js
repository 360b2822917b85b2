// A text box beside a button for a file, of which the last one used counts.

import { t } from "../language/text.js";
import { button, h } from "./dom.js";

const PAUSE_MS = 500;

/**
 * @param {{ label: string, placeholder: string, rows: number, pick: string, accept: string }} look
 * @param {(source: Blob | null, waitMs: number) => void} take gets how long to wait for more typing
 */
export function pasteOrPick({ label, placeholder, rows, pick, accept }, take) {
  const text = h("textarea", { rows, placeholder, spellcheck: "false" });
  const picker = h("input", { type: "file", accept, hidden: true });
  const formats = t("CSV, text, .xlsx or .ods");
  const picked = h("span.muted.small", formats);
  text.addEventListener("input", () => {
    picked.textContent = formats;
    take(text.value.trim() ? new Blob([text.value]) : null, PAUSE_MS);
  });
  picker.addEventListener("change", () => {
    const [file] = picker.files;
    if (!file) return;
    // Emptied, it also reports the same file when that is picked again after a correction.
    picker.value = text.value = "";
    picked.textContent = file.name;
    take(file, 0);
  });
  const choose = button(pick, () => picker.click());
  return [h("label.field", h("span", label), text), h("div.actions", choose, picker, picked)];
}
