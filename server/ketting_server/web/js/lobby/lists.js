// The lobby's lists: what is yours, the open rooms and the running ones.

import { connection, rooms, tournaments } from "../app.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { GAMES } from "../ui/format.js";
import { entry, roomEntry } from "./entry.js";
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
  return h("div.lists", ownList(signal), open.element, running.element);
}

function ownList(signal) {
  const element = h("section.own");
  const show = live(element, (own) => {
    const entries = [
      ...own.rooms.map((room) => roomEntry(room, t("Return"))),
      ...own.tournaments.map(tournamentEntry),
    ];
    return entries.length > 0 && [h("h2", t("Your games")), h("ul.entries", entries)];
  });
  const summary = ({ now: { room, game, status, settings, players, host } }) => {
    return { room, game, status, settings, players, host };
  };
  const render = () => show({ rooms: rooms.mine.map(summary), tournaments: tournaments.mine });
  rooms.on("change", render, signal);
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
    const others = found.filter(({ room }) => !mine.has(room));
    show({ listed: others.slice(0, wanted), hasMore: Boolean(after) || others.length > wanted });
  };
  return { element: h("section", h("h2", title), body), refresh };
}

function isJoinable({ status, reserved, players, seats }) {
  return status === "waiting" && !reserved && players.length < seats;
}
