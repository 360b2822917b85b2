// Under a slow game: the way to the next one in which you are to move. Your move takes it for you.

import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { ownRooms } from "./own-rooms.js";

/**
 * @import { History } from "../net/history.js"
 * @import { Room } from "../net/room.js"
 * @typedef {{ playedTurn: number, isBusy: boolean }} Game
 * @typedef {{ id?: string, n: number, isGoing: boolean, hasMoved: boolean }} Offer
 */

const LOOK_MS = 2000;
const POLL_MS = 100;

/**
 * @param {Room} room
 * @param {History} history
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function nextGame(room, history, game, signal) {
  const element = h("div.reminder", { role: "status" });
  const others = () => ownRooms.turns.filter((each) => each.room !== room.id);
  // A result, or a rival who has answered at once, is a reason to stay.
  const hasMoved = () => room.isPlaying && !room.isMyTurn;
  let isGoing = false;
  let seenTurn = 0;

  const stay = () => {
    isGoing = false;
    render();
  };
  const show = live(element, (/** @type {Offer} */ offer) => words(offer, stay));
  const render = () => {
    const { length: n, 0: next } = others();
    isGoing &&= hasMoved();
    show({ id: next?.room, n, isGoing, hasMoved: hasMoved() });
  };

  const moveOn = async () => {
    const turn = seenTurn;
    isGoing = true;
    render();
    do await pause(POLL_MS);
    while (game.isBusy);
    await pause(LOOK_MS);
    if (turn !== seenTurn || signal.aborted) return;
    const [next] = others();
    if (isGoing && next && !document.querySelector("dialog")) go(href({ room: next.room }));
    else stay();
  };
  // The history also has a move that was made while the connection was away.
  const follow = () => {
    if (game.playedTurn === seenTurn) return;
    const move = history.events.findLast(
      ({ type, turn }) => type === "moved" && turn === game.playedTurn,
    );
    if (!move) return;
    seenTurn = game.playedTurn;
    if (move.outcome !== "timeout") moveOn();
  };

  history.on("change", follow, signal);
  room.on("change", render, signal);
  ownRooms.on("change", render, signal);
  // Whoever turns to the chat is not done here.
  /** @param {Event} event */
  const isTyping = ({ target }) => target instanceof HTMLInputElement;
  addEventListener("focusin", (event) => isTyping(event) && stay(), { signal });
  render();
  return element;
}

/**
 * @param {Offer} offer
 * @param {() => void} stay
 */
function words({ id, n, isGoing, hasMoved }, stay) {
  if (!id) return hasMoved && h("p", t("Nobody has to stay: the game waits under Your games."));
  if (isGoing) return [h("p", t("On to your next game…")), button(t("Stay here"), stay)];
  return [
    h("p", t("It is your move in {n} other {n|game|games}.", { n })),
    h("a.button", { href: href({ room: id }) }, t("Next game")),
  ];
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
