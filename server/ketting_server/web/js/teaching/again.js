// Playing again with the same class: its host opens the next room, and the class follows.

import { rooms } from "../app.js";
import { t } from "../language/text.js";
import { gameSettings } from "../lobby/settings.js";
import { isClass } from "../race/progress.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { button } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/** @import { Room } from "../race/types.js" */

/**
 * @param {Room} room
 * @param {(room: string) => string} addressOf
 */
export function againButtons(room, addressOf) {
  const open = async (choice = {}) => go(addressOf((await room.request("rematch", choice)).room));
  const choose = async () => {
    // If the class has its next room already, that is where it is waiting.
    if ((await room.request("list_offers")).names.includes(room.now.host)) {
      toast(t("Your class is already waiting here. Stop this room to choose other puzzles."));
      return open();
    }
    const chosen = gameSettings({ lesson: true });
    const create = async () => {
      await chosen.ready();
      await open(chosen.read());
    };
    const render = () => form(chosen.element, t("Create room"), create);
    return openDialog(t("Other puzzles"), render, ".wide");
  };
  return [button(againLabel(room), () => open(), ".primary"), button(t("Other puzzles"), choose)];
}

/**
 * A host's own puzzles are set only once.
 * @param {Room} room
 */
function againLabel({ now }) {
  if (!now.own_puzzles) return t("Play again");
  const n = now.settings.rounds - now.state.round;
  if (n > 0) return t("Go on with {n} unplayed {n|puzzle|puzzles}", { n });
  return t("Play again with fresh puzzles");
}

/**
 * Take a pupil along when the host goes on.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function followClass(room, signal) {
  const follow = async (/** @type {{ type: string, name: string }} */ { type, name }) => {
    if (type !== "rematch_offered" || name !== room.now.host || !isClass(room)) return;
    if (room.now.seat && !room.isHost) go(href({ room: (await rooms.rematch(room)).id }));
  };
  room.on("change", follow, signal);
}

/**
 * Take the projector along when its host goes on from another screen.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function followHost(room, signal) {
  let isFollowing = false; // asking for the next room offers it once more
  const follow = async (/** @type {{ type: string, name: string }} */ { type, name }) => {
    if (type !== "rematch_offered" || name !== room.now.host || !room.isHost || isFollowing) return;
    if (!isClass(room)) return;
    isFollowing = true;
    const next = (await room.request("rematch")).room;
    if (!signal.aborted) go(href({ projector: next }));
  };
  room.on("change", follow, signal);
}
