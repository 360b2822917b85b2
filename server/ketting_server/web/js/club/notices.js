// Word of challenges and slow games on every view. None of it takes you anywhere, or moves a board.

import { connection, rooms } from "../app.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { h, iconButton, live } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { challengeFrom, termsOf } from "./entries.js";
import { ownRooms } from "./own-rooms.js";

/** @import { Listed } from "./types.js" */

/** @type {Record<string, string>} */
const ENDINGS = {
  declined: t("The challenge was declined."),
  withdrawn: t("The challenge was withdrawn."),
  expired: t("The challenge was not accepted in time."),
};

export function startNotices() {
  showCount();
  showChallenges();
  connection.on("message", (/** @type {any} */ { type, room, reason }) => {
    if (type === "ended" && reason in ENDINGS && room !== rooms.viewed) toast(ENDINGS[reason]);
  });
}

/** On the way to the lobby: how many games and challenges wait for you there. */
function showCount() {
  const count = h("b.count", { hidden: true });
  document.querySelector(".brand")?.append(count);
  ownRooms.on("change", () => {
    const n = ownRooms.turns.length + ownRooms.invitations.length;
    count.textContent = n;
    count.title = t("{n} waiting for you", { n });
    count.hidden = !n;
  });
}

/** A new challenge stays on screen until it has been looked at. In a game, it waits for the end. */
function showChallenges() {
  /** @type {Set<string>} */
  const unseen = new Set();
  const bar = h("div.call", { role: "status", popover: "manual" });
  const isInGame = () => rooms.onView?.isPlaying && !rooms.onView.isSlow;

  const dismiss = (/** @type {string} */ room) => {
    unseen.delete(room);
    render();
  };
  const show = live(bar, (/** @type {string[]} */ [room, title, terms]) => [
    h("p", h("strong", title), " ", h("small.muted", terms)),
    h("a.button.primary", { href: href({ room }) }, t("Look")),
    iconButton("close", t("Close"), () => dismiss(room)),
  ]);
  const render = () => {
    unseen.delete(rooms.viewed ?? "");
    /** @type {Listed | undefined} */
    const challenge = ownRooms.invitations.find(({ room }) => unseen.has(room));
    if (challenge) show([challenge.room, challengeFrom(challenge.host), termsOf(challenge)]);
    if (!challenge || isInGame()) return bar.remove();
    if (!bar.isConnected) document.body.append(bar);
    bar.togglePopover(true);
  };

  connection.on("message", (/** @type {any} */ { type, room, name }) => {
    if (type !== "challenged") return;
    if (isInGame()) toast(challengeFrom(name));
    unseen.add(room);
    ownRooms.outdate();
  });
  ownRooms.on("change", render);
  rooms.on("change", render);
}
