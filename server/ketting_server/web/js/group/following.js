// A group that stays current while a view shows it, or one of its events.

import { connection } from "../app.js";
import { keepFresh } from "../lobby/refreshing.js";
import { Refusal } from "../net/connection.js";
import { Emitter } from "../net/emitter.js";

/** @import { Group } from "./types.js" */

/** Emits "change", and "lost" once the group is no longer for you. */
export class FollowedGroup extends Emitter {
  #isLost = false;

  /**
   * @param {Group} first
   * @param {AbortSignal} signal
   */
  constructor(first, signal) {
    super();
    this.now = first;
    keepFresh(() => this.#refresh(), signal);
  }

  /**
   * Send a request that is answered with the group.
   * @param {"get_group" | "change_group" | "keep_puzzles"} type
   * @param {object} fields
   */
  async request(type, fields) {
    this.now = await connection.request(type, { group: this.now.group, ...fields });
    this.emit("change");
  }

  async #refresh() {
    if (this.#isLost) return;
    try {
      await this.request("get_group", { notify: true });
    } catch (error) {
      if (!(error instanceof Refusal) || error.isPassing) throw error;
      // To ask again would count as guessing codes.
      this.#isLost = true;
      this.emit("lost");
    }
  }
}

/**
 * @param {string} group its code
 * @param {AbortSignal} signal
 */
export async function followGroup(group, signal) {
  return new FollowedGroup(await connection.request("get_group", { group }), signal);
}
