// A finished game as positions, worked out from its events.

import { settle } from "./cascade.js";
import { cellAt, emptyPosition } from "./position.js";

/** Steps of `{ position, alive, event, move }`, from the empty board. Only placements have a move. */
export function timeline(grid, seats, events) {
  let position = emptyPosition(grid);
  let alive = Array.from({ length: seats }, (_, index) => index + 1);
  const steps = [{ position, alive }];
  const hadTurn = new Set();

  for (const event of events) {
    if (event.type !== "moved" && event.type !== "resigned") continue;
    const { seat, outcome, out } = event;
    let move = null;
    if (outcome === "placed") {
      move = { cell: cellAt(grid, event), seat, alive, opening: !hadTurn.has(seat) };
      position = settle(position, move);
    }
    hadTurn.add(seat);
    alive = alive.filter((other) => !out.includes(other));
    steps.push({ position, alive, event, move });
  }
  return steps;
}
