// What the host of a room does while it runs: end a round, go on, stop, and play again.

import { t } from "../language/text.js";
import { headcount, isClass, isInBreak } from "../race/progress.js";
import { confirmWhile } from "../room/confirm.js";
import { go, href } from "../router.js";
import { armSoon } from "../ui/arming.js";
import { button, h, iconButton, live } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { againButtons } from "./again.js";

/** @import { History, Player, Room } from "../race/types.js" */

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
    projectorButton(room),
  );
  const render = () => {
    const { status, seat, players, settings } = room.now;
    const isAlone = seat && players.length === 1 && !settings.break_ms;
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
      button(t("End this round"), () => room.request("end_round", { round })),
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
 * The host's buttons outside a running race: the projector before one, and a way to stop a game
 * of chain reaction that they can't resign.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function hostExtras(room, signal) {
  const element = h("div.actions.even");
  const show = live(element, (/** @type {boolean[]} */ [mayProject, mayStop]) => [
    mayProject && projectorButton(room),
    mayStop && stopButton(room),
  ]);
  const render = () => {
    const { game, status } = room.now;
    const isRace = game !== "chain";
    const looksOn = status === "playing" && !room.isPlaying;
    show(isInCharge(room) ? [isRace && status === "waiting", !isRace && looksOn] : []);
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
function projectorButton(room) {
  const open = () => {
    go(href({ projector: room.id }));
    // A phone may refuse, and the view fills the window anyway.
    document.documentElement.requestFullscreen?.().catch(() => {});
  };
  return button(t("Projector view"), open);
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

/**
 * A column for the table of players, where strangers can still come in.
 * @param {Room} room
 */
export function removalColumn(room) {
  const remove = async (/** @type {string} */ name) => {
    const title = t("Remove {name}", { name: isolated(name) });
    const consequence = t("They are out for the rest of this game.");
    const question = { title, consequence, action: t("Remove") };
    if (await confirmWhile(room, () => !room.now.result, question))
      await room.request("kick", { name });
  };
  /** @param {{ player: Player, you: boolean, out: boolean }} row */
  const cell = ({ player: { name }, you, out }) =>
    !(you || out) && iconButton("close", t("Remove {name}", { name }), () => remove(name));
  const applies = isInCharge(room) && room.now.settings.late_join;
  return applies ? [{ title: "", kind: ".removal", cell }] : [];
}
