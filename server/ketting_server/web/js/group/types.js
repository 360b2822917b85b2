// A group's messages, as docs/protocol.md has them. The page calls a group a class.

/**
 * @typedef {object} Member
 * @property {number} member
 * @property {string} listed_as
 * @property {string | null} name
 * @property {"invited" | "in" | "removed"} status
 * @property {string} [stand_in]
 * @property {string} [student_id]
 * @property {string} [invitation]
 *
 * @typedef {object} GroupEvent
 * @property {number} number
 * @property {"room" | "tournament" | "league"} kind
 * @property {string} code
 * @property {string} title
 * @property {"chain" | "sums" | "words"} game
 * @property {string} status
 * @property {number} opened_at
 *
 * @typedef {{ title: string, game: "sums" | "words" }} PuzzleSet
 *
 * @typedef {object} Group
 * @property {string} group
 * @property {string} title
 * @property {string} organiser
 * @property {string[]} co_organisers
 * @property {Member[]} members
 * @property {GroupEvent[]} events
 * @property {PuzzleSet[]} [puzzle_sets]
 *
 * @typedef {object} Summary
 * @property {string} group
 * @property {string} title
 * @property {string} organiser
 * @property {string | null} listed_as
 * @property {GroupEvent[]} events
 *
 * @typedef {{ member: Member, points: (number | null)[] }} MarkRow
 * @typedef {{ events: GroupEvent[], rows: MarkRow[] }} Marks
 * @typedef {{ name: string, id?: string | null }} Line
 */

export {};
