// The names on a group's roster, which its events show in place of the players' own.

import { Emitter } from "../net/emitter.js";
import { followGroup } from "./following.js";

/** @import { Member } from "./types.js" */

/**
 * A member's name on the roster, with their number on it if they have a namesake.
 * @param {Member} pupil
 * @param {Member[]} members
 */
export function distinctName({ member, listed_as }, members) {
  const hasNamesake = members.some((it) => it.listed_as === listed_as && it.member !== member);
  return hasNamesake ? `${listed_as} (${member})` : listed_as;
}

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
    for (const member of members) {
      const known = member.name ?? member.stand_in;
      if (known) this.#listed.set(known, distinctName(member, members));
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
