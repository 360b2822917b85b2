// Leaving a room before its game, which for the host means giving it away.

import { rooms, session } from "../app.js";
import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { isolated } from "../ui/format.js";
import { confirmWhile } from "./confirm.js";

/** @param {import("../net/room.js").Room} room */
export async function leave(room) {
  if (room.isHost && !room.isRematch && !(await mayHandOver(room))) return;
  await rooms.leave(room);
  go(href());
}

/** @param {import("../net/room.js").Room} room */
function mayHandOver(room) {
  /** @type {{ name: string, bot: boolean }[]} */
  const players = room.now.players;
  const heir = players.find(({ name, bot }) => name !== session.name && !isHouseBot(name, bot));
  const loss = heir
    ? t("{name} becomes the host, and you can’t take that back.", { name: isolated(heir.name) })
    : t("The next person to take a seat becomes the host.");
  const advice = t("To stay the host, just go to the lobby: the room is kept under Your games.");
  return confirmWhile(room, () => room.now.status === "waiting", {
    title: t("Give this room away?"),
    consequence: `${loss} ${advice}`,
    action: t("Leave and hand over"),
  });
}

/**
 * @param {string} name
 * @param {boolean} bot
 */
function isHouseBot(name, bot) {
  return bot && /^House (random|easy|medium|hard|max)( \d+)?$/.test(name);
}
