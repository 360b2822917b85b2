// A connection for which a restart or a tunnel is only a pause.
//
// Emits "message" for all that arrives, "greeted" after each greeting, and "lost".

import { translateRefusal } from "../language/refusals.js";
import { Emitter } from "./emitter.js";

const PASSING = new Set(["unavailable", "rate_limited"]);
// Sending one of these twice would do it twice.
const NOT_REPEATABLE = new Set(["hello", "say", "add_bot", "report"]);
const LONGEST_RETRY_MS = 5000;
const QUIET_MS = 20_000;
const ANSWER_MS = 8000;
const STEADY_MS = 2000;

/** The server's `error`, with its `code` and a message for a person. */
export class Refusal extends Error {
  constructor(error) {
    super(translateRefusal(error));
    this.code = error.code;
    this.reason = error.reason;
    this.retryMs = error.retry_ms ?? 0;
  }

  get isPassing() {
    return PASSING.has(this.code);
  }
}

export class Connection extends Emitter {
  isReady = false;
  #address;
  #greet;
  #socket = null;
  #adopted = null;
  /** What goes out right behind the first greeting; null once it has. */
  #early = [];
  #isGreeted = false;
  #ready = deferred();
  #readySince = Infinity;
  #failures = 0;
  #lastId = 0;
  #awaited = new Map();
  #timer;

  constructor(address) {
    super();
    this.#address = address;
  }

  /** Resolves once requests can be sent. */
  get ready() {
    return this.#ready.promise;
  }

  /** Take a socket that was opened ahead of time, in place of the first one. */
  adopt(socket) {
    this.#adopted = socket;
  }

  /**
   * Send a request once, behind the first greeting and without waiting for its reply, which saves a
   * round trip. It is refused if the greeting is. Later than that, nothing is sent.
   */
  async requestEarly(type, fields) {
    if (!this.#early) return;
    await new Promise((resolve) => this.#early.push(resolve));
    await this.#send(type, fields);
  }

  /**
   * Connect, and stay so. `greet(send)` runs first on each new socket, and resolves to whether the
   * server has let you in. If not, requests wait for a `restart`.
   */
  open(greet) {
    this.#greet = greet;
    this.#dial();
  }

  /** Greet the server anew, on a new socket. */
  restart() {
    this.#hangUp();
    this.#dial();
    this.emit("lost");
  }

  /** Hang up for good. */
  close() {
    this.#hangUp();
  }

  /** The reply to a request, which is sent again after a lost connection or a short limit. */
  async request(type, fields) {
    for (let attempt = 0; ; attempt++) {
      await this.#ready.promise;
      try {
        return await this.#send(type, fields);
      } catch (error) {
        const repeatable = error.isPassing && !NOT_REPEATABLE.has(type);
        if (!repeatable || error.retryMs > LONGEST_RETRY_MS) throw error;
        await new Promise((resolve) => setTimeout(resolve, error.retryMs + backOff(attempt)));
      }
    }
  }

  /** Find out now whether the server is still there. A page can't see the server's pings. */
  check() {
    if (!this.#socket) return this.#greet && this.#dial();
    if (!this.#isGreeted) return;
    // This request changes nothing and is never held against anyone.
    this.#send("unfollow", { tournament: "" }).catch(() => {});
    this.#after(ANSWER_MS, () => this.#lose());
  }

  #dial() {
    const isUsable = this.#adopted?.readyState <= WebSocket.OPEN;
    this.#socket = isUsable ? this.#adopted : new WebSocket(this.#address);
    this.#adopted = null;
    this.#socket.onopen = () => this.#introduce(this.#socket);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#lose();
    this.#after(ANSWER_MS, () => this.#lose());
    if (this.#socket.readyState === WebSocket.OPEN) this.#introduce(this.#socket);
  }

  async #introduce(socket) {
    // These wake up only after the greeting below has been sent.
    for (const wake of this.#early ?? []) wake();
    this.#early = null;
    let isIn = false;
    try {
      isIn = await this.#greet((type, fields) => this.#send(type, fields));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (socket === this.#socket) this.#lose();
    }
    if (socket !== this.#socket) return;
    this.#isGreeted = true;
    this.isReady = Boolean(isIn);
    this.#readySince = Date.now();
    if (isIn) this.#ready.resolve();
    this.emit("greeted");
  }

  #send(type, fields) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return Promise.reject(lost());
    const id = ++this.#lastId;
    this.#awaited.set(id, deferred());
    this.#socket.send(JSON.stringify({ type, id, ...fields }));
    return this.#awaited.get(id).promise;
  }

  #receive(message) {
    this.#after(QUIET_MS, () => (this.#isGreeted ? this.check() : this.#lose()));
    const reply = this.#awaited.get(message.id);
    this.#awaited.delete(message.id);
    if (message.type === "error") reply?.reject(new Refusal(message));
    else reply?.resolve(message);
    this.emit("message", message);
  }

  #lose() {
    // A server that accepts and closes at once must not reset the back-off.
    if (Date.now() - this.#readySince > STEADY_MS) this.#failures = 0;
    this.#hangUp();
    this.#after(backOff(this.#failures++), () => this.#dial());
    this.emit("lost");
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    if (this.isReady) this.#ready = deferred();
    this.#socket = null;
    this.isReady = this.#isGreeted = false;
    this.#readySince = Infinity;
    for (const reply of this.#awaited.values()) reply.reject(lost());
    this.#awaited.clear();
  }

  /** One timer serves all: the connection only ever waits for one thing. */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}

function backOff(failures) {
  return Math.min(200 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}

function lost() {
  return new Refusal({ code: "unavailable", message: "the connection was lost; try again" });
}

function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}
