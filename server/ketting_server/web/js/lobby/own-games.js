// Your rooms as the server knows them, so that every device shows the same.

import { connection, rooms, session } from "../app.js";
import { locale, t } from "../language/text.js";
import { href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { describeSettings, GAMES, isolated } from "../ui/format.js";
import { entry, roomEntry } from "./entry.js";

/** @typedef {any} Listed a room as `list` gives it */

const FIRST_FINISHED = 3;
const AT_A_TIME = 12;

/**
 * The lists of your unfinished rooms and of your finished ones.
 * @param {AbortSignal} signal
 */
export function ownGames(signal) {
  const unfinished = ownList(t("Your games"), null, AT_A_TIME, () => t("Return"));
  const finished = ownList(t("Your finished games"), "over", FIRST_FINISHED, (room) =>
    isForClass(room) && room.opened_at
      ? t("Results")
      : h("small", new Date(room.ended_at).toLocaleDateString(locale, { dateStyle: "medium" })),
  );
  const refresh = () => {
    if (session.name && !document.hidden) Promise.allSettled([unfinished.load(), finished.load()]);
  };
  let followed = followedRooms();
  const refreshIfChanged = () => {
    if (followed !== followedRooms()) refresh();
    followed = followedRooms();
  };
  rooms.on("change", refreshIfChanged, signal);
  session.on("welcome", refresh, signal);
  // Something may have happened on another device in the meantime.
  document.addEventListener("visibilitychange", refresh, { signal });
  refresh();
  return { unfinished: unfinished.element, finished: finished.element };
}

/**
 * A room that everybody has left, or that closed without a game, is of no more use.
 * @param {Listed} room
 */
function isWorthListing({ host_left: hostLeft, result, players }) {
  if (!result) return !hostLeft;
  return result.places.length > 0 || (result.reason !== "abandoned" && players.length > 1);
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
function lessonEntry({ room, game, title, host, settings, opened_at: openedAt }, action) {
  const detail = [
    openedAt &&
      new Date(openedAt).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }),
    GAMES[/** @type {keyof typeof GAMES} */ (game)],
    describeSettings(game, settings),
  ];
  const heading = h("bdi", title || t("{name}’s room", { name: isolated(host) }));
  return entry(href({ room }), game, heading, detail.filter(Boolean).join(" · "), action);
}

function followedRooms() {
  return rooms.mine.map(({ id, now }) => `${id} ${now.status} ${now.players.length}`).join();
}

/**
 * @param {string} title
 * @param {string | null} status
 * @param {number} wanted
 * @param {(room: Listed) => string | Node} action
 */
function ownList(title, status, wanted, action) {
  const element = h("section.own");
  const showMore = () => {
    wanted += AT_A_TIME;
    return load();
  };
  const show = live(
    element,
    (/** @type {[Listed[], boolean]} */ [listed, hasMore]) =>
      listed.length > 0 && [
        h("h2", title),
        h(
          "ul.entries",
          listed.map((room) => (isForClass(room) ? lessonEntry : roomEntry)(room, action(room))),
        ),
        hasMore && button(t("Show more"), showMore, ".plain"),
      ],
  );
  const load = async () => {
    /** @type {Listed[]} */
    const found = [];
    let after = null;
    do {
      // An organiser finds their thousands of tables through the tournament.
      const asked = { mine: true, organised: false, status };
      /** @type {{ rooms: Listed[], next: string | null }} */
      const page = await connection.request("list", { ...asked, after });
      found.push(...page.rooms.filter(isWorthListing));
      after = page.next;
    } while (after && found.length < wanted);
    show([found.slice(0, wanted), Boolean(after) || found.length > wanted]);
  };
  return { element, load };
}
