// Calls an entrant to each game, and tells them how it ended, wherever on the page they are.
//
// A game's clock only starts when its players are in the room. So the page takes a moment first,
// when there is a result to look at or another game on screen.

import { connection, rooms, session, tournaments } from "../app.js";
import { ownRooms } from "../club/own-rooms.js";
import { ListedNames, listedNames } from "../group/names.js";
import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { button, fill, h, iconButton } from "../ui/dom.js";
import { isolated, listed } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { ownPlace, ownRow, stageOf, titleOf } from "./words.js";

/** @typedef {import("./types.js").Standings} Standings */
/** @typedef {import("./types.js").Fixture} Fixture */

const PAUSE_MS = 5000;
const USUAL_SHOW_UP_MS = 15_000;

const bar = h("div.call", { role: "status", popover: "manual" });

export function startCalls() {
  /** @type {Map<string, Standings>} */
  const earlier = new Map();
  /** @type {Set<string>} */
  const called = new Set();
  document.body.append(bar);
  tournaments.on("change", (/** @type {Standings} */ standings) => {
    tell(earlier.get(standings.tournament), standings);
    earlier.set(standings.tournament, standings);
    if (ownRow(standings)?.status !== "in") return;
    for (const fixture of standings.playing) {
      if (!fixture.names.includes(session.name) || called.has(fixture.room)) continue;
      called.add(fixture.room);
      // A slow game waits under Your games.
      if (standings.slow) ownRooms.outdate();
      else call(standings, fixture);
    }
  });
  // A call may have been lost with the connection.
  connection.on("lost", () => called.clear());
}

/**
 * @param {Standings | undefined} before
 * @param {Standings} now
 */
function tell(before, now) {
  const status = ownRow(now)?.status;
  const was = before && ownRow(before)?.status;
  if (was && !status) {
    toast(t("You are no longer entered in {title}.", { title: isolated(titleOf(now)) }));
  } else if (was && was !== status && status === "removed") {
    announce(now, ownPlace(now));
  } else if (status && now.status === "over") {
    if (before?.status !== "over" || isOnView(now))
      announce(now, `${stageOf(now)}. ${ownPlace(now)}`);
  } else if (status !== was && now.status === "playing") {
    if (status === "paused") toast(t("You missed a game. Your others were put off, so play on."));
    if (status === "absent") toast(t("You were away too long and lost some games, but play on."));
  }
}

/**
 * @param {Standings} standings
 * @param {string} news
 */
function announce(standings, news) {
  const address = href({ tournament: standings.tournament });
  const hide = () => bar.togglePopover(false);
  // The tournament's own page says so by itself.
  if (isOnView(standings)) return hide();
  const link = h("a.button.primary", { href: address, onclick: hide }, t("Standings"));
  show(standings, news, [link, iconButton("close", t("Close"), hide)]);
}

/** @param {Standings} standings */
function isOnView({ tournament }) {
  return location.search.toLowerCase() === href({ tournament });
}

/**
 * @param {Standings} standings
 * @param {Fixture} fixture
 */
function call(standings, { room, names }) {
  if (rooms.mine.some(({ id }) => id === room)) return;
  const viewed = rooms.onView;
  const hasResult = viewed?.now.seat > 0 && viewed.now.tournament === standings.tournament;
  const enter = () => go(href({ room }));
  // A hidden tab's timers can be a minute late.
  if (!(hasResult || viewed?.isPlaying) || document.hidden) return enter();

  const due = Date.now() + Math.min(PAUSE_MS, (standings.show_up_ms ?? USUAL_SHOW_UP_MS) / 3);
  let roster = new ListedNames();
  listedNames(standings.group, AbortSignal.abort()).then((found) => {
    roster = found;
  });
  const others = names.filter((name) => name !== session.name);
  const line = h("span");
  const end = (/** @type {() => void} */ then) => {
    clearInterval(timer);
    bar.togglePopover(false);
    then();
  };
  const tick = () => {
    const n = Math.ceil((due - Date.now()) / 1000);
    const rivals = listed(others.map(roster.of).map(isolated));
    line.textContent = t("Your game against {names} starts in {n} s.", { names: rivals, n });
    if (n <= 0) end(keepsOthersWaiting(rooms.onView) ? () => sitDown(room) : enter);
  };
  const timer = setInterval(tick, 200);
  show(
    standings,
    line,
    button(t("Go now"), () => end(enter), ".primary"),
  );
  tick();
}

/**
 * Whether leaving the game on view could cost something. The computer can wait.
 * @param {any} room
 */
function keepsOthersWaiting(room) {
  /** @param {{ name: string, bot: boolean }} player */
  const isPerson = ({ name, bot }) => !bot && name !== session.name;
  return (
    room?.isPlaying &&
    !room.isSlow &&
    (room.now.rated || room.now.tournament || room.now.players.some(isPerson))
  );
}

/**
 * Be in a room without showing it, so that it is not forfeited. `summons.js` then points to it.
 * @param {string} room
 */
function sitDown(room) {
  connection.request("watch", { room });
}

/**
 * @param {Standings} standings
 * @param {string | Node} news
 * @param {Node | Node[]} actions
 */
function show(standings, news, actions) {
  fill(bar, h("p", h("strong", h("bdi", titleOf(standings))), " ", news), actions);
  bar.togglePopover(true);
}
