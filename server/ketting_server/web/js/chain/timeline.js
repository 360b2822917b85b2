// A finished game as positions, worked out from its events.

import { settle } from "./cascade.js";
import { finalLine } from "./line.js";
import { cellAt, emptyPosition, positionOf } from "./position.js";

/**
 * Steps of `{ position, alive, opening, turn, event, move }`, from the empty board or the setting
 * `position`. `turn` is the one to be played next. Only placements have a move.
 * The turns are numbered as in a review, without the gaps that takebacks leave in a room's.
 */
export function timeline(grid, seats, events, start = undefined) {
  let position = start ? positionOf(start, grid) : emptyPosition(grid);
  let alive = Array.from({ length: seats }, (_, index) => index + 1);
  let [mover, opening, turn] = [start?.next ?? 1, !start || Boolean(start.opening), 1];
  if (!opening) alive = alive.filter((seat) => position.owners.includes(seat));
  const steps = [{ position, alive, opening, turn }];

  for (const step of finalLine(events)) {
    const event = step.turn ? { ...step, turn } : step;
    const { seat, outcome, out } = event;
    let move = null;
    if (outcome === "placed") {
      move = { cell: cellAt(grid, event), seat, alive, opening };
      position = settle(position, move);
    }
    alive = alive.filter((other) => !out.includes(other));
    if (seat === mover) {
      const later = alive.find((other) => other > seat);
      [mover, opening, turn] = [later ?? alive[0], opening && Boolean(later), turn + 1];
    }
    steps.push({ position, alive, opening, turn, event, move });
  }
  return steps;
}
