// Tells the server what is on a pupil's screen, so that it counts if the round ends first.

import { Refusal } from "../net/connection.js";

/** @import { Room } from "./types.js" */

const PAUSE_MS = 250;

/**
 * Returns a function to call after each change. One draft is on its way at a time, so that an
 * older one never overtakes a newer one.
 * @param {Room} room
 * @param {number} round
 * @param {() => unknown} read the answer on screen, or null for none
 */
export function draftSender(room, round, read) {
  let [isDue, isBusy] = [false, false];
  return async () => {
    isDue = true;
    if (isBusy) return;
    isBusy = true;
    try {
      while (isDue && room.isPlaying && room.now.state.round === round) {
        isDue = false;
        await room.request("draft", { round, answer: read() });
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      }
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "not_playing")) throw error;
    } finally {
      isBusy = false;
    }
  };
}
