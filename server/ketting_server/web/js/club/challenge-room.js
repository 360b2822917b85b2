// A challenge before its game: its terms, who has yet to accept, and your answer.

import { session } from "../app.js";
import { thumbnail } from "../chain/thumbnail.js";
import { t } from "../language/text.js";
import { outcomeStatus } from "../room/outcome.js";
import { boardRows } from "../room/waiting.js";
import { go, href } from "../router.js";
import { armSoon } from "../ui/arming.js";
import { button, h, live } from "../ui/dom.js";
import { isolated, listed } from "../ui/format.js";
import { playerName } from "../ui/people.js";
import { challengeFrom, termsOf } from "./entries.js";
import { ownRooms } from "./own-rooms.js";
import { openPlayerMenu, withMenu } from "./player-menu.js";
import { keepTimesLeft, timeLeft } from "./time-left.js";

/**
 * @import { Room } from "../net/room.js"
 * @import { Person } from "./types.js"
 * @typedef {"invited" | "sender" | "accepted" | "onlooker" | "closed"} Part yours in it
 */

/**
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function challengeRoom(room, signal) {
  const parts = { heading: h("div"), people: h("ul.lineup"), answers: h("div.actions") };
  const showHeading = live(parts.heading, (/** @type {string[]} */ [title, detail]) => [
    h("h2", title),
    h("p.muted", detail),
  ]);
  const showPeople = live(parts.people, (/** @type {any[]} */ people) =>
    people.map(({ person, tags, isAwaited }) =>
      h(
        "li",
        { class: { vacant: isAwaited } },
        withMenu(playerName(person, tags), person, room.id),
      ),
    ),
  );
  const showAnswers = live(parts.answers, (/** @type {Part} */ part) => answers(room, part));
  const expiry = h("p.expiry", t("Time to accept:"), " ", timeLeft(room.id));

  const render = () => {
    if (room.now.state) return;
    showHeading(heading(room));
    showPeople(lineupOf(room));
    showAnswers(partIn(room));
    expiry.hidden = partIn(room) === "closed" || ownRooms.leftMs(room.id) === Infinity;
  };
  room.on("change", render, signal);
  ownRooms.on("change", render, signal);
  keepTimesLeft(expiry, signal)();
  ownRooms.outdate();
  render();

  const { game, settings } = room.now;
  return h(
    "div.stack.waiting",
    h(
      "section.card.stack",
      h("header", parts.heading, game === "chain" && thumbnail(boardRows(settings))),
      h("div", h("p.terms", termsOf(room.now)), expiry),
      parts.people,
      parts.answers,
    ),
  );
}

/**
 * @param {Room} room
 * @returns {string[]}
 */
function awaited({ now: { lineup, players } }) {
  const accepted = players.map((/** @type {Person} */ { name }) => name);
  return lineup.filter((/** @type {string} */ name) => !accepted.includes(name));
}

/**
 * @param {Room} room
 * @returns {Part}
 */
function partIn(room) {
  if (room.now.result) return "closed";
  if (room.now.seat) return room.isHost ? "sender" : "accepted";
  return awaited(room).includes(session.name) ? "invited" : "onlooker";
}

/** @param {Room} room */
function heading(room) {
  const { now, isSlow } = room;
  const part = partIn(room);
  if (part === "closed") return [t("This challenge is closed"), outcomeStatus(now).detail];
  const names = listed(awaited(room).map(isolated));
  const title = part === "invited" ? challengeFrom(now.host) : t("Waiting for {names}", { names });
  const advice = isSlow
    ? t("Nobody has to stay: the game waits under Your games.")
    : t("The clock runs as soon as all have accepted, so stay on this page.");
  return [title, part === "onlooker" ? "" : advice];
}

/**
 * By name, since the lineup's order would tell who moves first.
 * @param {Room} room
 */
function lineupOf(room) {
  const { players, online, result } = room.now;
  const isQuick = !room.isSlow && !result;
  /** @param {Person} person */
  const accepted = (person) => ({
    person,
    tags: { you: person.name === session.name, offline: isQuick && !online.includes(person.name) },
  });
  /** @param {string} name */
  const invited = (name) => ({
    person: { name },
    isAwaited: true,
    tags: { you: name === session.name, invited: !result },
  });
  const all = [...players.map(accepted), ...awaited(room).map(invited)];
  return all.sort((one, other) => one.person.name.localeCompare(other.person.name));
}

/**
 * @param {Room} room
 * @param {Part} part
 */
function answers(room, part) {
  const end = async () => {
    await room.request("decline");
    go(href());
  };
  const lobby = h("a.button", { href: href() }, t("Back to the lobby"));
  if (part === "closed" || part === "onlooker") return lobby;
  if (part !== "invited") return [lobby, button(t("Withdraw#challenge"), end)];
  const choices = [
    button(t("Accept"), () => room.request("join"), ".primary"),
    button(t("Decline"), end),
  ];
  // A double tap on the way here must not answer it.
  armSoon(choices);
  const complain = () => openPlayerMenu({ name: room.now.host }, room.id);
  return [choices, button(t("Block or report"), complain, ".plain.small.apart")];
}
