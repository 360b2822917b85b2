import { svg } from "../ui/dom.js";

/** A small picture of a board, from rows of `X` and `.`. */
export function thumbnail(rows) {
  const squares = rows.flatMap((row, y) =>
    [...row].map((mark, x) => (mark === "X" ? "" : `M${x + 0.1} ${y + 0.1}h.8v.8h-.8z`)),
  );
  const viewBox = `0 0 ${rows[0].length} ${rows.length}`;
  return svg(
    "svg.thumbnail",
    { viewBox, "aria-hidden": "true" },
    svg("path", { d: squares.join("") }),
  );
}
