// Notices that the page's script or styles did not come, as from a node of another version.
//
// Every version serves this file under this name. It runs after the styles and before the script.

import { recover } from "./js/recovery.js";

let hasNoticed = false;

async function notice() {
  if (hasNoticed) return;
  hasNoticed = true;
  await recover();
  const main = document.querySelector("main");
  if (!main?.querySelector(":scope > :not(noscript)"))
    main?.append("Ketting could not be loaded. Try again in a few minutes.");
}

/** @param {Element} link */
function isLoaded(link) {
  try {
    return link instanceof HTMLLinkElement && Boolean(link.sheet?.cssRules.length);
  } catch {
    return false; // a browser may keep a sheet that failed, and refuse to show it
  }
}

for (const script of document.querySelectorAll("script[src^='assets/']"))
  script.addEventListener("error", notice);
if (![...document.querySelectorAll("link[href^='assets/']")].every(isLoaded)) notice();
