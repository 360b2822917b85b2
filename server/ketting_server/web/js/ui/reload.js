const ARRIVAL_MS = 5000;

let askedAt = -Infinity;

/** Reload the page, unless that is under way: a second reload can crash Chromium's tab. */
export function reload() {
  if (performance.now() - askedAt < ARRIVAL_MS) return;
  askedAt = performance.now();
  location.reload();
}
