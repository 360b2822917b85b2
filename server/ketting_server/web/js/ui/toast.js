import { sentence } from "./format.js";

const element = document.querySelector("#toast");
let timer;

/** Show a passing message, for as long as it takes to read. */
export function toast(message) {
  // Showing it anew lifts it above any dialog.
  element.togglePopover(false);
  element.togglePopover(true);
  element.textContent = sentence(message);
  clearTimeout(timer);
  timer = setTimeout(() => element.togglePopover(false), 2000 + 50 * message.length);
}
