// The time that is left in your listed rooms, which runs on without any list being drawn again.

import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { clockFace } from "../ui/format.js";
import { keepTicking } from "../ui/ticking.js";
import { ownRooms } from "./own-rooms.js";

/** @param {string} room */
export function timeLeft(room) {
  return h("small", { "data-due": room }, inWords(ownRooms.leftMs(room)));
}

/**
 * Keep each `timeLeft` in an element running. Call the result after drawing new ones.
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export function keepTimesLeft(element, signal) {
  const tick = keepTicking(() => {
    let soonest = Infinity;
    for (const each of element.querySelectorAll("[data-due]")) {
      const left = ownRooms.leftMs(each.getAttribute("data-due") ?? "");
      if (each.textContent !== inWords(left)) each.textContent = inWords(left);
      soonest = Math.min(soonest, left);
    }
    return soonest;
  }, signal);
  ownRooms.on("change", tick, signal);
  return tick;
}

/** @param {number} ms */
function inWords(ms) {
  return ms === Infinity ? "" : t("{time} left", { time: clockFace(ms) });
}
