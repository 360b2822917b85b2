// A slow game waits for its players, so none of them has to be on the page.

const SLOW_MOVE_MS = 3_600_000;

/** @param {{ move_ms?: number }} [settings] */
export function isSlow(settings) {
  return (settings?.move_ms ?? 0) >= SLOW_MOVE_MS;
}

/**
 * Whether a room of yours goes on just as well without this connection in it.
 * @param {{ status: string, challenge?: boolean, settings: object }} room listed, or a snapshot
 */
export function canBeLeft({ status, challenge, settings }) {
  return isSlow(settings) && (status === "playing" || Boolean(challenge));
}
