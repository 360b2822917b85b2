// All of a room's events, the earlier ones too. Emits "change" when there are more.

import { Emitter } from "./emitter.js";

export class History extends Emitter {
  events = [];
  #room;
  #loading = null;

  constructor(room, signal) {
    super();
    this.#room = room;
    room.on("change", (message) => message.seq && this.#receive(message), signal);
    this.complete();
  }

  /** Resolves to the events once none is missing. */
  complete() {
    // Never at once: a listener to "change" may be what is asking.
    this.#loading ??= Promise.resolve()
      .then(() => this.#load())
      .finally(() => (this.#loading = null));
    return this.#loading;
  }

  /** Read the events again, after the server has changed what they say. */
  async reread() {
    await this.complete();
    for (let after = 0; after < this.events.length;) {
      const events = (await this.#page(after)).slice(0, this.events.length - after);
      if (!events.length) break;
      for (const event of events) this.events[after++] = event;
    }
    this.emit("change");
  }

  #receive(message) {
    if (message.type !== "snapshot" && this.#add(message)) this.emit("change");
    else this.complete();
  }

  #add(event) {
    const isNext = event.seq === this.events.length + 1;
    if (isNext) this.events.push(event);
    return isNext;
  }

  async #page(after) {
    // Boards follow from the moves, but puzzles are only found in the states.
    const states = this.#room.now.game !== "chain";
    return (await this.#room.request("history", { after, states })).events;
  }

  async #load() {
    while (this.events.length < this.#room.now.seq) {
      const events = await this.#page(this.events.length);
      if (!events.length) break;
      for (const event of events) this.#add(event);
    }
    this.emit("change");
    return this.events;
  }
}
