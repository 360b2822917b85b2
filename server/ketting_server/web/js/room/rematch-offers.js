// Who is waiting for a rematch. The server is asked, so a reload or another device loses nothing.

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
  const onChange = (/** @type {{ type: string }} */ { type }) =>
    (type === "snapshot" || type === "rematch_offered") && load();
  room.on("change", onChange, signal);
  load();
}
