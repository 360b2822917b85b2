// Keeping a clock on screen right, without waking up all the time for one that has days left.

const HOUR_MS = 3_600_000;
const MINUTE_MS = 60_000;
const QUICK_MS = 200;

/**
 * Call `tick` whenever the time left may look different, from the first call of the result on.
 * @param {() => number} tick shows the clock, and returns the time that is left on it
 * @param {AbortSignal} signal
 * @returns {() => void} ticks now, as is needed when the clock has been set
 */
export function keepTicking(tick, signal) {
  let timer = 0;
  const run = () => {
    clearTimeout(timer);
    if (signal.aborted) return;
    const left = tick();
    if (left === Infinity) return;
    timer = setTimeout(run, QUICK_MS + (left > HOUR_MS ? left % MINUTE_MS : 0));
  };
  // Timers stand still while a phone sleeps.
  document.addEventListener("visibilitychange", run, { signal });
  return run;
}
