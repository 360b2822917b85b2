// Your move on its way to the server. While there is no connection, it can still be changed.

import { connection } from "../app.js";

/** @typedef {{ room: string, turn: number, x: number, y: number }} Move */

export class PendingMove {
  /** @type {Move | null} */
  #move = null;
  #room;
  #onChange;

  /**
   * @param {import("../net/room.js").Room} room
   * @param {() => void} onChange
   */
  constructor(room, onChange) {
    this.#room = room;
    this.#onChange = onChange;
  }

  /** The move, until its turn is over. */
  get current() {
    const isDue = this.#room.isMyTurn && this.#move?.turn === this.#room.now.state.turn;
    return isDue ? this.#move : null;
  }

  /** @param {{ x: number, y: number }} place */
  async play({ x, y }) {
    if (this.current) {
      // The connection reads a request's fields each time that it sends them.
      if (!connection.isReady) Object.assign(this.current, { x, y });
      return this.#onChange();
    }
    const move = { room: this.#room.id, turn: this.#room.now.state.turn, x, y };
    this.#move = move;
    this.#onChange();
    try {
      await connection.request("move", move);
    } catch (error) {
      if (this.#move === move) this.#move = null;
      this.#onChange();
      // The turn is gone, to this very move if it was sent twice. The board tells which.
      const { code } = /** @type {{ code?: string }} */ (error);
      if (code !== "stale_turn" && code !== "not_playing") throw error;
    }
  }
}
