// The lobby's lists: what is yours, the open rooms and the running ones.

import { connection, rooms, tournaments } from "../app.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { GAMES } from "../ui/format.js";
import { entry, roomEntry } from "./entry.js";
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
  return h("div.lists", unfinished, ownList(signal), open.element, running.element, finished);
}

function ownList(signal) {
  const element = h("section.own");
  const show = live(element, (own) => {
    const entries = own.map(tournamentEntry);
    return entries.length > 0 && [h("h2", t("Your tournaments")), h("ul.entries", entries)];
  });
  const render = () => show(tournaments.mine);
  tournaments.on("change", render, signal);
  render();
  return element;
}

function tournamentEntry({ tournament, title, game, rows }) {
  const detail = `${GAMES[game]} · ${t("{n} {n|entrant|entrants}", { n: rows.length })}`;
  return entry(href({ tournament }), "trophy", title || t("Tournament"), detail, t("Standings"));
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

function isJoinable({ status, players, seats }) {
  return status === "waiting" && players.length < seats;
}
