// News of a game that you are out of, while you look at something else.

import { rooms } from "../app.js";
import { outcomeStatus } from "../room/outcome.js";
import { toast } from "../ui/toast.js";
import { narrate } from "./commentary.js";

/** @typedef {import("../net/room.js").Room} Room */

export function startNewsFromAfar() {
  /** @type {WeakSet<Room>} */
  const followed = new WeakSet();
  rooms.on("change", () => {
    for (const room of rooms.mine) {
      const { seat, state } = room.now;
      if (!seat || !state?.alive || state.alive.includes(seat) || followed.has(room)) continue;
      followed.add(room);
      room.on(
        "change",
        (/** @type {any} */ event) => room.id === rooms.viewed || tell(room, event),
      );
    }
  });
}

/**
 * @param {Room} room
 * @param {any} event
 */
function tell({ now }, event) {
  if (event.type === "ended") toast(outcomeStatus(now).headline);
  else if (event.out?.length) toast(narrate(event, now, []));
}
