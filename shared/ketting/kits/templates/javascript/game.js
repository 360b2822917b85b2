/** The rules of chain reaction. Seats are numbered from 1, and 0 is nobody. */

import { Board } from "./board.js";

/** @import { Cell } from "./board.js" */

/**
 * @typedef {object} State A position, as Ketting sends it.
 * @property {number} turn
 * @property {number} next
 * @property {number[]} alive
 * @property {boolean} opening
 * @property {number} idle
 * @property {string[]} owners
 * @property {string[]} points
 */

const MAX_SEATS = 9;

/** A position. `play` changes it, and `after` gives a changed copy. */
export class Game {
  /**
   * @param {Board} board
   * @param {Omit<State, "owners" | "points">} turns
   * @param {number[]} owners
   * @param {number[]} points
   * @param {number[]} held
   */
  constructor(board, turns, owners, points, held) {
    this.board = board;
    /** The number of the turn to be played, from 1. */
    this.turn = turns.turn;
    /** The seat to move, or 0 once the game is over. */
    this.next = turns.next;
    /** The seats still in. Copies share this array, so it is never changed. */
    this.alive = turns.alive;
    /** Whether round one is still on. */
    this.opening = turns.opening;
    /** How many turns in a row have placed nothing. */
    this.idle = turns.idle;
    /** The seat that holds each cell. */
    this.owners = owners;
    /** The points on each cell. */
    this.points = points;
    /** How many cells each seat holds. */
    this.held = held;
  }

  /**
   * @param {State} state
   * @param {Board} board That of an earlier turn saves making it again.
   */
  static fromState(state, board = new Board(state.owners)) {
    const owners = Array(board.size).fill(0);
    const points = Array(board.size).fill(0);
    const held = Array(MAX_SEATS + 1).fill(0);
    for (const cell of board.cells) {
      const [row, column] = [board.y(cell) - 1, board.x(cell) - 1];
      owners[cell] = Number(state.owners[row][column]);
      points[cell] = Number(state.points[row][column]);
      held[owners[cell]]++;
    }
    return new Game(board, state, owners, points, held);
  }

  get isOver() {
    return this.next === 0;
  }

  /** The last seat standing. It is 0 while the game goes on, and after a draw. */
  get winner() {
    return this.alive.length === 1 ? this.alive[0] : 0;
  }

  /**
   * How many more points a cell needs to explode.
   * @param {Cell} cell
   */
  missing(cell) {
    return this.board.capacity(cell) - this.points[cell];
  }

  /** @param {Cell} cell */
  isLegal(cell) {
    const owner = this.owners[cell];
    return !this.isOver && this.board.isOpen(cell) && (owner === 0 || owner === this.next);
  }

  legalMoves() {
    return this.board.cells.filter((cell) => this.isLegal(cell));
  }

  /**
   * Take the next seat's turn. A pass or an illegal move only ends it.
   * @param {Cell} cell
   */
  play(cell) {
    if (this.isOver) return;
    if (this.isLegal(cell)) {
      this.idle = 0;
      if (this.#addPoint(cell)) this.#cascade(cell);
    } else {
      this.idle++;
    }
    this.#endTurn();
  }

  copy() {
    return new Game(this.board, this, this.owners.slice(), this.points.slice(), this.held.slice());
  }

  /** @param {Cell} cell */
  after(cell) {
    const copy = this.copy();
    copy.play(cell);
    return copy;
  }

  /** Play random legal moves until the game is over. */
  playOut() {
    const { cells } = this.board;
    while (!this.isOver) {
      const cell = cells[Math.floor(Math.random() * cells.length)];
      if (this.isLegal(cell)) this.play(cell);
    }
  }

  /**
   * @param {Cell} cell
   * @param {number} seat
   */
  #give(cell, seat) {
    this.held[this.owners[cell]]--;
    this.held[seat]++;
    this.owners[cell] = seat;
  }

  /**
   * Give the mover a point there, and tell whether that is the one that fills the cell.
   * @param {Cell} cell
   */
  #addPoint(cell) {
    this.#give(cell, this.next);
    this.points[cell]++;
    return this.missing(cell) === 0;
  }

  /**
   * Explode in waves: all cells that are full at the start of a wave go together.
   * @param {Cell} start
   */
  #cascade(start) {
    let wave = [start];
    // Without the stop, most winning moves would explode for ever.
    while (wave.length > 0 && (this.opening || this.#rivalsHoldACell())) {
      const following = [];
      for (const cell of wave) {
        this.points[cell] -= this.board.capacity(cell);
        if (this.points[cell] === 0) this.#give(cell, 0);
      }
      for (const cell of wave) {
        for (const neighbour of this.board.neighbours(cell)) {
          if (this.#addPoint(neighbour)) following.push(neighbour);
        }
      }
      wave = following;
    }
  }

  #rivalsHoldACell() {
    return this.alive.some((seat) => seat !== this.next && this.held[seat] > 0);
  }

  #endTurn() {
    // Nobody goes out until every seat has had a turn.
    this.opening &&= this.#seatAfter(this.next) > this.next;
    if (!this.opening && this.alive.some((seat) => this.held[seat] === 0)) {
      this.alive = this.alive.filter((seat) => this.held[seat] > 0);
    }
    const isStalled = this.idle >= 3 * this.alive.length;
    this.next = this.alive.length < 2 || isStalled ? 0 : this.#seatAfter(this.next);
    this.turn++;
  }

  /** @param {number} mover */
  #seatAfter(mover) {
    return this.alive.find((seat) => seat > mover) ?? this.alive[0];
  }
}
