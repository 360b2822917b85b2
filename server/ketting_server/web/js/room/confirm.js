// Questions that are taken back once the room has moved on.

import { confirm } from "../ui/dialog.js";

/** @typedef {import("../net/room.js").Room} Room */

/**
 * Resolves to whether the person agreed while `applies()` still held.
 * @param {Room} room
 * @param {() => boolean} applies
 * @param {{ title: string, consequence: string, action: string }} question
 */
export async function confirmWhile(room, applies, { title, consequence, action }) {
  const ask = (/** @type {AbortSignal} */ until) => confirm(title, consequence, action, "", until);
  return Boolean(await askWhile(room, applies, ask));
}

/**
 * @template T
 * @param {Room} room
 * @param {() => boolean} applies
 * @param {(until: AbortSignal) => Promise<T>} ask opens a dialog that the signal closes
 */
export async function askWhile(room, applies, ask) {
  const asking = new AbortController();
  room.on("change", () => applies() || asking.abort(), asking.signal);
  const answer = await ask(asking.signal);
  asking.abort();
  return answer;
}
