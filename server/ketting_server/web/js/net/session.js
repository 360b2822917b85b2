// Who you are on the server: a visitor, until you need a name. All tabs follow the keyring's.
//
// Emits "welcome" after each greeting, "locked" when the server wants its password first, and
// "refused" when the stored name no longer works.

import { reload } from "../ui/reload.js";
import { storage } from "../ui/storage.js";
import { Emitter } from "./emitter.js";
import { isSame, keyring } from "./keyring.js";
import { randomHex } from "./random.js";

export const PROTOCOL = 1;

export class Session extends Emitter {
  /** @type {any} The server's latest `welcome`. */
  welcome = null;
  /** Resolves after the first one. */
  greeted = new Promise((resolve) => this.on("welcome", resolve));
  #connection;
  /** What the keyring held when this tab last greeted the server. */
  #followed = null;
  #refusedToken = null;
  /** Sends on a connection that waits for the password. */
  #knock = null;

  constructor(connection) {
    super();
    this.#connection = connection;
  }

  get name() {
    return this.welcome?.name ?? "";
  }

  /** Whether the person has kept this name's recovery link, as far as this browser knows. */
  get isSaved() {
    return storage.get("saved") === this.name;
  }

  set isSaved(saved) {
    storage.set("saved", saved ? this.name : null);
  }

  /** Whether another tab has changed the browser's name. One that the browser lost is no change. */
  get #isBehind() {
    return !keyring.isBlank && !isSame(keyring.identity, this.#followed);
  }

  /** Forget this tab's name, but never one that another tab has taken since. */
  async forget() {
    if (!this.#isBehind) await keyring.forget();
  }

  /** Resolves once the keyring is open. */
  async start(isOwn) {
    await keyring.open(isOwn);
    this.#followed = keyring.identity;
    this.#connection.open((send) => this.#greet(send));
    // A tab that is frozen, or behind the Back button, hears of no change.
    for (const type of ["storage", "pageshow", "visibilitychange"])
      addEventListener(type, () => this.#follow());
  }

  /** Take a name. Its token is stored first, so that a lost reply locks nobody out. */
  async claim(name) {
    const identity = { name, token: keyring.claim?.token ?? randomHex(24) };
    keyring.claim = identity;
    try {
      this.#accept(await this.#connection.request("hello", { protocol: PROTOCOL, ...identity }));
    } catch (error) {
      if (error.code !== "unavailable") keyring.claim = null;
      throw error;
    }
  }

  /** Go on under the name that another tab has taken in the meantime, if one has. */
  async catchUp() {
    this.#follow();
    await this.#connection.ready;
  }

  /** Resolves to whether this is the server's password, and then goes in. */
  async unlock(password) {
    const { needs_password } = await this.#knock("visit", { protocol: PROTOCOL, password });
    if (needs_password) return false;
    keyring.password = password;
    this.#connection.restart();
    return true;
  }

  #follow() {
    // A reload leaves nothing of the former name on screen.
    if (this.#isBehind && this.name) return reload();
    if (!this.#isBehind && !(this.#knock && keyring.password)) return;
    this.#followed = keyring.identity;
    this.#connection.restart();
  }

  async #greet(send) {
    if (this.#isBehind) return this.#follow();
    const identity = this.#followed ?? keyring.claim;
    const greeting = { protocol: PROTOCOL, password: keyring.password };
    let refusal = null;
    if (identity && identity.token !== this.#refusedToken) {
      try {
        return this.#accept(await send("hello", { ...greeting, ...identity, resume: true }));
      } catch (error) {
        if (error.isPassing) throw error;
        refusal = error;
      }
    }
    const welcome = await send("visit", greeting);
    // Until it has the password, the server doesn't say what is wrong with a name.
    if (welcome.needs_password) return this.#lock(send, greeting.password);
    if (refusal) this.#giveUp(identity, refusal);
    return this.#accept(welcome);
  }

  #lock(send, tried) {
    if (keyring.password === tried) keyring.password = undefined;
    this.#knock = send;
    this.emit("locked");
    return false;
  }

  #giveUp(identity, refusal) {
    if (!this.#followed) {
      keyring.claim = null;
      return;
    }
    this.#refusedToken = identity.token;
    if (refusal.code === "no_player") {
      this.forget();
      this.#followed = null;
    }
    this.emit("refused", identity.name, refusal);
  }

  #accept(welcome) {
    const { name, token } = welcome;
    // The name is new, or the operator has changed it, or the browser has lost it.
    if (name && !this.#isBehind) {
      this.#followed = { name, token };
      if (!isSame(keyring.identity, this.#followed)) keyring.keep(this.#followed);
    }
    this.#knock = null;
    this.welcome = welcome;
    this.emit("welcome", welcome);
    this.#follow();
    return true;
  }
}
