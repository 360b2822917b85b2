// What is open in a group, and for its teachers the ways to open more.

import { classChallenge } from "../club/classmates.js";
import { openTournamentForm } from "../contest/create.js";
import { t } from "../language/text.js";
import { openLeagueForm } from "../league/settings.js";
import { entry } from "../lobby/entry.js";
import { href } from "../router.js";
import { button, h, icon, live } from "../ui/dom.js";
import { GAMES } from "../ui/format.js";
import { openLessonForm } from "./lesson.js";
import { addressOf, dayOf, kindOf, titleOf } from "./words.js";

/**
 * @import { FollowedGroup } from "./following.js"
 * @import { GroupEvent } from "./types.js"
 */

/** @param {GroupEvent[]} events oldest first, as the server has them */
export function eventEntries(events) {
  return events.toReversed().map((event) => {
    const { kind, game, status, title } = event;
    const facts = [title && kindOf(event), GAMES[game], dayOf(event)];
    const detail = [...facts, status === "playing" && t("Being played")].filter(Boolean);
    const symbol = kind === "room" ? "board" : "trophy";
    return entry(addressOf(event), symbol, titleOf(event), detail.join(" · "), t("Go in"));
  });
}

/**
 * @param {FollowedGroup} group
 * @param {AbortSignal} signal
 */
export function openEvents(group, signal) {
  const list = h("div", { "aria-live": "polite" });
  const show = live(list, (/** @type {GroupEvent[]} */ events) =>
    events.length
      ? h("ul.entries", eventEntries(events))
      : h("p.empty", t("Nothing is open right now.")),
  );
  group.on("change", () => show(group.now.events), signal);
  show(group.now.events);
  return h("section.stack", h("h2", t("Open now")), list);
}

/**
 * @param {FollowedGroup} group
 * @param {AbortSignal} signal
 */
export function eventsTab(group, signal) {
  const reminder = h("div.reminder");
  const slips = href({ group: group.now.group, tab: "slips" });
  const remind = live(
    reminder,
    (/** @type {number} */ n) =>
      n > 0 && [
        h("p", t("{n} {n|pupil is|pupils are} not in yet.", { n })),
        h("a.button.small", { href: slips }, t("Print slips")),
      ],
  );
  const render = () => remind(group.now.members.filter((it) => it.status === "invited").length);
  group.on("change", render, signal);
  render();
  const openers = h(
    "div.actions.even",
    button([icon("board"), t("Open a lesson")], () => openLessonForm(group.now), ".primary"),
    button([icon("trophy"), t("Open a tournament")], () => openTournamentForm(group.now)),
    button([icon("chain"), t("Open a league")], () => openLeagueForm(group.now.group)),
  );
  return [openers, reminder, openEvents(group, signal), classChallenge(group)];
}
