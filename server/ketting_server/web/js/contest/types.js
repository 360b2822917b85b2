// What the server says of a tournament.

/**
 * @typedef {object} Row
 * @property {number} place 0 for somebody who was removed
 * @property {string} name
 * @property {string} [listed_as] added by the page, in a group
 * @property {boolean} bot
 * @property {number} points
 * @property {number} games
 * @property {"in" | "paused" | "absent" | "withdrawn" | "removed"} status
 * @property {number} crashes
 * @property {number} timeouts
 * @property {number} illegal
 * @property {number | null} mean_ms
 * @property {number | null} longest_ms
 */

/** @typedef {{ round: number, names: string[], room: string }} Fixture */

/**
 * @typedef {object} Standings
 * @property {string} tournament
 * @property {string} title
 * @property {"waiting" | "playing" | "over"} status
 * @property {"stopped" | "called_off"} [ending]
 * @property {string} organiser
 * @property {string[]} [co_organisers]
 * @property {number | null} rounds
 * @property {number} played
 * @property {number} total
 * @property {Row[]} rows
 * @property {Fixture[]} playing
 * @property {string} [group]
 * @property {boolean} [swiss]
 * @property {boolean} [slow]
 * @property {boolean} [late_entry]
 * @property {number} [roster_size]
 * @property {number} [starts_at]
 * @property {number} [show_up_ms]
 * @property {number} [expected_games]
 * @property {number} [expected_ms]
 */

export {};
