// The names on a group's roster, which its events show in place of the players' own.

import { Emitter } from "../net/emitter.js";
import { followGroup } from "./following.js";

/** @import { Member } from "./types.js" */

/** Emits "change" when `of` would say something else. */
export class ListedNames extends Emitter {
  /** @type {Map<string, string>} */
  #listed = new Map();

  /** A member's name on the roster, and anybody else's own. */
  of = (/** @type {string} */ name) => this.#listed.get(name) ?? name;

  /** @param {Member[]} members */
  learn(members) {
    const before = JSON.stringify([...this.#listed]);
    this.#listed.clear();
    const lines = members.map((each) => each.listed_as);
    for (const { member, name, stand_in, listed_as } of members) {
      const known = name ?? stand_in;
      const hasNamesake = lines.indexOf(listed_as) !== lines.lastIndexOf(listed_as);
      if (known) this.#listed.set(known, hasNamesake ? `${listed_as} (${member})` : listed_as);
    }
    if (JSON.stringify([...this.#listed]) !== before) this.emit("change");
  }
}

/**
 * A group's names, kept current until `signal` aborts. Without a group, each name is itself.
 * @param {string | null | undefined} groupCode
 * @param {AbortSignal} signal
 */
export async function listedNames(groupCode, signal) {
  const names = new ListedNames();
  if (!groupCode) return names;
  const group = await followGroup(groupCode, signal);
  group.on("change", () => names.learn(group.now.members), signal);
  names.learn(group.now.members);
  return names;
}
