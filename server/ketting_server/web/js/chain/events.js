// A replay file's steps as the events that a room would have had. A file says neither whose turn
// a step was nor who went out by it, so both are worked out here.

import { settle } from "./cascade.js";
import { cellAt, emptyPosition, gridOf, mayPlace } from "./position.js";

/**
 * @typedef {[number, number] | "timeout" | { resign: number, cause?: string }} Step
 * @typedef {object} ChainReplay
 * @property {string[]} board
 * @property {unknown[]} players
 * @property {Step[]} steps
 * @property {(number | null)[]} [took_ms]
 * @property {(string | null)[]} [faults]
 */

/** @param {ChainReplay} replay */
export function eventsOf({ board, players, steps, took_ms = [], faults = [] }) {
  const grid = gridOf(board);
  /** @type {any} */
  let position = emptyPosition(grid);
  let alive = players.map((_, index) => index + 1);
  let [mover, opening, turn] = [1, true, 1];

  /** @param {Step} step */
  const take = (step) => {
    if (step === "timeout") return { type: "moved", seat: mover, outcome: step, x: 0, y: 0 };
    if (!Array.isArray(step)) {
      alive = alive.filter((seat) => seat !== step.resign);
      return { type: "resigned", seat: step.resign, cause: step.cause };
    }
    const [x, y] = step;
    const cell = cellAt(grid, { x, y });
    const isOnBoard = x >= 1 && x <= grid.width && y >= 1 && y <= grid.height;
    const isPlaced = isOnBoard && mayPlace(position, cell, mover);
    if (isPlaced) position = settle(position, { cell, seat: mover, alive, opening });
    const miss = x || y ? "illegal" : "pass";
    return { type: "moved", seat: mover, outcome: isPlaced ? "placed" : miss, x, y };
  };

  const endTurn = () => {
    turn += 1;
    opening &&= alive.some((seat) => seat > mover);
    // After a resignation, the last seat wins even without a cell.
    if (!opening && alive.length > 1)
      alive = alive.filter((seat) => position.owners.includes(seat));
    mover = alive.find((seat) => seat > mover) ?? alive[0];
  };

  return steps.map((step, index) => {
    const before = alive;
    const event = take(step);
    if (event.type === "moved") Object.assign(event, { turn });
    const resigned = before.filter((seat) => !alive.includes(seat));
    const left = alive;
    if (event.seat === mover) endTurn();
    const out = [...resigned, ...left.filter((seat) => !alive.includes(seat))];
    return { ...event, out, took_ms: took_ms[index] ?? undefined, fault: faults[index] };
  });
}
