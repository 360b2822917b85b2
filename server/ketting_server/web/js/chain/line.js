// The line of a game: its steps that were not taken back.

/**
 * @param {any[]} events a room's history
 * @returns {any[]} those of its `moved` and `resigned` events that still count
 */
export function finalLine(events) {
  /** @type {any[]} */
  const line = [];
  for (const event of events) {
    if (event.type === "moved" || event.type === "resigned") line.push(event);
    if (event.type === "taken_back")
      line.splice(line.findLastIndex(({ turn }) => turn === event.turn));
  }
  return line;
}
