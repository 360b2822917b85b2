// Your unfinished rooms as the server lists them. One list stands in for being in every slow game.

import { connection, rooms, session } from "../app.js";
import { keepFresh } from "../lobby/refreshing.js";
import { Emitter } from "../net/emitter.js";
import { canBeLeft, isSlow } from "../net/slow.js";

/** @import { Listed } from "./types.js" */

/** Emits "change" after each reading. */
class OwnRooms extends Emitter {
  /** @type {Listed[]} Your moves first, most urgent on top; then the challenges to you. */
  all = [];
  /** Whether all of it is on screen, and not only the slow games and challenges. */
  isShown = false;
  /** @type {Map<string, number>} Each deadline on this device's clock, which may be wrong. */
  #due = new Map();
  /** @type {Promise<unknown>} */
  #reading = Promise.resolve();
  /** @type {Promise<void> | null} */
  #next = null;
  #isReading = false;

  /** The slow games in which you are to move. */
  get turns() {
    return this.all.filter((room) => isYourMove(room) && isSlow(room.settings));
  }

  get invitations() {
    return this.all.filter(isInvitation);
  }

  /** Whether a change matters now. Most people never have a slow game or a challenge. */
  get isWanted() {
    return this.isShown || this.#isReading || this.all.some(isClubs);
  }

  /**
   * The time until a room's turn or challenge runs out; Infinity if that is unknown.
   * @param {string} id
   */
  leftMs(id) {
    return Math.max(0, (this.#due.get(id) ?? Infinity) - Date.now());
  }

  /**
   * Keep all of it fresh, for a view that shows it.
   * @param {AbortSignal} signal
   */
  showUntil(signal) {
    this.isShown = true;
    signal.addEventListener("abort", () => {
      this.isShown = false;
    });
    this.outdate();
  }

  /** Resolves after a reading that began after this call. */
  refresh() {
    this.#next ??= this.#reading.then(() => {
      this.#next = null;
      this.#isReading = true;
      return this.#read().finally(() => {
        this.#isReading = false;
      });
    });
    this.#reading = this.#next.catch(() => {});
    return this.#next;
  }

  /** Refresh, without waiting for it or minding a failure. */
  outdate = () => {
    this.refresh().catch(() => {});
  };

  async #read() {
    /** @type {Listed[]} */
    const found = [];
    const due = new Map();
    for await (const { rooms: listed, now } of pages()) {
      found.push(...listed);
      for (const { room, deadline } of listed) {
        if (deadline) due.set(room, deadline - now + Date.now());
      }
    }
    this.#due = due;
    this.all = found.sort(byUrgency);
    this.emit("change");
  }
}

export const ownRooms = new OwnRooms();

/** @param {Listed} room */
export function isYourMove({ mover }) {
  return mover === session.name;
}

/** @param {Listed} room */
export function isInvitation({ invited }) {
  return invited.includes(session.name);
}

/** @param {Listed} room */
export function offersRematch({ reserved, status, challenge, host, players }) {
  const isIn = [host, ...players.map(({ name }) => name)].includes(session.name);
  return reserved && status === "waiting" && !challenge && !isIn;
}

export function startOwnRooms() {
  session.on("welcome", enterRooms);
  const forGood = new AbortController().signal;
  keepFresh(async () => ownRooms.isWanted && ownRooms.refresh(), forGood);
  // Something may have happened on another device in the meantime.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    ownRooms.outdate();
    rooms.refreshViewed();
  });
  let followed = "";
  rooms.on("change", () => {
    const before = followed;
    followed = followedRooms();
    if (followed !== before) ownRooms.outdate();
  });
  // A quick challenge that you sent from another device has to call you here too.
  ownRooms.on("change", () => {
    for (const room of ownRooms.all) {
      if (room.invited.length && !isInvitation(room) && !canBeLeft(room)) rooms.follow(room.room);
    }
  });
}

/**
 * Go into those of your rooms that need you there.
 * @param {{ rooms: string[] }} welcome
 */
async function enterRooms({ rooms: seats }) {
  await ownRooms.refresh().catch(() => {});
  const left = new Set(ownRooms.all.filter(canBeLeft).map(({ room }) => room));
  for (const id of seats) if (!left.has(id)) rooms.follow(id);
}

/** @returns {AsyncGenerator<{ rooms: Listed[], now: number }>} */
async function* pages() {
  // An organiser finds their thousands of tables through the tournament.
  const asked = { mine: true, organised: false, notify: true };
  for (let after = null, hasMore = Boolean(session.name); hasMore; hasMore = Boolean(after)) {
    /** @type {{ rooms: Listed[], now: number, next: string | null }} */
    const page = await connection.request("list", { ...asked, after });
    yield page;
    after = page.next;
  }
}

/** @param {Pick<Listed, "status" | "challenge" | "settings">} room */
function isClubs({ status, challenge, settings }) {
  return isSlow(settings) || (challenge && status === "waiting");
}

/** What the list would show of the rooms that the connection is in, as far as that matters now. */
function followedRooms() {
  return rooms.mine
    .filter(({ now }) => ownRooms.isShown || isClubs(now))
    .map(({ id, now, isSlow, isMyTurn }) => [
      id,
      now.status,
      now.players.length,
      isSlow && isMyTurn,
    ])
    .join();
}

/**
 * @param {Listed} one
 * @param {Listed} other
 */
function byUrgency(one, other) {
  /** @param {Listed} room */
  const rank = (room) =>
    [isYourMove(room), isInvitation(room), offersRematch(room), true].indexOf(true);
  if (rank(one) !== rank(other)) return rank(one) - rank(other);
  return rank(one) < 2 ? (one.deadline ?? 0) - (other.deadline ?? 0) : 0;
}
