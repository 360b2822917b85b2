// A challenge's or a rematch's line in a list of rooms, and what any line of yours asks of you.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { entry } from "../lobby/entry.js";
import { isSlow } from "../net/slow.js";
import { href } from "../router.js";
import { h } from "../ui/dom.js";
import { describeSettings, GAMES, isolated, listed, versus } from "../ui/format.js";
import { isInvitation, isYourMove, offersRematch } from "./own-rooms.js";
import { timeLeft } from "./time-left.js";

/** @import { Listed } from "./types.js" */

/**
 * One that is closed no longer tells whether it would have been rated.
 * @param {Pick<Listed, "game" | "settings" | "rated"> & { result?: unknown }} challenge
 */
export function termsOf({ game, settings, rated, result }) {
  const counts = !result && (rated ? t("rated") : t("unrated"));
  return [GAMES[game], describeSettings(game, settings), counts].filter(Boolean).join(" · ");
}

/** @param {string} name */
export function challengeFrom(name) {
  return t("{name} challenges you", { name: isolated(name) });
}

/**
 * @param {Listed} room a challenge that has not started
 * @param {unknown} action
 */
export function challengeEntry(room, action) {
  const everybody = everybodyIn(room);
  const detail = [termsOf(room), everybody.length > 2 && versus(everybody)];
  const terms = detail.filter(Boolean).join(" · ");
  return entry(href({ room: room.room }), room.game, titleOf(room), terms, action);
}

/**
 * @param {Listed} room a rematch that waits for you
 * @param {unknown} action
 */
export function rematchEntry(room, action) {
  const title = t("{names} {n|would|would} like a rematch.", { names: isolated(room.host), n: 1 });
  return entry(href({ room: room.room }), room.game, title, termsOf(room), action);
}

/** @param {Listed} room */
export function actionOf(room) {
  const time = timeLeft(room.room);
  if (isYourMove(room)) return [h("span.due", t("Your move")), " ", isSlow(room.settings) && time];
  if (isInvitation(room)) return [h("span.due", t("Answer#verb")), " ", time];
  if (offersRematch(room)) return h("span.due", t("Answer#verb"));
  if (room.invited.length) return [h("span.muted", t("Waiting")), " ", time];
  if (isOut(room)) return h("span.muted", t("You are out."));
  if (room.mover && isSlow(room.settings)) return [h("span.muted", t("Their move")), " ", time];
  return t("Return");
}

/** @param {Listed} room */
function isOut({ out, players }) {
  return out.some((seat) => players[seat - 1].name === session.name);
}

/** @param {Listed} room */
function titleOf(room) {
  const { host, invited, result } = room;
  if (!result) return isInvitation(room) ? challengeFrom(host) : challengeTo(invited);
  if (host !== session.name) return t("{name}’s challenge", { name: isolated(host) });
  const rivals = everybodyIn(room).filter((name) => name !== host);
  return rivals.length ? challengeTo(rivals) : t("Your challenge");
}

/** @param {string[]} names */
function challengeTo(names) {
  return t("Challenge to {names}", { names: listed(names.map(isolated)) });
}

/** @param {Listed} room */
function everybodyIn({ players, invited }) {
  return [...players.map(({ name }) => name), ...invited].sort();
}
