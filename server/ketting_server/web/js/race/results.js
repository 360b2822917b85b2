// The answers of the scored rounds: everyone's for the host, and else your own.

import { Emitter } from "../net/emitter.js";

/** @import { Result, Room } from "./types.js" */

/** Emits "change" when it has read them again. */
export class Results extends Emitter {
  /** @type {Result[]} */
  rows = [];
  #room;
  #reads = 0;

  /**
   * @param {Room} room
   * @param {AbortSignal} signal
   */
  constructor(room, signal) {
    super();
    this.#room = room;
    const onChange = (/** @type {{ type: string }} */ { type }) =>
      ["scored", "snapshot"].includes(type) && this.read();
    room.on("change", onChange, signal);
    this.read();
  }

  /** @param {string} name */
  of(name) {
    return this.rows.filter((row) => row.name === name);
  }

  async read() {
    const { seat, status, state } = this.#room.now;
    const anyScored = status === "over" || state?.round > 1 || state?.time_ms === 0;
    if (!(anyScored && (seat || this.#room.moderates || this.#room.isHost))) return [];
    const read = ++this.#reads;
    /** @type {Result[]} */
    const rows = [];
    let after = null;
    do {
      /** @type {{ rows: Result[], next: string | null }} */
      const page = await this.#room.request("results", { after });
      rows.push(...page.rows);
      after = page.next;
    } while (after);
    if (read === this.#reads) {
      this.rows = rows;
      this.emit("change");
    }
    return rows;
  }
}
