// A league's messages, as docs/protocol.md has them.

/**
 * @typedef {object} League
 * @property {string} league
 * @property {string} title
 * @property {"open" | "closed" | "final" | "over"} status
 * @property {string} organiser
 * @property {string[]} co_organisers
 * @property {string | null} [group]
 * @property {{ seats: number, memory_mb: number }} settings
 * @property {string[][]} boards
 * @property {number | null} deadline
 * @property {boolean} late_entry
 * @property {number} roster_size
 * @property {number} games
 * @property {number | null} total
 * @property {boolean} working
 * @property {Row[]} rows
 * @property {HandIn} hand_in
 * @property {Unbuilt[]} [unbuilt]
 *
 * @typedef {object} HandIn
 * @property {boolean} open
 * @property {boolean} [late]
 * @property {number | null} [left_ms]
 * @property {string} message
 * @property {string} [reason]
 *
 * @typedef {object} Unbuilt
 * @property {string} name
 * @property {number | null} instead
 * @property {string | null} problem
 * @property {boolean} stuck
 *
 * @typedef {object} Row
 * @property {string} name
 * @property {string} [listed_as]
 * @property {number | null} place
 * @property {number} points
 * @property {number} byes
 * @property {number} bye_points
 * @property {number | null} tiebreak
 * @property {number} games
 * @property {number} wins
 * @property {number} crashes
 * @property {number} timeouts
 * @property {number} illegal
 * @property {number} version
 * @property {number} latest
 * @property {number | null} rating
 * @property {number | null} margin
 * @property {"playing" | "waiting" | "failed" | "removed"} status
 *
 * @typedef {Record<string, unknown> & Graded} Result a row of results.csv
 * @typedef {Result & { folder: string }} Student
 * @typedef {object} Graded
 * @property {string} name
 * @property {string | null} player
 * @property {number | null} version
 * @property {number | null} latest
 * @property {string | null} note
 * @property {string | null} problem
 *
 * @typedef {object} Version
 * @property {number} version
 * @property {"waiting" | "good" | "failed" | "skipped"} status
 * @property {number} submitted_at
 * @property {boolean} late
 * @property {number} games
 * @property {number | null} rating
 * @property {number | null} margin
 * @property {string | null} entry
 * @property {string | null} file
 * @property {string | null} log
 * @property {string | null} problem
 *
 * @typedef {{ place: number, crashes: number, timeouts: number, illegal: number }} Outcome
 *
 * @typedef {object} Game
 * @property {number} number
 * @property {number} round
 * @property {string[]} names
 * @property {string[]} [listed_as] added by the page
 * @property {number[]} versions
 * @property {Outcome[]} outcomes
 */

export {};
