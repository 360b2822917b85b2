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
    this.#loading ??= this.#load().finally(() => (this.#loading = null));
    return this.#loading;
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

  async #load() {
    // Boards follow from the moves, but puzzles are only found in the states.
    const states = this.#room.now.game !== "chain";
    while (this.events.length < this.#room.now.seq) {
      const { events } = await this.#room.request("history", { after: this.events.length, states });
      if (!events.length) break;
      for (const event of events) this.#add(event);
    }
    this.emit("change");
    return this.events;
  }
}
