// What helps to find your way on a board: its coordinates, and a pointer to the last move.

import { t } from "../language/text.js";
import { button, fill, h, icon, prefersStillness } from "../ui/dom.js";

const ALWAYS_SHOWN_EVERY = 5;

/** @param {{ width: number, height: number }} grid */
export function rulers({ width, height }) {
  /** @param {number} length */
  const numbers = (length) =>
    Array.from({ length }, (_, index) => {
      const minor = index > 0 && (index + 1) % ALWAYS_SHOWN_EVERY > 0;
      return h("span", { class: { minor } }, index + 1);
    });
  // Each cell tells a screen reader its own place.
  const unspoken = { "aria-hidden": "true" };
  return [
    h("div.ruler.across", unspoken, numbers(width)),
    h("div.ruler.down", unspoken, numbers(height)),
  ];
}

/** A button that appears while the last move is scrolled out of a zoomed board, and leads there. */
export class LastMovePointer {
  element = button("", () => this.#reveal(), ".last-move");
  #window;
  #observer;
  /** @type {Element | undefined} */
  #cell;

  /** @param {HTMLElement} boardWindow */
  constructor(boardWindow) {
    this.element.hidden = true;
    this.#window = boardWindow;
    const update = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      this.element.hidden = (entries.at(-1)?.intersectionRatio ?? 1) >= 0.5;
      this.#aim();
    };
    this.#observer = new IntersectionObserver(update, { root: boardWindow, threshold: 0.5 });
    boardWindow.addEventListener("scroll", () => this.#aim(), { passive: true });
  }

  /**
   * @param {Element | undefined} cell
   * @param {{ x: number, y: number }} place
   */
  follow(cell, place) {
    if (cell === this.#cell) return;
    this.#cell = cell;
    this.#observer.disconnect();
    this.element.hidden = true;
    if (!cell) return;
    fill(this.element, icon("arrow"), t("Last move: {x}, {y}", place));
    this.#observer.observe(cell);
  }

  /** How far the cell is from the middle of what is in view. */
  #distance() {
    const view = this.#window.getBoundingClientRect();
    const cell = this.#cell?.getBoundingClientRect() ?? view;
    return {
      left: (cell.left + cell.right - view.left - view.right) / 2,
      top: (cell.top + cell.bottom - view.top - view.bottom) / 2,
    };
  }

  #aim() {
    const { left, top } = this.#distance();
    this.element.style.setProperty("--bearing", `${Math.atan2(top, left)}rad`);
  }

  #reveal() {
    this.#window.scrollBy({
      ...this.#distance(),
      behavior: prefersStillness() ? "auto" : "smooth",
    });
  }
}
