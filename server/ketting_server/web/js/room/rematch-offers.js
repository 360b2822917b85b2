// Who is waiting for a rematch. The server is asked, so a reload or another device loses nothing.

import { rooms } from "../app.js";

const NEWS = ["snapshot", "rematch_offered", "rematch_withdrawn"];

/**
 * Call `show` with the others' names whenever they may have changed.
 * @param {import("../net/room.js").Room} room
 * @param {(names: string[]) => void} show
 * @param {AbortSignal} signal
 */
export function followOffers(room, show, signal) {
  const load = async () => {
    const { status, seat } = room.now;
    if (status !== "over" || !seat) return;
    /** @type {{ names: string[] }} */
    const { names } = await room.request("list_offers");
    show(names.filter((name) => name !== room.now.players[seat - 1].name));
  };
  const onChange = (/** @type {{ type: string }} */ { type }) => NEWS.includes(type) && load();
  room.on("change", onChange, signal);
  load();
}

/**
 * Give up your seat in a waiting rematch when you go to another view. That of a slow game waits for
 * you, as it does on the server when you close the page.
 * @param {import("../net/room.js").Room} room
 * @param {AbortSignal} signal
 */
export function withdrawOnLeaving(room, signal) {
  signal.addEventListener("abort", () => {
    const { status, seat } = room.now;
    const isWaiting = room.isRematch && status === "waiting" && seat > 0;
    // It may have started meanwhile, and then calls you.
    if (isWaiting && !room.isSlow) rooms.leave(room).catch(() => {});
  });
}
