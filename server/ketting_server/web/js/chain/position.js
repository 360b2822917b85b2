// A board at one moment: `{ grid, owners, points }`, with cells numbered in reading order.

/** The shape of a board, from rows in which `X` is a wall. */
export function gridOf(rows) {
  const [width, height] = [rows[0].length, rows.length];
  const walls = [...rows.join("")].map((mark) => mark === "X");
  const neighbours = walls.map((wall, cell) => {
    const column = cell % width;
    const around = [
      cell - width,
      column > 0 && cell - 1,
      column < width - 1 && cell + 1,
      cell + width,
    ];
    return wall ? [] : around.filter((other) => walls[other] === false);
  });
  return { width, height, walls, neighbours };
}

/** The position in a `state` from the server. */
export function positionOf(state, grid = gridOf(state.owners)) {
  const digits = (rows) => Uint8Array.from(rows.join(""), (mark) => Number(mark) || 0);
  return { grid, owners: digits(state.owners), points: digits(state.points) };
}

export function emptyPosition(grid) {
  const zeros = () => new Uint8Array(grid.walls.length);
  return { grid, owners: zeros(), points: zeros() };
}

export function cellAt({ width }, { x, y }) {
  return (y - 1) * width + x - 1;
}

export function coordinatesOf({ width }, cell) {
  return { x: (cell % width) + 1, y: Math.floor(cell / width) + 1 };
}

export function capacity(grid, cell) {
  return grid.neighbours[cell].length;
}

/** Whether a cell holds orbs, and one more would set it off. */
export function isCritical({ grid, points }, cell) {
  return points[cell] > 0 && points[cell] >= capacity(grid, cell) - 1;
}

export function mayPlace({ grid, owners }, cell, seat) {
  return !grid.walls[cell] && (owners[cell] === 0 || owners[cell] === seat);
}

/** Each seat's `{ cells, points }`. */
export function holdings({ owners, points }, seats) {
  const totals = Array.from({ length: seats }, () => ({ cells: 0, points: 0 }));
  owners.forEach((seat, cell) => {
    if (!seat) return;
    totals[seat - 1].cells += 1;
    totals[seat - 1].points += points[cell];
  });
  return totals;
}
