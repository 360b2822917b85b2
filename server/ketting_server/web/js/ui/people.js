// How a seat and a player look, everywhere.

import { t } from "../language/text.js";
import { h } from "./dom.js";
import { localName } from "./format.js";

const COLOURS = 9;
const TAGS = {
  absent: t("away"),
  bot: t("bot"),
  host: t("host"),
  invited: t("not accepted yet"),
  offline: t("offline"),
  out: t("out"),
  paused: t("away"),
  removed: t("removed"),
  withdrawn: t("withdrawn"),
  you: t("you"),
};

/** The value for `data-seat`. Races have more seats than there are colours. */
export function colourOf(seat) {
  return ((seat - 1) % COLOURS) + 1;
}

export function seatBadge(seat) {
  return h("span.badge", { "data-seat": colourOf(seat), title: t("Seat {seat}", { seat }) }, seat);
}

/** A name, followed by those of the tags that apply: `{ host: true, offline: false }`. */
export function playerName({ name, bot }, tags = {}) {
  const applying = Object.entries({ bot, ...tags }).filter(([, applies]) => applies);
  return h(
    "span.player",
    h("bdi", { title: localName(name) }, localName(name)),
    applying.map(([tag]) => [" ", h(`span.tag.${tag}`, TAGS[tag])]),
  );
}
