// The board on screen: an ARIA grid of cells with orbs.

import { t } from "../language/text.js";
import { button, fill, h, prefersStillness } from "../ui/dom.js";
import { roveFocus } from "../ui/roving.js";
import { LastMovePointer, rulers } from "./bearings.js";
import { capacity, coordinatesOf, isCritical, mayPlace } from "./position.js";

// Below these sizes, a cell has no room for both orbs and a digit, or for a finger.
const COMPACT_PX = 27;
const ZOOMABLE_PX = 22;
// Past these, flying orbs are a blur that only costs frames.
const MOST_BURSTS = 40;
const QUICKEST_FLIGHT_MS = 60;
const MOST_TREMBLING_CELLS = 200;

export class Board {
  #grid;
  #seat;
  #cells;
  #drawn = [];
  #surface;
  #pointer;
  #sky = h("div.sky", { "aria-hidden": "true" });

  /** `onPick(cell)` hears what the viewer in `seat` picks. Without it, the board is a picture. */
  constructor(grid, { seat = 0, onPick } = {}) {
    const { width, height, walls } = grid;
    const role = (name) => onPick && name;
    this.#grid = grid;
    this.#seat = seat;
    this.#cells = walls.map((wall) => h("div.cell", { role: role("gridcell"), class: { wall } }));
    const rows = Array.from({ length: height }, (_, y) =>
      h("div.row", { role: role("row") }, this.#cells.slice(y * width, (y + 1) * width)),
    );
    const label = t("Board of {width} by {height}", { width, height });
    this.#surface = h(
      "div.board",
      { role: role("grid") ?? "img", "aria-label": label, "data-seat": seat },
      rows,
      this.#sky,
    );
    this.#surface.classList.toggle("lively", walls.length <= MOST_TREMBLING_CELLS);
    const zoom = button(t("Zoom in"), () => this.#toggleZoom(zoom), ".zoom");
    const view = h(
      "div.board-window",
      h("div.board-sheet", { class: { ruled: onPick } }, onPick && rulers(grid), this.#surface),
    );
    this.#pointer = new LastMovePointer(view);
    this.element = h(
      "div.board-frame",
      { style: { "--columns": width, "--rows": height } },
      view,
      h("div.board-tools", zoom, this.#pointer.element),
    );
    new ResizeObserver(() => this.#fit()).observe(this.#surface);
    if (onPick) this.#listen(onPick);
  }

  show(position, last) {
    const { owners, points } = position;
    this.#pointer.follow(this.#cells[last], coordinatesOf(this.#grid, last));
    this.#cells.forEach((element, cell) => {
      element.classList.toggle("allowed", mayPlace(position, cell, this.#seat));
      const look = `${owners[cell]} ${points[cell]} ${cell === last}`;
      if (look === this.#drawn[cell]) return;
      this.#drawn[cell] = look;
      element.dataset.seat = owners[cell];
      element.dataset.points = points[cell];
      element.classList.toggle("critical", isCritical(position, cell));
      element.classList.toggle("last", cell === last);
      element.ariaLabel = describe(position, cell, last);
      const orbs = Array.from({ length: points[cell] }, () => h("i.orb"));
      fill(element, owners[cell] > 0 && [h("span.orbs", orbs), h("b.digit", owners[cell])]);
    });
  }

  /** Show or hide that it is the viewer's turn. */
  invite(isInviting) {
    this.#surface.classList.toggle("inviting", isInviting);
  }

  /** Mark the cell of a move that the server has yet to confirm; null for none. */
  markPending(cell) {
    this.#surface.querySelector(".pending")?.classList.remove("pending");
    this.#cells[cell]?.classList.add("pending");
  }

  /** Mark the cell that the computer would play; null for none. */
  markAdvised(cell) {
    this.#surface.querySelector(".advised")?.classList.remove("advised");
    this.#cells[cell]?.classList.add("advised");
  }

  /** Draw the eye to an orb that was just placed. */
  pop(cell) {
    const orbs = this.#cells[cell].firstChild;
    orbs.animate({ scale: [0.5, 1.15, 1] }, { duration: 200, easing: "ease-out" });
  }

  refuse(cell) {
    if (prefersStillness()) return;
    this.#cells[cell].animate({ translate: ["0", "-8%", "8%", "-4%", "0"] }, 240);
  }

  /** Send orbs from these cells to their neighbours, and tell whether that was worth drawing. */
  burst(cells, seat, ms) {
    if (cells.length > MOST_BURSTS || ms < QUICKEST_FLIGHT_MS) return false;
    for (const cell of cells) {
      const from = this.#offset(cell);
      this.#fly("flash", seat, ms, {
        translate: [from, from],
        scale: [0.4, 1.5],
        opacity: [0.6, 0],
      });
      for (const neighbour of this.#grid.neighbours[cell]) {
        this.#fly("orb", seat, ms, { translate: [from, this.#offset(neighbour)] });
      }
    }
    return true;
  }

  #fly(look, seat, duration, keyframes) {
    const flier = h("div.flier", { "data-seat": seat }, h(`i.${look}`));
    this.#sky.append(flier);
    const flight = flier.animate(keyframes, { duration, easing: "ease-in-out", fill: "both" });
    flight.onfinish = () => flier.remove();
  }

  #offset(cell) {
    const { x, y } = coordinatesOf(this.#grid, cell);
    return `${(x - 1) * 100}% ${(y - 1) * 100}%`;
  }

  #listen(onPick) {
    roveFocus(this.#surface, this.#cells, this.#grid.width, onPick);
    this.#cells.forEach((element, cell) => element.addEventListener("click", () => onPick(cell)));
  }

  #fit() {
    const size = this.#surface.offsetWidth / this.#grid.width;
    this.#surface.classList.toggle("compact", size < COMPACT_PX);
    // Showing the button takes room, which must not happen inside the observer's callback.
    requestAnimationFrame(() => this.element.classList.toggle("zoomable", size < ZOOMABLE_PX));
  }

  #toggleZoom(control) {
    control.textContent = this.element.classList.toggle("zoomed") ? t("Zoom out") : t("Zoom in");
  }
}

function describe(position, cell, last) {
  const { grid, owners, points } = position;
  const { x, y } = coordinatesOf(grid, cell);
  const place = t("Column {x}, row {y}", { x, y });
  const limit = t("explodes at {n}", { n: capacity(grid, cell) });
  if (grid.walls[cell]) return `${place}: ${t("wall")}`;
  if (!owners[cell]) return `${place}: ${t("empty")}, ${limit}`;
  const notes = [
    t("seat {seat}", { seat: owners[cell] }),
    t("{n} {n|orb|orbs}", { n: points[cell] }),
    isCritical(position, cell) ? t("about to explode") : limit,
    cell === last && t("last move"),
  ];
  return `${place}: ${notes.filter(Boolean).join(", ")}`;
}
