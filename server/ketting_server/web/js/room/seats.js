// The table of players beside a game. Each game adds its own columns.

import { withMenu } from "../club/player-menu.js";
import { t } from "../language/text.js";
import { isSlow } from "../net/slow.js";
import { h } from "../ui/dom.js";
import { ordinal } from "../ui/format.js";
import { colourOf, playerName, seatBadge } from "../ui/people.js";
import { table } from "../ui/table.js";
import { asShown } from "./names.js";

const MOST_IN_VIEW = 9;
const PLACE = { title: t("Place"), kind: ".place", cell: ({ place }) => ordinal(place) };
const PLAYER = {
  title: t("Player"),
  kind: ".grow",
  cell: ({ seat, player, you, out, offline, place, room }) =>
    h(
      "div.seated",
      seatBadge(seat),
      withMenu(playerName(asShown(player), { you, out: out && !place, offline }), player, room),
    ),
};

/** A row for each seat, with whatever `describe(seat)` adds; in order of place once over. */
export function seatRows(room, describe) {
  const isLive = room.status === "playing" && !isSlow(room.settings);
  const rows = room.players.map((player, index) => ({
    room: room.room,
    seat: index + 1,
    player,
    you: index + 1 === room.seat,
    offline: isLive && !room.online.includes(player.name),
    place: room.result?.places[index] ?? 0,
    ...describe(index + 1),
  }));
  const shown = rows.filter(({ player }) => !room.removed?.includes(player.name));
  return shown.sort((a, b) => a.place - b.place);
}

export function seatTable(rows, columns) {
  const marks = ({ seat, moving, out, you }) => ({
    "data-seat": colourOf(seat),
    "aria-current": moving && "true",
    class: { out, mine: you },
  });
  // In a whole class, your own row comes first.
  const shown = rows.length > MOST_IN_VIEW ? rows.toSorted((a, b) => b.you - a.you) : rows;
  const places = rows[0]?.place ? [PLACE] : [];
  return table(t("Players"), [...places, PLAYER, ...columns], shown, marks);
}
