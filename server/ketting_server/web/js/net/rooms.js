// The rooms that the connection is in: the one on view, and all of yours but the slow games.
//
// Emits "change", "called" with a room that needs you now, and "shut" when the room on view is no
// longer for you, or has to be shown anew.

import { Emitter } from "./emitter.js";
import { randomHex } from "./random.js";
import { Room } from "./room.js";
import { canBeLeft } from "./slow.js";

export class Rooms extends Emitter {
  /** The id of the room on view, if any. */
  viewed = null;
  #rooms = new Map();
  #resyncing = new Set();
  #askedEarly = null;
  #connection;
  #session;

  constructor(connection, session) {
    super();
    this.#connection = connection;
    this.#session = session;
    connection.on("message", (message) => message.room && this.#receive(message));
    connection.on("message", ({ type, group }) => type === "shut_out" && this.#resyncGroup(group));
    session.on("welcome", () => {
      for (const id of this.#rooms.keys()) this.#resync(id);
    });
  }

  get mine() {
    return [...this.#rooms.values()].filter((room) => room.isMine);
  }

  /** @returns {any} the room on view, if any */
  get onView() {
    return this.#rooms.get(this.viewed);
  }

  async create(fields) {
    // With a key, a request that is sent again makes no second room.
    const { room } = await this.#connection.request("create", { ...fields, key: randomHex(12) });
    return this.#rooms.get(room);
  }

  /** Go into a room of yours, without showing it. */
  follow(id) {
    if (!this.#rooms.has(id)) this.#resync(id);
  }

  /** Read the room on view again, for its clock: a sleeping phone may have heard of a move late. */
  refreshViewed() {
    if (this.onView?.isSlow && this.onView.now.status === "playing") this.#resync(this.viewed);
  }

  /** The room for a rematch. */
  async rematch(room) {
    const { room: id } = await room.request("rematch");
    return this.#rooms.get(id);
  }

  /** Ask for the room that is about to be viewed, along with the page's first greeting. */
  expect(id, signal) {
    if (this.#session.welcome) return;
    this.#putOnView(id, signal);
    const refusal = this.#connection.requestEarly("watch", { room: id }).catch((error) => error);
    this.#askedEarly = { signal, refusal };
  }

  /** The room with this id, kept up to date at least until `signal` aborts. */
  async view(id, signal) {
    this.#putOnView(id, signal);
    const refusal = this.#askedEarly?.signal === signal && (await this.#askedEarly.refusal);
    // Asking again would count as a second wrong guess. Any other refusal may be the greeting's.
    if (refusal?.code === "no_room") throw refusal;
    if (!this.#rooms.has(id)) await this.#connection.request("watch", { room: id });
    const room = this.#rooms.get(id);
    this.#release(id);
    return room;
  }

  /** Give up your seat in a waiting room. */
  async leave(room) {
    await room.request("leave");
    this.#rooms.delete(room.id);
    this.emit("change");
  }

  #putOnView(id, signal) {
    this.viewed = id;
    signal.addEventListener("abort", () => {
      this.viewed = null;
      this.#release(id);
    });
  }

  #receive(message) {
    const room = this.#rooms.get(message.room);
    // A recap may still come for a hall that you have just left.
    if (!room && message.type === "snapshot" && !message.recap) return this.#add(message);
    if (!room) return;
    if (message.type === "snapshot" && message.seq < room.now.seq) return this.#goBack(message);
    if (message.type === "history_changed") this.#resync(room.id);
    if (message.seq && message.type !== "snapshot") {
      if (message.seq <= room.now.seq) return;
      if (message.seq > room.now.seq + 1) return this.#resync(room.id);
    }
    const wasWaiting = room.now.status === "waiting";
    room.receive(message);
    if (wasWaiting && room.isPlaying && !room.isSlow) this.emit("called", room);
    this.#release(room.id);
  }

  #add(snapshot) {
    const room = new Room(snapshot.room, this.#connection, this.#session);
    this.#rooms.set(room.id, room);
    room.receive(snapshot);
    this.emit("change");
    const arranged = snapshot.id == null || snapshot.tournament;
    if (arranged && room.isMine && snapshot.seat && !room.isSlow) this.emit("called", room);
  }

  /** A backup was restored, so whatever the page remembers of the room may never have happened. */
  #goBack(snapshot) {
    this.#add(snapshot);
    if (snapshot.room === this.viewed) this.emit("shut");
  }

  /** Stop following a room that is not on view, unless it is yours and needs you there. */
  #release(id) {
    const room = this.#rooms.get(id);
    if (room && id !== this.viewed && (!room.isMine || canBeLeft(room.now))) {
      this.#rooms.delete(id);
      room.request("unwatch").catch(() => {});
    }
    this.emit("change");
  }

  async #resync(id) {
    if (this.#resyncing.has(id)) return;
    this.#resyncing.add(id);
    try {
      await this.#connection.request("watch", { room: id });
    } catch (error) {
      if (error.code !== "not_allowed" && error.code !== "no_room") throw error;
      this.#shutOut(id);
    } finally {
      this.#resyncing.delete(id);
    }
  }

  #resyncGroup(group) {
    for (const { id, now } of this.#rooms.values()) if (now.group === group) this.#resync(id);
  }

  /** Whoever saw a room end, as a lesson's projector does, keeps it on screen. */
  #shutOut(id) {
    if (this.#rooms.get(id)?.now.status === "over") return;
    this.#rooms.delete(id);
    this.emit("change");
    if (id === this.viewed) this.emit("shut");
  }
}
