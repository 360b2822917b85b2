// What you can do beside the game itself: resign, and afterwards a rematch or a download.

import { rooms } from "../app.js";
import { recoveryPrompt } from "../identity/recovery.js";
import { t } from "../language/text.js";
import { isClass } from "../race/progress.js";
import { go, href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { isolated, listed } from "../ui/format.js";
import { download } from "../ui/share.js";
import { confirmWhile } from "./confirm.js";
import { followOffers } from "./rematch-offers.js";
import { replayFile } from "./replay-file.js";

/** A game has buttons of its own: `actions` while you are in it, and `lastingActions` also after. */
export function roomActions(room, history, { actions, lastingActions }, signal) {
  const element = h("div.actions.even");
  const rematchLabel = room.now.own_puzzles ? t("Rematch with fresh puzzles") : t("Rematch");
  let offers = [];

  const resign = async () => {
    const consequence = t("You will be out of this game at once.");
    const question = { title: t("Resign?"), consequence, action: t("Resign") };
    if (await confirmWhile(room, () => room.isPlaying, question)) await room.request("resign");
  };
  const rematch = async () => {
    const next = await rooms.rematch(room);
    go(href({ room: next.id }));
  };
  const save = async () => {
    const file = replayFile(room.now, await history.whole());
    // A private room's id is its invitation, so the name has the date instead.
    const day = new Date().toISOString().slice(0, 10);
    download(`ketting-${file.game}-${day}.json`, "application/json", `${JSON.stringify(file)}\n`);
  };

  const show = live(element, ({ isPlaying, isOver, mayRematch, offered }) => [
    isPlaying && actions,
    !isOver && lastingActions,
    isPlaying && button(t("Resign"), resign),
    mayRematch &&
      offered &&
      h(
        "p.offer",
        { role: "status" },
        t("{names} {n|would|would} like a rematch.", { names: offered, n: offers.length }),
      ),
    mayRematch && button(offered ? t("Accept rematch") : rematchLabel, rematch, ".primary"),
    isOver && lastingActions,
    isOver && button(t("Download replay"), save),
    isOver && (room.now.seat > 0 || room.isHost) && recoveryPrompt(signal),
  ]);

  const render = () => {
    const { status, seat, tournament, result } = room.now;
    const isOver = status === "over";
    // A class plays again when its host says so.
    const isLed = isClass(room) && (room.isHost || !listed(offers));
    const mayRematch = isOver && seat > 0 && !tournament && result.places.length > 0 && !isLed;
    show({ isPlaying: room.isPlaying, isOver, mayRematch, offered: listed(offers) });
  };
  const takeOffers = (names) => {
    offers = names.map((name) => isolated(room.listedAs(name)));
    render();
  };
  followOffers(room, takeOffers, signal);
  room.on("change", render, signal);
  render();
  return element;
}
