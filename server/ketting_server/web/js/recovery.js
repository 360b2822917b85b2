// Gets the page going again when one of its files doesn't come.
//
// The line may be down, or the server may be of another version, whose files have other names. A
// browser doesn't try a module twice, so either takes a reload. The address holds the place.

import { reload } from "./ui/reload.js";

const MOST_RELOADS = 4;
const REMEMBERED_MS = 300_000;
const PAUSE_MS = 1000;
const PATIENCE_MS = 8000;

/**
 * Reload once the server answers. Resolves only if that has not helped lately, or `signal` aborts.
 * @param {AbortSignal} [signal]
 */
export async function recover(signal) {
  const isRecent = (/** @type {number} */ time) => Date.now() - time < REMEMBERED_MS;
  const reloads = (history.state?.reloads ?? []).filter(isRecent);
  if (reloads.length >= MOST_RELOADS) return;
  await pause(reloads.length * PAUSE_MS);
  // Without the server, a reload would leave the browser's own error page.
  while (!signal?.aborted && !(await serverAnswers())) await pause(PAUSE_MS);
  if (signal?.aborted) return;
  history.replaceState({ ...history.state, reloads: [...reloads, Date.now()] }, "");
  reload();
  await new Promise(() => {});
}

function serverAnswers() {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return fetch("./", { method: "HEAD", cache: "no-store", signal }).then(
    (response) => response.ok,
    () => false,
  );
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
