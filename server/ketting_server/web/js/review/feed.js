// A finished game's review, as the server makes it.

const POLL_MS = 400;

/**
 * @typedef {object} Turn
 * @property {number} turn
 * @property {number} seat
 * @property {number[]} played
 * @property {number[]} best
 * @property {number[]} chances
 * @property {number} loss
 * @property {"inaccuracy" | "mistake" | "blunder" | null} mark
 * @property {number | null} proven
 * @property {number[][]} good
 */

/**
 * Call `take` with each batch of turns. The last batch comes with the accuracy by seat.
 * The server only works on a review while somebody keeps asking for it.
 * @param {import("../net/room.js").Room} room
 * @param {(turns: Turn[], accuracy?: (number | null)[]) => void} take
 * @param {AbortSignal} signal
 */
export async function followReview(room, take, signal) {
  for (let after = 0; !signal.aborted; ) {
    const { turns, accuracy } = await room.request("review", { after });
    after += turns.length;
    if (turns.length || accuracy) take(turns, accuracy);
    if (accuracy) return;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
