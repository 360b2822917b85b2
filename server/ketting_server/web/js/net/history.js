// All of a room's events, the earlier ones too; of a hall, all but its joins and most attempts.
//
// Emits "change" when there are more, and "rewritten" when lines of chat have moved among them.

import { Emitter } from "./emitter.js";
import { isHall } from "./mirror.js";

export class History extends Emitter {
  events = [];
  #room;
  #loading = null;
  #seq = 0; // up to which none is missing
  #roomSeq; // before the message that is being taken in

  constructor(room, signal) {
    super();
    this.#room = room;
    this.#roomSeq = room.now.seq;
    room.on("change", (message) => this.#receive(message) && this.emit("change"), signal);
    room.on("passing", (message) => this.#receive(message), signal);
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

  /** Resolves to every event, of a hall too. */
  whole() {
    return isHall(this.#room.now) ? this.#read(0, false) : this.complete();
  }

  /** Read the events again, after the server has changed what they say. */
  async reread() {
    await this.complete();
    const last = this.#seq;
    const again = (await this.#read(0)).filter(({ seq }) => seq <= last);
    this.events = again.concat(this.events.filter(({ seq }) => seq > last));
    this.emit("change");
  }

  /** Returns whether there is one more. */
  #receive(message) {
    const { now } = this.#room;
    const wasComplete = this.#seq >= this.#roomSeq;
    this.#roomSeq = now.seq;
    // In a hall, chat comes as a notice to whoever has not been sent the events before it.
    if (message.type === "said_after" && !now.result) return this.#addNoticed(message);
    if (message.recap && wasComplete) this.#seq = Math.max(this.#seq, message.seq);
    else if (message.type !== "snapshot" && message.seq === this.#seq + 1) return this.#add(message);
    else if (message.seq) this.complete();
    return false;
  }

  #add(event) {
    this.#seq = event.seq;
    return !(event.type === "joined" && isHall(this.#room.now)) && this.events.push(event);
  }

  #addNoticed(line) {
    return this.events.push({ ...line, type: "said", seq: this.#seq + 0.5 });
  }

  /** The lines that came as notices, after the last event. */
  get #noticed() {
    return this.events.filter(({ seq }) => seq > this.#seq);
  }

  async #page(after, brief = isHall(this.#room.now)) {
    // Boards follow from the moves, but puzzles are only found in the states.
    const states = this.#room.now.game !== "chain";
    return this.#room.request("history", { after, states, ...(brief && { brief }) });
  }

  async #read(after, brief) {
    const { events, more } = await this.#page(after, brief);
    return more ? events.concat(await this.#read(events.at(-1).seq, brief)) : events;
  }

  async #load() {
    while (this.#seq < this.#room.now.seq) {
      const [goal, earlier] = [this.#room.now.seq, this.#noticed];
      const events = await this.#read(this.#seq);
      const noticed = this.#noticed;
      this.events.length -= noticed.length;
      for (const event of events) if (event.seq > this.#seq) this.#add(event);
      this.#seq = Math.max(this.#seq, goal);
      // A line that was said while the server read these may have overtaken them.
      const isAmongThese = ({ name, text }) =>
        events.some((it) => it.seq > goal && it.name === name && it.text === text);
      for (const line of noticed.slice(earlier.length)) if (!isAmongThese(line)) this.#addNoticed(line);
      if (noticed.length) this.emit("rewritten");
    }
    this.emit("change");
    return this.events;
  }
}
