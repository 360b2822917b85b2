// A group that stays current while a view shows it, or one of its events.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { keepFresh } from "../lobby/refreshing.js";
import { Refusal } from "../net/connection.js";
import { Emitter } from "../net/emitter.js";
import { go, href } from "../router.js";
import { toast } from "../ui/toast.js";

/** @import { Group } from "./types.js" */

/** Emits "change". Once the group is no longer for you, it takes you to the lobby. */
export class FollowedGroup extends Emitter {
  #isDeleting = false;
  #signal;

  /**
   * @param {Group} first
   * @param {AbortSignal} signal of the view
   */
  constructor(first, signal) {
    super();
    this.now = first;
    this.#signal = signal;
    /** @param {{ type: string, group?: string }} message */
    const hear = ({ type, group }) => type === "shut_out" && group === first.group && this.#leave();
    connection.on("message", hear, signal);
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

  async delete() {
    this.#isDeleting = true;
    try {
      await connection.request("delete_group", { group: this.now.group });
    } finally {
      this.#isDeleting = false;
    }
  }

  async #refresh() {
    if (this.#isDeleting) return;
    try {
      await this.request("get_group", { notify: true });
    } catch (error) {
      if (!(error instanceof Refusal) || error.isPassing) throw error;
      this.#leave();
    }
  }

  #leave() {
    if (this.#isDeleting || this.#signal.aborted) return;
    go(href());
    tellShutOut();
  }
}

/**
 * @param {string} group its code
 * @param {AbortSignal} signal
 */
export async function followGroup(group, signal) {
  return new FollowedGroup(await connection.request("get_group", { group }), signal);
}

export function tellShutOut() {
  toast(t("That class is no longer open to you. Ask its teacher if this is a mistake."));
}
