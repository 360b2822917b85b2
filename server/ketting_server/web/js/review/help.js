// Against the computer: hints, takebacks, and playing on from a finished game's position.

import { session } from "../app.js";
import { finalLine } from "../chain/line.js";
import { gridOf } from "../chain/position.js";
import { timeline } from "../chain/timeline.js";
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

/** @param {Room} room */
function allowsHelp(room) {
  const { seat, rated, tournament } = room.now;
  return seat > 0 && !rated && !tournament && hasOnlyHouseBots(room);
}

/**
 * The button for a hint, where the game allows it.
 * @param {Room} room
 * @param {(place: { x: number, y: number }) => void} point shows a cell on the board
 * @param {AbortSignal} signal
 * @returns {HTMLElement | null}
 */
export function hintButton(room, point, signal) {
  if (!allowsHelp(room)) return null;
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
  const update = () => {
    hint.disabled = !room.isMyTurn;
  };
  room.on("change", update, signal);
  update();
  return hint;
}

/**
 * The button for a takeback, where the game allows it. A result stands, so after the end it plays on
 * from before your last turn, in a new room.
 * @param {Room} room
 * @param {import("../net/history.js").History} history
 * @param {HTMLElement} stage which on a phone has to be brought back into view
 * @param {AbortSignal} signal
 * @returns {HTMLElement | null}
 */
export function takeBackButton(room, history, stage, signal) {
  if (!allowsHelp(room) || !room.isHost) return null;
  const isOwnTurn = (/** @type {any} */ step) => step?.turn && step.seat === room.now.seat;
  const takeBack = button(t("Take back"), async () => {
    stage.scrollIntoView({ block: "nearest" });
    try {
      if (!room.now.result) return await room.request("take_back", { turn: room.now.state.turn });
    } catch (error) {
      // The computer's winning move may have come first.
      if (/** @type {{ code?: string }} */ (error).code !== "not_playing") throw error;
    }
    const { state, players, settings } = room.now;
    const events = await history.complete();
    const steps = timeline(gridOf(state.owners), players.length, events, settings.position);
    /** @type {any} */
    const last = steps.findLast((/** @type {any} */ step) => isOwnTurn(step.event));
    await playOn(room, { turn: last.event.turn });
  });
  const update = () => {
    const { result, seat } = room.now;
    takeBack.disabled = !finalLine(history.events).some(isOwnTurn);
    takeBack.hidden = Boolean(result) && (takeBack.disabled || result.places[seat - 1] === 1);
  };
  history.on("change", update, signal);
  update();
  return takeBack;
}

/**
 * @param {Room} room
 * @param {{ turn: number, move?: number[], level?: string }} from
 */
async function playOn(room, from) {
  const fields = { ...from, key: randomHex(12) };
  if (await ensureName()) go(href({ room: (await room.request("play_on", fields)).room }));
}

/**
 * @param {Room} room
 * @param {() => { turn: number, move?: number[] }} shown gives the turn on the board, and the move found for it
 * @returns {HTMLElement}
 */
export function playOnControls(room, shown) {
  const options = session.welcome.house_bots.map((/** @type {string} */ level) =>
    h("option", { value: level }, levelName(level)),
  );
  const level = h("select", { "aria-label": t("The computer’s level") }, options);
  level.value = USUAL_LEVEL;
  const start = button(t("Play on from here"), () =>
    playOn(room, { ...shown(), level: level.value }),
  );
  return h("div.play-on", start, !hasOnlyHouseBots(room) && level);
}
