// What the host of a room does while it runs: end a round, go on, stop, and play again.

import { t } from "../language/text.js";
import { hasBreaks, headcount, isClass, isInBreak } from "../race/progress.js";
import { confirmWhile } from "../room/confirm.js";
import { readmitButton } from "../room/removal.js";
import { go, href } from "../router.js";
import { armSoon } from "../ui/arming.js";
import { button, h, live } from "../ui/dom.js";
import { againButtons } from "./again.js";
import { projectorLinkButton } from "./projector-link.js";

/** @import { History, Room } from "../race/types.js" */

/**
 * The host's buttons in a race, with how many are done.
 * @param {Room} room
 * @param {History} history
 * @param {AbortSignal} signal
 */
export function hostControls(room, history, signal) {
  const count = h("strong.headcount", { role: "status" });
  const element = h(
    "div.card.hosting",
    count,
    paceButtons(room, (id) => href({ room: id }), signal),
    readmitButton(room, signal),
    projectorButtons(room),
  );
  const render = () => {
    const { status, seat, players, settings } = room.now;
    const isAlone = seat && players.length === 1 && !hasBreaks(settings);
    const isNeeded = isClass(room) || (status === "playing" && !isAlone);
    element.hidden = !(isInCharge(room) && isNeeded);
    count.textContent = status === "playing" ? headcount(room, history) : "";
  };
  room.on("change", render, signal);
  history.on("change", render, signal);
  render();
  return element;
}

/**
 * The buttons that take a race from its start to the next one. Others than the host get none.
 * @param {Room} room
 * @param {(room: string) => string} addressOf where to go on with the next room
 * @param {AbortSignal} signal
 */
export function paceButtons(room, addressOf, signal) {
  const element = h("div.actions");
  /** @type {Record<string, (round: number) => HTMLButtonElement[]>} */
  const buttonsBy = {
    empty: () => [],
    waiting: () => [button(t("Start the game"), () => room.request("start"), ".primary")],
    playing: (round) => [
      ...(room.now.game === "chain"
        ? []
        : [button(t("End this round"), () => room.request("end_round", { round }))]),
      stopButton(room),
    ],
    break: (round) => [
      button(t("Next round"), () => room.request("next_round", { round }), ".primary"),
      stopButton(room),
    ],
    over: () => (isClass(room) && room.now.state ? againButtons(room, addressOf) : []),
  };
  const show = live(element, (/** @type {[string, number]} */ [phase, round]) => {
    const buttons = buttonsBy[phase](round);
    armSoon(buttons);
    return buttons;
  });
  const render = () => {
    const { status, players, state } = room.now;
    const phase = isInBreak(room) ? "break" : status;
    show([isInCharge(room) && players.length ? phase : "empty", state?.round]);
  };
  room.on("change", render, signal);
  render();
  return element;
}

/**
 * The host's buttons outside a running race: the projector, and a way to stop a room that they
 * can't resign from or leave.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function hostExtras(room, signal) {
  const element = h("div.actions.even");
  const show = live(element, (/** @type {boolean[]} */ [mayProject, mayStop]) => [
    mayProject && projectorButtons(room),
    mayStop && stopButton(room),
  ]);
  const render = () => {
    const { game, status, seat, group } = room.now;
    const [isRace, isWaiting] = [game !== "chain", status === "waiting"];
    const mayProject = isRace ? isWaiting : status !== "over" && Boolean(group || !seat);
    const looksOn = !isRace && status === "playing" && !room.isPlaying;
    show(isInCharge(room) ? [mayProject, looksOn || (isWaiting && !room.isHost)] : []);
  };
  room.on("change", render, signal);
  render();
  return element;
}

/** @param {Room} room */
function isInCharge({ moderates, now }) {
  return moderates && !now.rated && !now.tournament;
}

/** @param {Room} room */
function projectorButtons(room) {
  const open = () => {
    go(href({ projector: room.id }));
    // A phone may refuse, and the view fills the window anyway.
    document.documentElement.requestFullscreen?.().catch(() => {});
  };
  return [button(t("Projector view"), open), projectorLinkButton(room)];
}

/** @param {Room} room */
function stopButton(room) {
  const stop = async () => {
    const consequence = t("It ends now for everybody, as it stands.");
    const question = { title: t("Stop the game?"), consequence, action: t("Stop") };
    if (await confirmWhile(room, () => !room.now.result, question)) await room.request("stop");
  };
  return button(t("Stop"), stop);
}
