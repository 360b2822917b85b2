// Two-seat chain reaction on an open 10×10 board, on a plain object that either server can hold.
const SIDE = 10;

const NEIGHBOURS = Array.from({ length: SIDE * SIDE }, (_, cell) => {
  const x = cell % SIDE;
  return [x > 0 ? cell - 1 : -1, x < SIDE - 1 ? cell + 1 : -1, cell - SIDE, cell + SIDE].filter(
    (other) => other >= 0 && other < SIDE * SIDE,
  );
});

export function newGame() {
  const empty = () => Array(SIDE * SIDE).fill(0);
  return { turn: 1, owners: empty(), points: empty(), cells: [0, 0, 0], winner: 0 };
}

export const mover = (game) => 2 - (game.turn % 2);

/** Play the mover's turn in place. False if the move is not allowed. */
export function play(game, x, y) {
  const { owners, points, cells } = game;
  const seat = mover(game);
  const rival = 3 - seat;
  const start = (y - 1) * SIDE + x - 1;
  const onBoard = [x, y].every((n) => Number.isInteger(n) && n >= 1 && n <= SIDE);
  if (!onBoard || game.winner || owners[start] === rival) return false;

  const own = (cell, owner) => {
    cells[owners[cell]]--;
    cells[owner]++;
    owners[cell] = owner;
  };
  const add = (cell) => {
    own(cell, seat);
    points[cell]++;
  };
  const full = (cell) => points[cell] >= NEIGHBOURS[cell].length;

  add(start);
  let wave = full(start) ? [start] : [];
  while (wave.length && !game.winner) {
    for (const cell of wave) {
      points[cell] -= NEIGHBOURS[cell].length;
      if (!points[cell]) own(cell, 0);
    }
    const reached = wave.flatMap((cell) => NEIGHBOURS[cell]);
    reached.forEach(add);
    if (!cells[rival]) game.winner = seat;
    wave = [...new Set([...wave, ...reached])].filter(full);
  }
  game.turn++;
  return true;
}

export function rows(grid) {
  const digits = grid.join("");
  return Array.from({ length: SIDE }, (_, y) => digits.slice(y * SIDE, (y + 1) * SIDE));
}
