// Keeping the lobby's lists fresh, without asking while nothing has changed.

import { connection } from "../app.js";

const PAUSE_MS = 1000;

/**
 * Calls `refresh` now and after each change, while the page is in view.
 * @param {() => Promise<unknown>} refresh sends a `list` with `notify`
 * @param {AbortSignal} signal
 * @returns {() => void} tells of a change that the server does not
 */
export function keepFresh(refresh, signal) {
  let isOutdated = true;
  let isBusy = false;

  const catchUp = async () => {
    if (isBusy) return;
    isBusy = true;
    while (isOutdated && !document.hidden && !signal.aborted) {
      isOutdated = false;
      await refresh().catch(() => {
        isOutdated = true;
      });
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    isBusy = false;
  };
  const outdate = () => {
    isOutdated = true;
    catchUp();
  };

  /** @param {{type: string}} message */
  const hear = ({ type }) => type === "list_changed" && outdate();
  connection.on("message", hear, signal);
  connection.on("lost", outdate, signal);
  document.addEventListener("visibilitychange", catchUp, { signal });
  catchUp();
  return outdate;
}
