// Keeps the pushes in step with what is on screen.

import { rooms } from "../app.js";
import { pushes } from "./subscription.js";

/** @param {Promise<unknown>} opened resolves once the browser's own name is back */
export function startPushes(opened) {
  // Without a push service, as when offline, the switch just shows that they are off.
  opened.then(() => pushes.start()).catch(() => {});
  let hasLeft = false;

  // The server pushes no turn to somebody who is in its room, so a hidden tab steps out of it.
  const follow = () => {
    const room = rooms.onView;
    if (!pushes.isOn || !room) return;
    if (!document.hidden) {
      pushes.dismiss(room.id);
      if (hasLeft) rooms.refreshViewed();
      hasLeft = false;
    } else if (room.isSlow && room.isPlaying) {
      hasLeft = true;
      room.request("unwatch").catch(() => {});
    }
  };
  document.addEventListener("visibilitychange", follow);
  rooms.on("change", follow);
  pushes.on("change", follow);
}
