/** Your bot. It tries each move, and takes the one that leaves it the most safe points. */

/** @import { Cell } from "./board.js" */
/** @import { Game } from "./game.js" */

/**
 * The move for `game.next`, within that time.
 * @param {Game} game
 * @param {number} timeMs
 * @returns {Cell}
 */
export function choose(game, timeMs) {
  const deadline = performance.now() + 0.75 * timeMs;
  const moves = game.legalMoves();
  shuffle(moves);

  let best = moves[0];
  let bestScore = -Infinity;
  for (const move of moves) {
    const value = score(game.after(move), game.next);
    if (value > bestScore) {
      best = move;
      bestScore = value;
    }
    if (performance.now() >= deadline) break;
  }
  return best;
}

/**
 * How good a position is for a seat: the higher, the better.
 * @param {Game} game
 * @param {number} me
 */
function score(game, me) {
  if (game.winner === me) return Infinity;
  let total = 0;
  for (const cell of game.board.cells) {
    if (game.owners[cell] === me && isSafe(game, cell)) {
      // Edges and corners explode sooner, so they are worth more.
      total += game.points[cell] + 4 - game.board.capacity(cell);
    }
  }
  return total;
}

/**
 * A cell is safe if it would explode before any rival's cell next to it.
 * @param {Game} game
 * @param {Cell} cell
 */
function isSafe(game, cell) {
  for (const other of game.board.neighbours(cell)) {
    const isRivals = game.owners[other] !== 0 && game.owners[other] !== game.owners[cell];
    if (isRivals && game.missing(other) <= game.missing(cell)) return false;
  }
  return true;
}

/** @param {Cell[]} moves */
function shuffle(moves) {
  for (let last = moves.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [moves[last], moves[other]] = [moves[other], moves[last]];
  }
}
