// Leaving a room before its game, which for the host means giving it away or closing it.

import { rooms, session } from "../app.js";
import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { askWhile, confirmWhile } from "./confirm.js";
import { isHouseBot } from "./house-bots.js";

const ADVICE = t("To stay the host, just go to the lobby: the room is kept under Your games.");

/** @param {import("../net/room.js").Room} room */
export async function leave(room) {
  const choice = await choose(room);
  if (!choice) return;
  await (choice === "close" ? room.request("stop") : rooms.leave(room));
  go(href());
}

/** @param {import("../net/room.js").Room} room */
async function choose(room) {
  const { seat, players, lesson, group, own_puzzles: ownPuzzles } = room.now;
  if (!(room.isHost && room.moderates)) return "leave";
  if (lesson || group || ownPuzzles) return (await confirmClosing(room)) && "close";
  const isAlone = seat > 0 && players.length === 1;
  return room.isRematch || isAlone ? "leave" : askHost(room);
}

/**
 * A lesson and a host's own puzzles never pass to anybody else.
 * @param {import("../net/room.js").Room} room
 */
function confirmClosing(room) {
  return confirmWhile(room, () => room.now.status === "waiting", {
    title: t("Close this room?"),
    consequence: `${t("Nobody else can host this room, so it ends when you leave.")} ${ADVICE}`,
    action: t("Close the room"),
  });
}

/** @param {import("../net/room.js").Room} room */
function askHost(room) {
  /** @type {{ name: string, bot: boolean }[]} */
  const players = room.now.players;
  const heir = players.find(({ name, bot }) => name !== session.name && !isHouseBot(name, bot));
  const loss = heir
    ? t("{name} becomes the host, and you can’t take that back.", { name: isolated(heir.name) })
    : t("The next person to take a seat becomes the host.");
  const render = (/** @type {(choice?: string) => void} */ close) => [
    h("p", `${loss} ${ADVICE}`),
    h(
      "footer",
      button(t("Cancel"), () => close()),
      button(t("Close the room"), () => close("close")),
      button(t("Leave and hand over"), () => close("leave"), ".danger"),
    ),
  ];
  const ask = (/** @type {AbortSignal} */ until) =>
    openDialog(t("Give this room away?"), render, "", until);
  return askWhile(room, () => room.now.status === "waiting", ask);
}
