// Plays moves on a board in turn, wave by wave. Emits "change" with each picture.

import { Emitter } from "../net/emitter.js";
import { prefersStillness } from "../ui/dom.js";
import { cascade, lifted } from "./cascade.js";
import { pace } from "./pace.js";

export class Playback extends Emitter {
  /** The position on the board now. */
  shown;
  #board;
  #last = null;
  #queue = [];
  // Goes up with each jump, which tells a running animation to stop.
  #run = 0;

  constructor(board, position) {
    super();
    this.#board = board;
    this.jump(position);
  }

  get isBusy() {
    return this.#queue.length > 0;
  }

  /** Whether the board shows this position, or is on its way there. */
  isAt(position) {
    return (this.#queue.at(-1)?.after ?? this.shown) === position;
  }

  /** Show a position at once, with `last` as the cell of the last move. */
  jump(position, last = null) {
    this.#run += 1;
    this.#queue = [];
    this.#last = last;
    this.#show(position);
  }

  /** Show a move after those before it. Whatever is drawn on the way, it ends on `after`. */
  play(move, after) {
    if (prefersStillness() || document.hidden) return this.jump(after, move.cell);
    this.#queue.push({ move, after });
    if (this.#queue.length === 1) this.#drain(this.#run);
  }

  skip() {
    const latest = this.#queue.at(-1);
    if (latest) this.jump(latest.after, latest.move.cell);
  }

  async #drain(run) {
    while (this.#queue.length) {
      const { move, after } = this.#queue[0];
      await this.#animate(move, run);
      if (run !== this.#run) return;
      this.#queue.shift();
      this.#show(after);
    }
  }

  async #animate(move, run) {
    const [placed, ...waves] = cascade(this.shown, move);
    this.#last = move.cell;
    this.#show(placed.position);
    this.#board.pop(move.cell);

    const start = performance.now();
    for (let index = 0; index < waves.length;) {
      const tempo = pace(waves.length, this.#queue.length - 1, performance.now() - start);
      if (!tempo) return;
      const { position, exploded } = waves[index];
      const before = (waves[index - 1] ?? placed).position;
      const flying = this.#board.burst(exploded, move.seat, tempo.ms);
      this.#show(flying ? lifted(before, exploded) : position);
      await new Promise((resolve) => setTimeout(resolve, tempo.ms));
      if (run !== this.#run) return;
      index += tempo.stride;
    }
  }

  #show(position) {
    this.shown = position;
    this.#board.show(position, this.#last);
    this.emit("change");
  }
}
