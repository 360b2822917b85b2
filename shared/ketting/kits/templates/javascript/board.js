/** The shape of a board: which cells are open, and which of them touch. */

/** @typedef {number} Cell A cell is a number. `Board` turns it into x and y, and back. */

/** The move (0, 0). */
export const PASS = 0;

export class Board {
  /** @type {Cell[][]} */
  #neighbours;

  /** @param {string[]} rows An "X" in them is a wall. */
  constructor(rows) {
    this.width = rows[0].length;
    this.height = rows.length;
    /** The length of an array that has room for every cell. */
    this.size = (this.width + 1) * (this.height + 1);

    const everywhere = Array.from({ length: this.size }, (_, cell) => cell);
    /** @param {Cell} cell */
    const isOpen = (cell) => (rows[this.y(cell) - 1]?.[this.x(cell) - 1] ?? "X") !== "X";
    const steps = [-(this.width + 1), -1, 1, this.width + 1];
    /** The open cells, in reading order. */
    this.cells = everywhere.filter(isOpen);
    this.#neighbours = everywhere.map((cell) =>
      isOpen(cell) ? steps.map((step) => cell + step).filter(isOpen) : [],
    );
  }

  /**
   * The cell in column x and row y, from (1, 1) at the top left. Off the board, it is PASS.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    const isInside = x >= 1 && x <= this.width && y >= 1 && y <= this.height;
    return isInside ? y * (this.width + 1) + x : PASS;
  }

  /** @param {Cell} cell */
  x(cell) {
    return cell % (this.width + 1);
  }

  /** @param {Cell} cell */
  y(cell) {
    return Math.floor(cell / (this.width + 1));
  }

  /** @param {Cell} cell */
  isOpen(cell) {
    return cell > 0 && cell < this.size && this.capacity(cell) > 0;
  }

  /**
   * The open cells above, left of, right of and below a cell.
   * @param {Cell} cell
   */
  neighbours(cell) {
    return this.#neighbours[cell];
  }

  /**
   * The number of points at which a cell explodes.
   * @param {Cell} cell
   */
  capacity(cell) {
    return this.#neighbours[cell].length;
  }
}
