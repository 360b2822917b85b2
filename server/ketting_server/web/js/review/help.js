// Against the computer: hints, takebacks, and playing on from a finished game's position.

import { session } from "../app.js";
import { ensureName } from "../identity/naming.js";
import { t } from "../language/text.js";
import { randomHex } from "../net/random.js";
import { isHouseBot } from "../room/house-bots.js";
import { go, href } from "../router.js";
import { button, h } from "../ui/dom.js";
import { levelName } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { percent } from "./wording.js";

/** @typedef {import("../net/room.js").Room} Room */

const USUAL_LEVEL = "medium";

/**
 * Whether everybody but the viewer is a house bot.
 * @param {Room} room
 */
function hasOnlyHouseBots({ now }) {
  /** @type {{ name: string, bot: boolean }[]} */
  const players = now.players;
  return players.every(({ name, bot }, index) => index + 1 === now.seat || isHouseBot(name, bot));
}

/**
 * The buttons for a hint and a takeback, where the game allows them.
 * @param {Room} room
 * @param {(place: { x: number, y: number }) => void} point shows a cell on the board
 * @param {AbortSignal} signal
 * @returns {HTMLElement[]}
 */
export function helpButtons(room, point, signal) {
  const { seat, rated, tournament } = room.now;
  if (!seat || rated || tournament || !hasOnlyHouseBots(room)) return [];
  const hint = button(t("Hint"), async () => {
    const { turn, x, y, chance } = await room.request("hint");
    if (turn !== room.now.state.turn) return;
    point({ x, y });
    const advice = { x, y, chance: percent(chance) };
    toast(
      x
        ? t("Try {x}, {y}, for a chance of {chance}", advice)
        : t("Try passing, for a chance of {chance}", advice),
    );
  });
  const takeBack = button(t("Take back"), async () => {
    go(href({ room: (await room.request("take_back")).room }));
  });
  const update = () => {
    hint.disabled = !room.isMyTurn;
  };
  room.on("change", update, signal);
  update();
  return room.isHost ? [hint, takeBack] : [hint];
}

/**
 * @param {Room} room
 * @param {() => number} turn gives the turn that is about to be played on the board
 * @returns {HTMLElement}
 */
export function playOnControls(room, turn) {
  const options = session.welcome.house_bots.map((/** @type {string} */ level) =>
    h("option", { value: level }, levelName(level)),
  );
  const level = h("select", { "aria-label": t("The computer’s level") }, options);
  level.value = USUAL_LEVEL;
  const playOn = button(t("Play on from here"), async () => {
    const fields = { turn: turn(), level: level.value, key: randomHex(12) };
    if (await ensureName()) go(href({ room: (await room.request("play_on", fields)).room }));
  });
  return h("div.play-on", playOn, !hasOnlyHouseBots(room) && level);
}
