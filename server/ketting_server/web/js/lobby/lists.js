// The lobby's lists: what is yours, the open rooms and the running ones.

import { connection, rooms } from "../app.js";
import { ownTournaments } from "../contest/own-list.js";
import { t } from "../language/text.js";
import { ownLeagues } from "../league/own-list.js";
import { button, h, live } from "../ui/dom.js";
import { roomEntry } from "./entry.js";
import { ownGames } from "./own-games.js";
import { keepFresh } from "./refreshing.js";

const ROOMS_AT_A_TIME = 12;

export function roomLists(signal) {
  const open = publicList(
    "waiting",
    t("Open rooms"),
    t("Nobody is waiting. Open a room, and send the link."),
  );
  const running = publicList("playing", t("Being played"), t("No game is on right now."));

  keepFresh(() => Promise.all([open.refresh(), running.refresh()]), signal);
  const { unfinished, finished } = ownGames(signal);
  return h(
    "div.lists",
    unfinished,
    ownTournaments(signal),
    ownLeagues(signal),
    open.element,
    running.element,
    finished,
  );
}

function publicList(status, title, emptyText) {
  const body = h("div.stack");
  let wanted = ROOMS_AT_A_TIME;

  const showMore = () => {
    wanted += ROOMS_AT_A_TIME;
    return refresh();
  };
  const show = live(body, ({ listed, hasMore }) => [
    listed.length
      ? h(
          "ul.entries",
          listed.map((room) => roomEntry(room, isJoinable(room) ? t("Join") : t("Watch"))),
        )
      : h("p.empty", emptyText),
    hasMore && button(t("Show more"), showMore),
  ]);

  const refresh = async () => {
    const found = [];
    let after = null;
    do {
      const page = await connection.request("list", { status, after, notify: true });
      found.push(...page.rooms);
      after = page.next;
    } while (after && found.length < wanted);
    const mine = new Set(rooms.mine.map((room) => room.id));
    const others = found.filter((room) => !mine.has(room.room) && !isKeptForOthers(room));
    show({ listed: others.slice(0, wanted), hasMore: Boolean(after) || others.length > wanted });
  };
  return { element: h("section", h("h2", title), body), refresh };
}

function isKeptForOthers({ status, reserved }) {
  return status === "waiting" && reserved;
}

function isJoinable({ status, players, seats, settings }) {
  return (status === "waiting" || settings.late_join) && players.length < seats;
}
