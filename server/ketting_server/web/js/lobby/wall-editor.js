// Click or drag to draw a board's walls.

import { t } from "../language/text.js";
import { InvalidInput } from "../ui/dialog.js";
import { button, fill, h, trackPointer } from "../ui/dom.js";
import { roveFocus } from "../ui/roving.js";
import { cutOff, marked, overlaid, resized } from "./walls.js";

const HINT = t("Click or drag to draw walls.");
const SPLIT = t("The striped cells are cut off. Open a way to them, or fill them in.");

export function wallEditor() {
  const canvas = h("div");
  const hint = h("p", { role: "status" });
  let rows = [];
  // What lies outside the present size too, which may be only the 1 of a 12 being typed.
  let whole = [];
  let cells = [];

  const draw = (drawing) => {
    rows = drawing;
    whole = overlaid(whole, rows);
    const [marks, stranded] = [rows.join(""), cutOff(rows)];
    cells.forEach((element, cell) => {
      element.ariaSelected = String(marks[cell] === "X");
      element.classList.toggle("stranded", stranded.has(cell));
    });
    hint.textContent = stranded.size ? SPLIT : HINT;
    hint.className = stranded.size ? "problem" : "muted";
    canvas.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const opposite = (cell) => (rows.join("")[cell] === "X" ? "." : "X");
  const toggle = (cell) => draw(marked(rows, cell, opposite(cell)));

  const onpointerdown = (down) => {
    const first = cells.indexOf(down.target);
    if (first < 0 || down.button) return;
    const mark = opposite(first);
    toggle(first);
    trackPointer(down, ({ clientX, clientY }) => {
      const cell = cells.indexOf(document.elementFromPoint(clientX, clientY));
      if (cell >= 0) draw(marked(rows, cell, mark));
    });
  };

  const resize = (width, height) => {
    const square = (x, y) =>
      h("div", {
        role: "gridcell",
        "aria-label": t("Wall at column {x}, row {y}", { x: x + 1, y: y + 1 }),
      });
    const lines = Array.from({ length: height }, (_, y) =>
      Array.from({ length: width }, (_, x) => square(x, y)),
    );
    const grid = h(
      "div.wall-editor",
      {
        role: "grid",
        "aria-label": t("Walls"),
        "aria-multiselectable": "true",
        style: { "--columns": width, "--rows": height },
        onpointerdown,
      },
      lines.map((line) => h("div", { role: "row" }, line)),
    );
    cells = lines.flat();
    roveFocus(grid, cells, width, toggle);
    fill(canvas, grid);
    draw(resized(whole, width, height));
  };

  const read = () => {
    if (cutOff(rows).size) throw new InvalidInput(t("all open cells have to be connected"));
    return rows;
  };
  const wipe = () => {
    whole = [];
    draw(resized(whole, rows[0].length, rows.length));
  };
  const clear = button(t("Clear"), wipe, ".plain.small");
  return { element: h("div.drawing", canvas, h("footer", hint, clear)), resize, read };
}
