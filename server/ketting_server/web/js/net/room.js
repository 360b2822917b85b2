// One room that the connection is in. Emits "change" with each message about it.
//
// A hall's joins and attempts are too many to draw each. They are "passing", with one "change" soon.

import { Emitter } from "./emitter.js";
import { advance, afterVerdict, isHall } from "./mirror.js";
import { isSlow } from "./slow.js";

const PASSING = new Set(["joined", "progress", "online"]);
const PASSING_MS = 500;

export class Room extends Emitter {
  /** The room as it is now, in the form of a `snapshot`. */
  now;
  /** When the running turn or round ends, on this device's clock. */
  deadline = 0;
  /** Whether you are an organiser of the room's group. */
  organises = false;
  #names = null;
  #passing = null;
  #connection;
  #session;

  constructor(id, connection, session) {
    super();
    this.id = id;
    this.#connection = connection;
    this.#session = session;
  }

  /** The host's name, or "" while the room has none. */
  get host() {
    return this.now.host_left ? "" : this.now.host;
  }

  get isHost() {
    return Boolean(this.#session.name) && this.host === this.#session.name;
  }

  /** Whether you have a host's powers over the others. Among equals, no player has. */
  get moderates() {
    return (this.isHost || this.organises) && !(this.now.among_equals && this.now.seat);
  }

  /** Whether the host has removed you. */
  get isRemoved() {
    return this.hasRemoved(this.#session.name);
  }

  /** The players who may be shown, each with their `seat`. A race keeps the removed ones too. */
  get present() {
    const seated = this.now.players.map((player, index) => ({ ...player, seat: index + 1 }));
    return seated.filter(({ name }) => !this.hasRemoved(name));
  }

  get isRematch() {
    return Boolean(this.now.lineup) && !this.now.tournament && !this.now.rated && !this.now.challenge;
  }

  get isSlow() {
    return isSlow(this.now.settings);
  }

  /** Whether the room is unfinished, and you sit in it or host it. */
  get isMine() {
    return this.now.status !== "over" && (this.now.seat > 0 || this.isHost);
  }

  /** Whether the game is on, and you are still in it. */
  get isPlaying() {
    const { status, seat, state } = this.now;
    if (status !== "playing" || !seat) return false;
    return state.alive ? state.alive.includes(seat) : !state.resigned?.includes(seat);
  }

  get isMyTurn() {
    return this.isPlaying && this.now.state.next === this.now.seat;
  }

  /** What each seat has in the bank right now, in a room with banks. */
  get banks() {
    const { banks, next } = this.now.state;
    if (!banks || !next || this.now.result || !this.#connection.isReady) return banks;
    return banks.with(next - 1, Math.min(banks[next - 1], Math.max(0, this.deadline - Date.now())));
  }

  hasRemoved(name) {
    return Boolean(this.now.removed?.includes(name));
  }

  /** What to call the player in a seat. */
  nameOf(seat) {
    return this.listedAs(this.now.players[seat - 1].name);
  }

  /** What to call a player: in a group, what its roster says. */
  listedAs(name) {
    return this.#names?.of(name) ?? name;
  }

  /** Take a roster's names, as `of(name)` gives them. Each player then has a `listed_as`. */
  useNames(names) {
    this.#names = names;
    this.receive({ type: "listed" });
  }

  request(type, fields) {
    return this.#connection.request(type, { room: this.id, ...fields });
  }

  /** Take in a snapshot, the next event or a notice. */
  receive(message) {
    if (message.type === "snapshot") this.now = message;
    else if (message.type === "online") this.now = { ...this.now, online: message.names };
    else if (message.type === "judged" && isHall(this.now)) this.now = afterVerdict(this.now, message);
    else if (message.seq) this.now = advance(this.now, message, this.#session.name);
    if (this.#names) {
      const listed = (player) => ({ ...player, listed_as: this.listedAs(player.name) });
      this.now = { ...this.now, players: this.now.players.map(listed) };
    }
    if (message.state)
      this.deadline = Date.now() + (message.state.break_ms ?? message.state.time_ms);
    if (isHall(this.now) && PASSING.has(message.type)) this.#pass(message);
    else this.emit("change", message);
  }

  #pass(message) {
    this.emit("passing", message);
    this.#passing ??= setTimeout(() => {
      this.#passing = null;
      this.emit("change", { type: "passed" });
    }, PASSING_MS);
  }
}
