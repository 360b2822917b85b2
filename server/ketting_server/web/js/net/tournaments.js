// The tournaments that the connection follows. Emits "change" with new standings, and "stage"
// when one of yours is new, starts or ends.
//
// Those that you entered are followed on every view and on every device, so that you get your games.

import { Emitter } from "./emitter.js";

// Of the 20 that a connection can follow, some are left for looking around.
const MOST_ENTERED = 16;

export class Tournaments extends Emitter {
  #standings = new Map();
  #viewed = null;
  #connection;
  #session;

  constructor(connection, session) {
    super();
    this.#connection = connection;
    this.#session = session;
    connection.on("message", (message) => {
      if (message.type === "standings") this.#receive(message);
      if (message.type === "tournaments_changed") this.#followEntered().catch(() => {});
    });
    session.on("welcome", ({ name }) => {
      for (const code of this.#standings.keys()) this.follow(code).catch(() => {});
      if (name) this.#followEntered().catch(() => {});
    });
  }

  /** The standings of a tournament, if it is followed. */
  get(tournament) {
    return this.#standings.get(tournament);
  }

  follow(tournament) {
    // The page goes to your games by itself: see contest/calls.js.
    return this.#connection.request("follow", { tournament, summon: false });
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

  async #followEntered() {
    const list = (status) => this.#connection.request("list_tournaments", { status, notify: true });
    const pages = await Promise.all([list("playing"), list("waiting")]);
    const entered = pages.flatMap((page) => page.tournaments).filter((each) => each.entered);
    const codes = entered.slice(0, MOST_ENTERED).map((each) => each.tournament);
    await Promise.all(codes.filter((code) => !this.get(code)).map((code) => this.follow(code)));
  }

  #isMine({ status, rows }) {
    return status !== "over" && rows.some((row) => row.name === this.#session.name);
  }

  #isAway({ status, rows }) {
    const own = rows.find((row) => row.name === this.#session.name);
    return status === "playing" && ["paused", "absent"].includes(own?.status);
  }

  #receive(standings) {
    const before = this.get(standings.tournament);
    this.#standings.set(standings.tournament, standings);
    this.emit("change", standings);
    if (before?.status !== standings.status) this.emit("stage");
    // Following again tells the server that somebody is there after all.
    if (before && !this.#isAway(before) && this.#isAway(standings))
      this.follow(standings.tournament).catch(() => {});
    this.#release(standings.tournament);
  }

  #release(tournament) {
    const standings = this.#standings.get(tournament);
    if (!standings || tournament === this.#viewed || this.#isMine(standings)) return;
    this.#standings.delete(tournament);
    this.#connection.request("unfollow", { tournament }).catch(() => {});
  }
}
