// Your rooms as the server knows them, so that every device shows the same.

import { connection, session } from "../app.js";
import { actionOf, challengeEntry, rematchEntry } from "../club/entries.js";
import { isInvitation, isYourMove, offersRematch, ownRooms } from "../club/own-rooms.js";
import { keepTimesLeft } from "../club/time-left.js";
import { locale, t } from "../language/text.js";
import { href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { describeSettings, GAMES, isolated } from "../ui/format.js";
import { entry, roomEntry } from "./entry.js";

/** @typedef {any} Listed a room as `list` gives it */

const FIRST_FINISHED = 3;
const FIRST_UNFINISHED = 5;
const AT_A_TIME = 12;
/** @type {Record<string, string>} */
const UNPLAYED = { declined: t("Declined"), expired: t("Expired") };

/**
 * All that waits for you is in view, and then some of the rest.
 * @param {AbortSignal} signal
 */
export function unfinishedGames(signal) {
  let extra = 0;
  const list = ownList(t("Your games"), actionOf, () => {
    extra += AT_A_TIME;
    render();
  });
  const tick = keepTimesLeft(list.element, signal);
  const render = () => {
    // The time left runs by itself, and a deadline differs a little at each reading.
    const all = ownRooms.all.filter(isWorthListing).map((room) => ({ ...room, deadline: null }));
    const due = all.filter((room) => isYourMove(room) || isInvitation(room) || offersRematch(room));
    const wanted = Math.max(due.length, FIRST_UNFINISHED) + extra;
    list.show([all.slice(0, wanted), all.length > wanted]);
    tick();
  };
  ownRooms.on("change", render, signal);
  ownRooms.showUntil(signal);
  render();
  return list.element;
}

/** @param {AbortSignal} signal */
export function finishedGames(signal) {
  let wanted = FIRST_FINISHED;
  const list = ownList(t("Your finished games"), endOf, () => {
    wanted += AT_A_TIME;
    return load();
  });
  const load = async () => {
    /** @type {Listed[]} */
    const found = [];
    let after = null;
    do {
      const asked = { mine: true, organised: false, status: "over" };
      /** @type {{ rooms: Listed[], next: string | null }} */
      const page = await connection.request("list", { ...asked, after });
      found.push(...page.rooms.filter(isWorthListing));
      after = page.next;
    } while (after && found.length < wanted);
    list.show([found.slice(0, wanted), Boolean(after) || found.length > wanted]);
  };
  const refresh = () => session.name && !document.hidden && load().catch(() => {});
  let unfinished = ownRooms.all;
  const refreshIfAnyEnded = () => {
    const left = new Set(ownRooms.all.map(({ room }) => room));
    if (unfinished.some(({ room }) => !left.has(room))) refresh();
    unfinished = ownRooms.all;
  };
  ownRooms.on("change", refreshIfAnyEnded, signal);
  session.on("welcome", refresh, signal);
  // Something may have happened on another device in the meantime.
  document.addEventListener("visibilitychange", refresh, { signal });
  refresh();
  return list.element;
}

/**
 * A room that everybody has left, or that closed without a game, is of no more use. But whoever
 * was away has to learn what became of their challenge.
 * @param {Listed} room
 */
function isWorthListing({ host_left: hostLeft, result, players }) {
  if (!result) return !hostLeft;
  if (result.places.length > 0 || result.reason in UNPLAYED) return true;
  return !["abandoned", "withdrawn"].includes(result.reason) && players.length > 1;
}

/** @param {Listed} room */
function endOf(room) {
  if (isForClass(room) && room.opened_at) return t("Results");
  const day = new Date(room.ended_at).toLocaleDateString(locale, { dateStyle: "medium" });
  return [UNPLAYED[room.result.reason], h("small", day)];
}

/** @param {Listed} room */
function isForClass({ lesson, group }) {
  return Boolean(lesson || group);
}

/**
 * A class is the same every week, so a lesson goes by its title and its time rather than by names.
 * @param {Listed} listed
 * @param {string | Node} action
 */
function lessonEntry(listed, action) {
  const { room, game, title, host, settings, opened_at: openedAt } = listed;
  const detail = [
    openedAt &&
      new Date(openedAt).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }),
    GAMES[/** @type {keyof typeof GAMES} */ (game)],
    describeSettings(game, settings, listed.own_puzzles),
  ];
  const heading = h("bdi", title || t("{name}’s room", { name: isolated(host) }));
  return entry(href({ room }), game, heading, detail.filter(Boolean).join(" · "), action);
}

/** @param {Listed} room */
function entryFor(room) {
  if (room.invited.length || room.result?.reason in UNPLAYED) return challengeEntry;
  if (offersRematch(room)) return rematchEntry;
  return isForClass(room) ? lessonEntry : roomEntry;
}

/**
 * @param {string} title
 * @param {(room: Listed) => any} action
 * @param {() => unknown} showMore
 */
function ownList(title, action, showMore) {
  const element = h("section.own");
  const show = live(
    element,
    (/** @type {[Listed[], boolean]} */ [listed, hasMore]) =>
      listed.length > 0 && [
        h("h2", title),
        h(
          "ul.entries",
          listed.map((room) => entryFor(room)(room, action(room))),
        ),
        hasMore && button(t("Show more"), showMore, ".plain"),
      ],
  );
  return { element, show };
}
