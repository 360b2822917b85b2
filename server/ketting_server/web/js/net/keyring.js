// The name that this browser keeps, for all of its tabs, and the server's password.

import { storage } from "../ui/storage.js";
import { readCookie, removeCookie, writeCookie } from "./cookie.js";

/** @import { Identity } from "./cookie.js" */

/** @type {ReturnType<typeof readCookie> | undefined} */
let lookedFor;

export const keyring = {
  /** @returns {Identity | null} */
  get identity() {
    return storage.get("identity") || null;
  },

  /** Whether the browser has lost what it stored, or never had it. */
  get isBlank() {
    return storage.get("identity") === null;
  },

  /** @returns {Identity | null} a name that was asked for, and that the server may have granted */
  get claim() {
    return storage.get("claim");
  },

  set claim(identity) {
    storage.set("claim", identity);
  },

  /** @returns {string | undefined} */
  get password() {
    return storage.get("password") ?? undefined;
  },

  set password(password) {
    storage.set("password", password ?? null);
  },

  /** Ask for the copy, if the browser has lost its name or never had one. */
  lookForCopy() {
    if (this.isBlank) lookedFor ??= readCookie();
    return lookedFor;
  },

  /**
   * Bring back a name that the browser has lost, and renew its copy.
   * @param {(name: string) => Promise<boolean>} isOwn asks about a copy that any port could have set
   */
  async open(isOwn) {
    const copy = this.isBlank && (await this.lookForCopy());
    const isTrusted = copy && (copy.isSealed || (await isOwn(copy.identity.name)));
    if (isTrusted && this.isBlank) storage.set("identity", copy.identity);
    if (this.identity) writeCookie(this.identity);
    else if (!this.isBlank) removeCookie();
  },

  /** @param {Identity} identity */
  keep({ name, token }) {
    storage.set("identity", { name, token });
    this.claim = null;
    return writeCookie({ name, token });
  },

  /** Leave no trace of the name in this browser. */
  forget() {
    for (const key of ["saved", "drafts", "claim"]) storage.set(key, null);
    // Unlike an identity that was wiped, this one must not come back from the cookie.
    storage.set("identity", false);
    return removeCookie();
  },
};

/**
 * @param {Identity | null} one
 * @param {Identity | null} other
 */
export function isSame(one, other) {
  return one?.name === other?.name && one?.token === other?.token;
}
