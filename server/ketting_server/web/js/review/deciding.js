// Where a game was lost.

/** @typedef {import("./feed.js").Turn} Turn */

const STILL_IN_IT = 0.8; // of an even share of the chances

/**
 * A loser's costliest marked turn, since they last had nearly an even chance.
 * @param {Turn[]} turns
 * @param {number} seat
 * @returns {Turn | undefined}
 */
export function decidingMistake(turns, seat) {
  const own = turns.filter((turn) => turn.seat === seat);
  const last = own.findLastIndex(
    ({ chances }) => chances[seat - 1] * chances.length >= STILL_IN_IT,
  );
  const marked = own.slice(Math.max(last, 0)).filter(({ mark }) => mark);
  return marked.sort((one, other) => other.loss - one.loss)[0];
}
