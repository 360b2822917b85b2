// A player's recent games, each of which leads to its replay.

import { connection } from "../app.js";
import { playerActions } from "../club/player-menu.js";
import { locale, t } from "../language/text.js";
import { roomEntry } from "../lobby/entry.js";
import { gain } from "../room/rating.js";
import { h } from "../ui/dom.js";
import { ordinal } from "../ui/format.js";
import { paged } from "../ui/table.js";
import { setTitle } from "../ui/title.js";
import { playerRatings } from "./player-ratings.js";

export async function playerPage(name) {
  const load = async (after) => {
    const { rooms, next } = await connection.request("recent", { name, after });
    return { items: rooms, next };
  };
  const list = (rooms) =>
    rooms.length
      ? h(
          "ul.entries",
          rooms.map((room) => roomEntry(room, outcome(room, name))),
        )
      : h("p.empty", t("No public games yet."));
  setTitle(name);
  return h(
    "div.narrow.stack",
    h("header", h("h1", h("bdi", name))),
    await playerActions({ name }),
    await playerRatings(name),
    h("p.muted", t("Recent public games")),
    await paged(load, list),
  );
}

function outcome({ players, result, ended_at, changes, unrated }, name) {
  const seat = players.findIndex((player) => player.name.toLowerCase() === name.toLowerCase());
  const place = result?.places[seat];
  const isDraw = players.length > 1 && place && result.places.every((each) => each === 1);
  const standing = place
    ? t("{at} of {n}", { at: ordinal(place), n: players.length })
    : t("Undecided");
  const day = new Date(ended_at).toLocaleDateString(locale, { dateStyle: "medium" });
  return [
    h(place === 1 && !isDraw ? "span.good" : "span.plain", isDraw ? t("Draw") : standing),
    " ",
    changes?.[seat] && !unrated?.includes(seat + 1) && [gain(changes[seat]), " "],
    ended_at && h("small", day),
  ];
}
