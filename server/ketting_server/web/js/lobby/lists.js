// The lobby's lists: what is yours, the open rooms and the running ones.

import { connection, rooms, session } from "../app.js";
import { availablePlayers } from "../club/available.js";
import { ownTournaments } from "../contest/own-list.js";
import { t } from "../language/text.js";
import { ownLeagues } from "../league/own-list.js";
import { button, h, live } from "../ui/dom.js";
import { roomEntry } from "./entry.js";
import { finishedGames } from "./own-games.js";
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
  return h(
    "div.lists",
    ownTournaments(signal),
    ownLeagues(signal),
    open.element,
    running.element,
    availablePlayers(signal),
    finishedGames(signal),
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
    const isMine = ({ room, players }) =>
      mine.has(room) || players.some(({ name }) => name === session.name);
    const others = found.filter((room) => !isMine(room) && !isKeptForOthers(room));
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
