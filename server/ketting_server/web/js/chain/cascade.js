// What a placement sets off. The server judges the game; this only finds the frames between.

import { capacity } from "./position.js";

/**
 * Yield `{ position, exploded }`: first with the orb placed, and then after each wave.
 *
 * A move is `{ cell, seat, alive, opening }`, the last two as they were before it.
 */
export function* cascade(before, { cell, seat, alive, opening }) {
  let position = copy(before);
  addOrb(position, cell, seat);
  yield { position, exploded: [] };

  const isRival = (owner) => owner !== seat && alive.includes(owner);
  for (let exploded; (exploded = fullCells(position)).length;) {
    position = afterWave(position, exploded, seat);
    yield { position, exploded };
    // A winning cascade would mostly go on for ever.
    if (!opening && !position.owners.some(isRival)) return;
  }
}

/** The position once the cascade is over. */
export function settle(before, move) {
  let position;
  for ({ position } of cascade(before, move));
  return position;
}

/** The position while the orbs of the exploding cells are in the air. */
export function lifted(before, exploded) {
  const position = copy(before);
  for (const cell of exploded) {
    position.points[cell] -= capacity(position.grid, cell);
    if (!position.points[cell]) position.owners[cell] = 0;
  }
  return position;
}

function afterWave(before, exploded, seat) {
  const position = lifted(before, exploded);
  for (const cell of exploded) {
    for (const neighbour of position.grid.neighbours[cell]) addOrb(position, neighbour, seat);
  }
  return position;
}

function fullCells({ grid, points }) {
  const full = [];
  for (let cell = 0; cell < points.length; cell++) {
    if (points[cell] && points[cell] >= capacity(grid, cell)) full.push(cell);
  }
  return full;
}

function addOrb({ owners, points }, cell, seat) {
  owners[cell] = seat;
  points[cell] += 1;
}

function copy({ grid, owners, points }) {
  return { grid, owners: owners.slice(), points: points.slice() };
}
