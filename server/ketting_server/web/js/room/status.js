// The line above a game: what is going on, and the clock.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { isHostPaced, isInBreak } from "../race/progress.js";
import { h, live } from "../ui/dom.js";
import { clockFace } from "../ui/format.js";
import { colourOf, seatBadge } from "../ui/people.js";
import { keepTicking } from "../ui/ticking.js";

const HURRY_MS = 10_000;

export function statusBar(room, fullMs, signal) {
  const words = h("div.words", { role: "status" });
  const clock = h("div.clock", { role: "timer", "aria-label": t("Time left") });
  const fuse = h("div.fuse");
  const element = h("div.status", words, clock, fuse);

  const showWords = live(words, ({ seat, headline, detail }) => [
    seat > 0 && seatBadge(seat),
    h("div", h("h2", headline), h("p.muted", detail || "\u00a0")),
  ]);

  const tick = keepTicking(() => {
    const breakMs = isInBreak(room) ? room.now.settings.break_ms : 0;
    const awaitsHost = isInBreak(room) && isHostPaced(room.now.settings);
    clock.hidden = fuse.hidden = room.now.status !== "playing" || awaitsHost;
    // Without the server, the time left is unknown: after a restart, some is given back.
    element.classList.toggle("paused", !connection.isReady);
    if (clock.hidden || !connection.isReady) return Infinity;
    const left = Math.max(0, room.deadline - Date.now());
    clock.textContent = clockFace(left);
    clock.classList.toggle("long", !clock.textContent.includes(":"));
    const { banks, next } = room.now.state;
    const wholeMs = breakMs || fullMs + (banks?.[next - 1] ?? 0);
    fuse.style.scale = `${Math.min(1, left / wholeMs)} 1`;
    element.classList.toggle("hurry", !breakMs && left < Math.min(HURRY_MS, wholeMs / 3));
    return left;
  }, signal);
  connection.on("lost", tick, signal);
  connection.on("greeted", tick, signal);

  /** Show `{ headline, detail, seat, urgent }`; the last two are optional. */
  const show = (status) => {
    showWords(status);
    element.dataset.seat = status.seat ? colourOf(status.seat) : 0;
    element.classList.toggle("urgent", Boolean(status.urgent));
    tick();
  };
  // It grows to hold its text but never shrinks, so that the board seldom shifts under a finger.
  new ResizeObserver(() => {
    const height = words.offsetHeight;
    requestAnimationFrame(() => (words.style.minHeight = `${height}px`));
  }).observe(words);
  return { element, show };
}
