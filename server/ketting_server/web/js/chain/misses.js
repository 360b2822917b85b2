// Timeouts and crashes in a row, which end in a resignation that nobody chose.

import { finalLine } from "./line.js";

/**
 * @typedef {{ seq: number, type: string, seat: number, fault?: string }} RoomEvent
 * @typedef {{ next: number, alive: number[], timeouts?: number[] }} State
 */

/**
 * Whether one more timeout or crash puts this seat out.
 * @param {State | undefined} state
 * @param {number} seat
 * @param {number} most
 */
export function hasLastChance(state, seat, most) {
  if (!state?.timeouts || !state.next || !state.alive.includes(seat)) return false;
  return most > 1 && state.timeouts[seat - 1] === most - 1;
}

/**
 * Whether a crash was among the turns that led to this resignation.
 * @param {RoomEvent} resigned
 * @param {RoomEvent[]} events
 * @param {number} most
 */
export function followsCrash(resigned, events, most) {
  return finalLine(events)
    .filter(({ type, seat }) => type === "moved" && seat === resigned.seat)
    .slice(-most)
    .some(({ fault }) => fault === "crash");
}
