// A drawing of walls: rows of `X` and `.`.

import { gridOf } from "../chain/position.js";

/** The drawing at another size, with whatever still fits. */
export function resized(rows, width, height) {
  return Array.from({ length: height }, (_, y) =>
    (rows[y] ?? "").padEnd(width, ".").slice(0, width),
  );
}

/** One drawing laid over the top left of another. */
export function overlaid(under, over) {
  const covered = over.map((row, y) => row + (under[y] ?? "").slice(row.length));
  return [...covered, ...under.slice(over.length)];
}

export function marked(rows, cell, mark) {
  const [x, y] = [cell % rows[0].length, Math.floor(cell / rows[0].length)];
  return rows.with(y, rows[y].slice(0, x) + mark + rows[y].slice(x + 1));
}

/** The open cells that walls cut off from the largest area. */
export function cutOff(rows) {
  const { walls, neighbours } = gridOf(rows);
  const areas = [];
  walls.forEach((wall, start) => {
    if (wall || areas.some((area) => area.has(start))) return;
    const area = new Set([start]);
    for (const cell of area) for (const neighbour of neighbours[cell]) area.add(neighbour);
    areas.push(area);
  });
  areas.sort((a, b) => b.size - a.size);
  return new Set(areas.slice(1).flatMap((area) => [...area]));
}
