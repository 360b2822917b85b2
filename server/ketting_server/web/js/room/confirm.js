// A question that is taken back once the room has moved on.

import { confirm } from "../ui/dialog.js";

/**
 * Resolves to whether the person agreed while `applies()` still held.
 * @param {import("../net/room.js").Room} room
 * @param {() => boolean} applies
 * @param {{ title: string, consequence: string, action: string }} question
 */
export async function confirmWhile(room, applies, { title, consequence, action }) {
  const asking = new AbortController();
  room.on("change", () => applies() || asking.abort(), asking.signal);
  const agreed = await confirm(title, consequence, action, "", asking.signal);
  asking.abort();
  return Boolean(agreed);
}
