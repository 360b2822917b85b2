// How far a race and its players are.

import { t } from "../language/text.js";

/** @import { History, Player, Room } from "./types.js" */

/** @typedef {{ break_ms?: number, host_paced?: boolean }} Pace */

const DAY_MS = 86_400_000;

/** How many names stand for a class that is too large to show. */
export const LEADERS = 10;

/**
 * Whether a break lasts until the host goes on. Nobody sits out one of a whole day.
 * @param {Pace} settings
 */
export function isHostPaced({ host_paced: hostPaced, break_ms: breakMs = 0 }) {
  return Boolean(hostPaced) || breakMs >= DAY_MS;
}

/** @param {Pace} settings */
export function hasBreaks(settings) {
  return Boolean(settings.host_paced || settings.break_ms);
}

/** @param {Room} room */
export function isInBreak({ now }) {
  return now.status === "playing" && now.state?.break_ms != null;
}

/**
 * Whether its host leads the race, rather than just plays in it.
 * @param {Room} room
 */
export function isClass({ now }) {
  if (now.game === "chain" || now.rated || now.among_equals || now.tournament || now.host_left)
    return false;
  const hostPlays = now.players.some((/** @type {Player} */ { name }) => name === now.host);
  return Boolean(now.settings.late_join || now.group) || !hostPlays;
}

/** @param {Room} room */
export function hasFreeSeat({ now, present }) {
  const isOpen = now.status === "waiting" || (now.status === "playing" && now.settings.late_join);
  return Boolean(isOpen) && !now.tournament && present.length < now.settings.seats;
}

/**
 * The seats that have solved this round's puzzle, or have no attempt left.
 * @param {Room} room
 * @param {History} history
 * @returns {Set<number>}
 */
export function doneSeats({ now }, { events }) {
  const finishing = events.filter((event) => event.done && event.round === now.state.round);
  return new Set(finishing.map(({ seat }) => seat));
}

/**
 * The seats that an organiser has removed, which a tournament's table still shows.
 * @param {History} history
 * @returns {number[]}
 */
export function removedSeats({ events }) {
  return events.filter(({ cause }) => cause === "removed").map(({ seat }) => seat);
}

/**
 * How many are done, or in a break how many solved it.
 * @param {Room} room
 * @param {History} history
 */
export function headcount(room, history) {
  /** @type {{ misses: (number | null)[], resigned: number[] }} */
  const { misses, resigned } = room.now.state;
  const seats = misses.map((_, index) => index + 1).filter((seat) => !resigned.includes(seat));
  const n = seats.length;
  if (isInBreak(room)) {
    const solved = seats.filter((seat) => misses[seat - 1] === 0).length;
    return t("{solved} of {n} solved it", { solved, n });
  }
  const finished = doneSeats(room, history);
  return t("{done} of {n} done", { done: seats.filter((seat) => finished.has(seat)).length, n });
}
