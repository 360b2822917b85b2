// The controls that step through a finished game.

import { t } from "../language/text.js";
import { Review } from "../review/review.js";
import { fill, h, icon, iconButton } from "../ui/dom.js";
import { timeTaken } from "../ui/format.js";
import { shareChart } from "./chart.js";
import { narrate } from "./commentary.js";
import { holdings } from "./position.js";
import { timeline } from "./timeline.js";

const STEP_MS = 450;

export class Replay {
  element = h("section.card.replay", { "aria-label": t("Replay") });
  #room;
  #board;
  #playback;
  #review;
  #events = [];
  #steps = [];
  #at = 0;
  #chart;
  #timer = null;
  #caption = h("p.muted");
  #toggle = h("button.plain.square", { onclick: () => this.#setPlaying(!this.#timer) });
  #slider = h("input", {
    type: "range",
    "aria-label": t("Move"),
    oninput: () => this.#seek(this.#slider.valueAsNumber),
  });

  constructor(room, history, playback, signal, board) {
    this.#room = room;
    this.#board = board;
    this.#playback = playback;
    history.complete().then((events) => signal.aborted || this.#build(events, signal));
  }

  /** The seats still in at the step on show, once the history is in. */
  get alive() {
    return this.#steps[this.#at]?.alive;
  }

  /** A cell that the viewer picks may answer the review's exercise. */
  pick(cell) {
    this.#review?.pick(cell);
  }

  get #end() {
    return this.#steps.length - 1;
  }

  get #beginning() {
    return this.#room.now.settings.position ? t("The starting position.") : t("The empty board.");
  }

  #build(events, signal) {
    const seats = this.#room.now.players.length;
    this.#events = events;
    this.#steps = timeline(
      this.#playback.shown.grid,
      seats,
      events,
      this.#room.now.settings.position,
    );
    const cells = ({ position }) => holdings(position, seats).map((held) => held.cells);
    this.#chart = shareChart(this.#steps.map(cells));
    this.#slider.max = this.#end;
    const controls = h(
      "div.transport",
      iconButton("first", t("First move"), () => this.#seek(0)),
      iconButton("left", t("Previous move"), () => this.#seek(this.#at - 1)),
      this.#toggle,
      iconButton("right", t("Next move"), () => this.#seek(this.#at + 1)),
      iconButton("last", t("Last move"), () => this.#seek(this.#end)),
    );
    fill(this.element, this.#chart.element, this.#slider, h("footer", controls, this.#caption));
    this.#startReview(signal);
    this.#seek(this.#end);
    // The arrow keys have nothing left to do on the board.
    if (document.activeElement.closest("[role=grid]")) this.#slider.focus({ preventScroll: true });

    // A name may have changed.
    this.#room.on("change", ({ type }) => type === "snapshot" && this.#tell(this.#at), signal);
    signal.addEventListener("abort", () => this.#setPlaying(false));
    addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  #startReview(signal) {
    const setChart = (chart) => {
      this.#chart.element.replaceWith(chart.element);
      this.#chart = chart;
      chart.mark(this.#at);
    };
    const seek = (step) => this.#seek(step);
    const stage = { steps: this.#steps, board: this.#board, playback: this.#playback };
    this.#review = new Review(this.#room, { ...stage, seek, setChart }, signal);
    this.element.after(this.#review.element);
  }

  #press({ key, target, altKey }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const isTaken = altKey || target.closest("input, dialog, [role=grid]");
    if (step && !isTaken) this.#seek(this.#at + step);
  }

  #seek(index) {
    this.#setPlaying(false);
    this.#show(Math.max(0, Math.min(this.#end, index)));
  }

  #show(index) {
    const { position, move } = this.#steps[index];
    const follows = index === this.#at + 1 && this.#caption.textContent;
    this.#at = index;
    if (follows && move && this.#playback.isAt(this.#steps[index - 1].position))
      this.#playback.play(move, position);
    else this.#playback.jump(position, move?.cell);
    this.#tell(index);
    this.#review?.showStep(index);
  }

  #tell(index) {
    const { event } = this.#steps[index];
    const told = event ? narrate(event, this.#room.now, this.#events) : this.#beginning;
    const story = event?.took_ms >= 0 ? `${told} · ${timeTaken(event.took_ms)}` : told;
    this.#caption.textContent = `${t("{at} of {n}", { at: index, n: this.#end })} · ${story}`;
    this.#slider.value = index;
    this.#slider.ariaValueText = this.#caption.textContent;
    this.#chart.mark(index);
  }

  #setPlaying(playing) {
    clearInterval(this.#timer);
    this.#timer = playing ? setInterval(() => this.#advance(), STEP_MS) : null;
    this.#toggle.ariaLabel = this.#toggle.title = playing ? t("Pause") : t("Play");
    fill(this.#toggle, icon(playing ? "pause" : "play"));
    if (playing && this.#at === this.#end) this.#show(0);
  }

  #advance() {
    if (this.#at === this.#end) this.#setPlaying(false);
    else if (!this.#playback.isBusy) this.#show(this.#at + 1);
  }
}
