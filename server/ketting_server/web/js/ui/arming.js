// A button that appears under a finger must not get the second half of a double tap.

const SLOWEST_DOUBLE_TAP_MS = 900;

/**
 * Keep buttons disabled for their first moment.
 * @param {Iterable<HTMLButtonElement>} buttons
 */
export function armSoon(buttons) {
  for (const button of buttons) {
    button.disabled = true;
    setTimeout(() => {
      button.disabled = false;
    }, SLOWEST_DOUBLE_TAP_MS);
  }
}
