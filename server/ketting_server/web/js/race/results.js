// The answers of the scored rounds: everyone's for the host, and else your own.

import { Emitter } from "../net/emitter.js";
import { isHall } from "../net/mirror.js";

/** @import { Result, Room } from "./types.js" */

/** Emits "change" when it has read them again. */
export class Results extends Emitter {
  /** @type {Result[]} */
  rows = [];
  /** @type {Map<string, Result[]>} */
  #byName = new Map();
  #room;
  #reads = 0;

  /**
   * @param {Room} room
   * @param {AbortSignal} signal
   */
  constructor(room, signal) {
    super();
    this.#room = room;
    // Elsewhere, a snapshot follows a removal.
    const removals = isHall(room.now) && room.moderates ? ["resigned", "readmitted"] : [];
    const onChange = (/** @type {{ type: string, recap?: boolean }} */ { type, recap }) =>
      ["scored", "snapshot", ...removals].includes(type) && !recap && this.read();
    room.on("change", onChange, signal);
    this.read();
  }

  /** @param {string} name */
  of(name) {
    return this.#byName.get(name) ?? [];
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
      this.#byName = new Map();
      for (const row of rows) this.#byName.set(row.name, [...this.of(row.name), row]);
      this.emit("change");
    }
    return rows;
  }
}
