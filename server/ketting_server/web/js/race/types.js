// The shapes of a race's data, for the type checker.

/**
 * @typedef {import("../net/room.js").Room} Room
 * @typedef {import("../net/history.js").History} History
 * @typedef {{ kind: keyof typeof import("./kinds.js").KINDS, table?: number[][] }} Puzzle
 * @typedef {{ name: string, bot: boolean, listed_as?: string }} Player
 */

/**
 * A round as `roundsOf` gives it. It has `points` once it is scored.
 * @typedef {object} PlayedRound
 * @property {Puzzle} puzzle
 * @property {(number | null)[]} misses
 * @property {number[]} points
 * @property {unknown} solution
 */

/**
 * A row of the server's `results`.
 * @typedef {object} Result
 * @property {string} name
 * @property {number} round
 * @property {unknown} answer
 * @property {number | null} miss
 * @property {number} attempts
 * @property {number | null} took_ms
 * @property {number} points
 */

export {};
