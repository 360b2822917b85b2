// The tournaments that the connection follows. Emits "change" with new standings.
//
// Your own are followed on every view and after a reload, as only followers get their games.

import { storage } from "../ui/storage.js";
import { Emitter } from "./emitter.js";

export class Tournaments extends Emitter {
  #standings = new Map();
  #viewed = null;
  #connection;
  #session;

  constructor(connection, session) {
    super();
    this.#connection = connection;
    this.#session = session;
    connection.on("message", (message) => message.type === "standings" && this.#receive(message));
    session.on("welcome", ({ name }) => {
      const codes = new Set([...this.#standings.keys(), ...(name ? remembered() : [])]);
      for (const code of codes) {
        this.follow(code).catch((error) => remember(code, error.code !== "no_tournament"));
      }
    });
  }

  /** The standings of the unfinished tournaments that you entered or organise. */
  get mine() {
    return [...this.#standings.values()].filter((standings) => this.#isMine(standings));
  }

  follow(tournament) {
    return this.#connection.request("follow", { tournament });
  }

  /** The first standings of a tournament, which is followed at least until `signal` aborts. */
  view(code, signal) {
    this.#viewed = code;
    signal.addEventListener("abort", () => {
      this.#viewed = null;
      this.#release(code);
    });
    return this.follow(code);
  }

  #isMine({ status, organiser, rows }) {
    const names = [organiser, ...rows.map((row) => row.name)];
    return status !== "over" && names.includes(this.#session.name);
  }

  #receive(standings) {
    this.#standings.set(standings.tournament, standings);
    if (this.#session.name) remember(standings.tournament, this.#isMine(standings));
    this.emit("change", standings);
    this.#release(standings.tournament);
  }

  #release(tournament) {
    const standings = this.#standings.get(tournament);
    if (!standings || tournament === this.#viewed || this.#isMine(standings)) return;
    this.#standings.delete(tournament);
    this.#connection.request("unfollow", { tournament }).catch(() => {});
  }
}

function remembered() {
  return storage.get("tournaments") ?? [];
}

function remember(code, keep) {
  const others = remembered().filter((other) => other !== code);
  storage.set("tournaments", keep ? [...others, code] : others);
}
