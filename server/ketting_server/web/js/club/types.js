// What the club's views read of the server's messages, as docs/protocol.md has them.

/**
 * @typedef {{ name: string, bot?: boolean, listed_as?: string }} Person
 *
 * @typedef {object} Listed an unfinished room, as `list` gives it
 * @property {string} room
 * @property {"chain" | "sums" | "words"} game
 * @property {"waiting" | "playing"} status
 * @property {string} host
 * @property {boolean} host_left
 * @property {Person[]} players
 * @property {{ move_ms?: number }} settings
 * @property {boolean} rated
 * @property {boolean} reserved
 * @property {boolean} challenge
 * @property {string[]} invited
 * @property {number[]} out
 * @property {string | null} mover
 * @property {number | null} deadline
 * @property {unknown} [result] of a challenge that closed without a game
 */

export {};
