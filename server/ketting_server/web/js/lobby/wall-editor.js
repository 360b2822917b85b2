// Click or drag to draw a board's walls.

import { t } from "../language/text.js";
import { InvalidInput } from "../ui/dialog.js";
import { button, fill, h, trackPointer } from "../ui/dom.js";
import { roveFocus } from "../ui/roving.js";
import { cutOff, marked, resized } from "./walls.js";

const HINT = t("Click or drag to draw walls.");
const SPLIT = t("The striped cells are cut off. Open a way to them, or fill them in.");

export function wallEditor() {
  const canvas = h("div");
  const hint = h("p", { role: "status" });
  let rows = [];
  let cells = [];

  const draw = (drawing) => {
    rows = drawing;
    const [marks, stranded] = [rows.join(""), cutOff(rows)];
    cells.forEach((element, cell) => {
      element.ariaSelected = String(marks[cell] === "X");
      element.classList.toggle("stranded", stranded.has(cell));
    });
    hint.textContent = stranded.size ? SPLIT : HINT;
    hint.className = stranded.size ? "problem" : "muted";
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
    draw(resized(rows, width, height));
  };

  const read = () => {
    if (cutOff(rows).size) throw new InvalidInput(t("all open cells have to be connected"));
    return rows;
  };
  const clear = button(
    t("Clear"),
    () => draw(rows.map((row) => row.replaceAll("X", "."))),
    ".plain.small",
  );
  return { element: h("div.drawing", canvas, h("footer", hint, clear)), resize, read };
}
