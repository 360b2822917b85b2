// The rooms that the connection is in: the one on view, and all of yours.
//
// Emits "change", "called" with a room that needs you now, and "shut" when the room on view is no
// longer for you.

import { Emitter } from "./emitter.js";
import { randomHex } from "./random.js";
import { Room } from "./room.js";

export class Rooms extends Emitter {
  /** The id of the room on view, if any. */
  viewed = null;
  #rooms = new Map();
  #resyncing = new Set();
  #connection;
  #session;

  constructor(connection, session) {
    super();
    this.#connection = connection;
    this.#session = session;
    connection.on("message", (message) => message.room && this.#receive(message));
    connection.on("message", ({ type, group }) => type === "shut_out" && this.#resyncGroup(group));
    session.on("welcome", ({ rooms }) => {
      for (const id of [...rooms, ...this.#rooms.keys()]) this.#resync(id);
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

  /** The room for a rematch. */
  async rematch(room) {
    const { room: id } = await room.request("rematch");
    return this.#rooms.get(id);
  }

  /** The room with this id, kept up to date at least until `signal` aborts. */
  async view(id, signal) {
    this.viewed = id;
    signal.addEventListener("abort", () => {
      this.viewed = null;
      this.#release(id);
    });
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

  #receive(message) {
    if (message.type === "snapshot" && !this.#rooms.has(message.room)) return this.#add(message);
    const room = this.#rooms.get(message.room);
    if (!room) return;
    if (message.type === "history_changed") this.#resync(room.id);
    if (message.seq && message.type !== "snapshot") {
      if (message.seq <= room.now.seq) return;
      if (message.seq > room.now.seq + 1) return this.#resync(room.id);
    }
    const wasWaiting = room.now.status === "waiting";
    room.receive(message);
    if (wasWaiting && room.isPlaying) this.emit("called", room);
    this.#release(room.id);
  }

  #add(snapshot) {
    const room = new Room(snapshot.room, this.#connection, this.#session);
    this.#rooms.set(room.id, room);
    room.receive(snapshot);
    this.emit("change");
    const arranged = snapshot.id == null || snapshot.tournament;
    if (arranged && room.isMine && snapshot.seat) this.emit("called", room);
  }

  /** Stop following a room that is neither on view nor yours. */
  #release(id) {
    const room = this.#rooms.get(id);
    if (room && id !== this.viewed && !room.isMine) {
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
      if (error.code !== "not_allowed") throw error;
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
