// Playing again with the same class: its host opens the next room, and the class follows.

import { t } from "../language/text.js";
import { gameSettings } from "../lobby/settings.js";
import { isClass } from "../race/progress.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { button } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/** @import { Player, Room } from "../race/types.js" */

/** The room that the page was loaded with, until it has been shown. */
let landing = new URLSearchParams(location.search).get("room")?.toLowerCase();

/**
 * @param {Room} room
 * @param {(room: string) => string} addressOf
 */
export function againButtons(room, addressOf) {
  const open = async (choice = {}) => go(addressOf((await room.request("rematch", choice)).room));
  const choose = async () => {
    // If the class has its next room already, that is where it is waiting.
    if (await hasNextRoom(room)) {
      toast(t("Your class is already waiting here. Stop this room to choose other puzzles."));
      return open();
    }
    const chosen = gameSettings({ lesson: true, like: room.now });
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
 * Take a pupil along when the class goes on, also if their phone was asleep or is reloaded. Whoever
 * looks up an earlier lesson is left to read it.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function followClass(room, signal) {
  const isAttending = room.now.status !== "over" || room.id === landing;
  landing = undefined;
  const isPupil = () => room.now.seat > 0 && !room.moderates && !room.isRemoved;
  follow(room, "room", isPupil, isAttending, signal);
}

/**
 * Take the projector along when its host goes on from another screen.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function followHost(room, signal) {
  follow(room, "projector", () => room.moderates, room.now.status !== "over", signal);
}

/**
 * @param {Room} room
 * @param {string} view in which to open the next room
 * @param {() => boolean} applies
 * @param {boolean} catchesUp whether to look for a room that was opened unnoticed
 * @param {AbortSignal} signal
 */
function follow(room, view, applies, catchesUp, signal) {
  let isFollowing = false; // asking for the next room offers it once more
  const onChange = async (/** @type {{ type: string, name?: string }} */ { type, name = "" }) => {
    if (room.now.status !== "over" || !isClass(room) || !applies()) return;
    const isOffered = type === "rematch_offered" && leads(room, name);
    const isDue = isOffered || (type === "snapshot" && catchesUp && (await hasNextRoom(room)));
    if (!isDue || isFollowing || signal.aborted) return;
    isFollowing = true;
    try {
      const next = await room.request("rematch");
      if (!signal.aborted) go(href({ [view]: next.room }));
    } finally {
      isFollowing = false;
    }
  };
  room.on("change", onChange, signal);
  onChange({ type: "snapshot" });
}

/** @param {Room} room */
async function hasNextRoom(room) {
  /** @type {{ names: string[] }} */
  const { names } = await room.request("list_offers");
  return names.some((name) => leads(room, name));
}

/**
 * Whether an offer is the host's or a colleague's, rather than a pupil's.
 * @param {Room} room
 * @param {string} name
 */
function leads({ now }, name) {
  return name === now.host || !now.players.some((/** @type {Player} */ it) => it.name === name);
}
