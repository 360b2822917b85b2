// Who you are on the server: a visitor, until you need a name.
//
// Emits "welcome" after each greeting, and "refused" when the stored name no longer works.

import { storage } from "../ui/storage.js";
import { readCookie, writeCookie } from "./cookie.js";
import { Emitter } from "./emitter.js";
import { randomHex } from "./random.js";

export const PROTOCOL = 1;

export class Session extends Emitter {
  /** @type {any} The server's latest `welcome`. */
  welcome = null;
  /** Resolves after the first one. */
  greeted = new Promise((resolve) => this.on("welcome", resolve));
  #connection;
  #refusedToken = null;

  constructor(connection) {
    super();
    this.#connection = connection;
  }

  get name() {
    return this.welcome?.name ?? "";
  }

  /** The `{ name, token }` that this browser keeps, if any. */
  get stored() {
    return storage.get("identity");
  }

  set stored(identity) {
    storage.set("identity", identity);
  }

  /** Whether the person has kept this name's recovery link, as far as this browser knows. */
  get isSaved() {
    return storage.get("saved") === this.name;
  }

  set isSaved(saved) {
    storage.set("saved", saved ? this.name : null);
  }

  /** Leave no trace of the name in this browser. */
  async forget() {
    storage.set("saved", null);
    // Unlike an identity that was wiped, this one must not come back from the cookie.
    this.stored = false;
    await writeCookie(null);
  }

  async start() {
    if (this.stored === null) {
      const kept = await readCookie();
      this.stored ??= kept;
    }
    this.#connection.open((send) => this.#greet(send));
  }

  /** Take a name. Its token is stored first, so that a lost reply locks nobody out. */
  async claim(name, password) {
    const before = this.stored;
    const token = (before?.token !== this.#refusedToken && before?.token) || randomHex(24);
    this.stored = { name, token };
    try {
      const hello = { protocol: PROTOCOL, name, token, password };
      this.#accept(await this.#connection.request("hello", hello));
    } catch (error) {
      if (error.code !== "unavailable") this.stored = before;
      throw error;
    }
    this.#refusedToken = null;
  }

  /** Go on under the name that another tab has taken in the meantime, if one has. */
  async catchUp() {
    const { stored } = this;
    if (!this.name && stored && stored.token !== this.#refusedToken) await this.claim(stored.name);
  }

  async #greet(send) {
    // A tab keeps its name, whatever another tab stores.
    const { name, token } = this.name ? this.welcome : (this.stored ?? {});
    if (name && token !== this.#refusedToken) {
      try {
        return this.#accept(await send("hello", { protocol: PROTOCOL, name, token, resume: true }));
      } catch (error) {
        if (error.isPassing) throw error;
        this.#refusedToken = token;
        if (error.code === "no_player" && this.stored?.token === token) this.forget();
        this.emit("refused", name, error);
      }
    }
    this.#accept(await send("visit", { protocol: PROTOCOL }));
  }

  #accept(welcome) {
    const { name, token } = welcome;
    if (name && name !== this.name && token === this.stored?.token) {
      // The operator may have changed the name.
      this.stored = { name, token };
      writeCookie(this.stored);
    }
    this.welcome = welcome;
    this.emit("welcome", welcome);
  }
}
