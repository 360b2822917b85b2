// The review beside a finished game's replay, and the exercise of finding better moves.

import { session } from "../app.js";
import { settle } from "../chain/cascade.js";
import { cellAt, coordinatesOf, mayPlace } from "../chain/position.js";
import { t } from "../language/text.js";
import { asShown } from "../room/names.js";
import { button, fill, h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { seatBadge } from "../ui/people.js";
import { accuracyTable } from "./accuracy.js";
import { decidingMistake } from "./deciding.js";
import { followReview } from "./feed.js";
import { chanceGraph } from "./graph.js";
import { playOnControls } from "./help.js";
import { better, fall, MARKS, percent } from "./wording.js";

/**
 * @typedef {import("./feed.js").Turn} Turn
 * @typedef {import("../net/room.js").Room} Room
 * @typedef {{ position: any, alive: number[], opening: boolean, turn: number, event?: any }} Step
 * @typedef {object} Stage the replay, as far as a review steers it
 * @property {Step[]} steps
 * @property {import("../chain/board.js").Board} board
 * @property {import("../chain/playback.js").Playback} playback
 * @property {(step: number) => void} seek
 * @property {(chart: { element: HTMLElement, mark: (step: number) => void }) => void} setChart
 */

export class Review {
  #comment = h("div.comment", { role: "status" });
  #actions = h("div.actions.even");
  #summary = h("div");
  #try = button(t("Try a better move"), () => this.#setExercise());
  #playOn;
  #room;
  #stage;
  /** @type {Map<number, Turn>} */
  #turns = new Map();
  #at = 0;
  /** @type {Turn | undefined} the turn for which a better move is wanted */
  #exercise;
  /** @type {number[] | undefined} the better move, once it is on the board */
  #found;
  /** @type {Turn | undefined} */
  #deciding;
  /** Whether the viewer has left the last step, and so is looking at something. */
  #hasBrowsed = false;

  /**
   * @param {Room} room
   * @param {Stage} stage
   * @param {AbortSignal} signal
   */
  constructor(room, stage, signal) {
    this.#room = room;
    this.#stage = stage;
    const hasEngine = session.welcome.house_bots?.length > 0;
    const shown = () => ({ turn: stage.steps[this.#at].turn, move: this.#found });
    this.#playOn = hasEngine ? playOnControls(room, shown) : h("div");
    const parts = [this.#comment, this.#actions, this.#playOn, this.#summary];
    this.element = h("section.card.coach", { "aria-label": t("Review") }, parts);
    this.#showProgress();
    followReview(room, (turns, accuracy) => this.#take(turns, accuracy), signal).catch((error) => {
      const absent = t("This server has no computer players, so it can’t review games.");
      fill(this.#summary, h("p.muted", hasEngine ? error.message : absent));
    });
  }

  /** @param {number} step the one that the replay has just gone to */
  showStep(step) {
    this.#at = step;
    this.#hasBrowsed ||= step < this.#stage.steps.length - 1;
    this.#exercise = this.#found = undefined;
    const turn = this.#turnTo(step);
    const isDeciding = Boolean(turn) && turn === this.#deciding;
    this.element.classList.toggle("foremost", isDeciding);
    const isOver = step === this.#stage.steps.length - 1 && !this.#wasStopped;
    this.#playOn.hidden = isOver || this.#stage.steps[step].alive.length < 2;
    this.#point(turn?.mark ? turn.best : undefined);
    const verdict = turn?.mark && h("p", this.#markOf(turn), ` ${fall(turn)} ${better(turn)}`);
    const title = isDeciding && h("p", h("strong", t("This is where you lost the game.")));
    fill(this.#comment, title, verdict || this.#standing(step));
    fill(this.#actions, this.#mistakes().length > 0 && this.#try);
  }

  /** @param {number} cell one that the viewer has picked on the board */
  pick(cell) {
    if (!this.#exercise || this.#found) return;
    const { position } = this.#stage.steps[this.#at];
    if (!mayPlace(position, cell, this.#exercise.seat)) return this.#stage.board.refuse(cell);
    const { x, y } = coordinatesOf(position.grid, cell);
    this.#judge(this.#exercise, [x, y]);
  }

  get #wasStopped() {
    return this.#room.now.result.reason === "stopped";
  }

  /**
   * @param {Turn[]} turns
   * @param {(number | null)[]} [accuracy]
   */
  #take(turns, accuracy) {
    for (const turn of turns) this.#turns.set(turn.turn, turn);
    const { steps, seek, setChart } = this.#stage;
    const all = [...this.#turns.values()];
    if (all.length) {
      const chances = steps.map((_, step) => this.#chancesAt(step) ?? (accuracy && this.#shares));
      const leading = steps.map((_, step) => this.#turnTo(step));
      setChart(chanceGraph(chances, leading, seek));
    }
    if (accuracy)
      fill(this.#summary, accuracyTable(this.#room.now.players.map(asShown), accuracy, all));
    else this.#showProgress();
    const { seat, result } = this.#room.now;
    if (accuracy && result.places[seat - 1] > 1) this.#deciding = decidingMistake(all, seat);
    if (this.#deciding && !this.#hasBrowsed) this.#openAt(this.#deciding);
    else if (!this.#exercise) this.showStep(this.#at);
  }

  /** @param {Turn} turn */
  #openAt(turn) {
    this.#stage.seek(this.#stepOf(turn));
    // Whoever has scrolled on, to the chat or a rematch, is left there.
    if (this.#stage.board.element.getBoundingClientRect().top >= 0) this.#bringIntoView();
  }

  /** The comment with its buttons, and as much of the board as fits above them. */
  #bringIntoView() {
    for (const part of [this.#stage.board.element, this.#actions, this.#comment])
      part.scrollIntoView({ block: "nearest" });
  }

  /** @param {Turn} turn */
  #stepOf({ turn }) {
    return this.#stage.steps.findIndex(({ event }) => event?.turn === turn);
  }

  #showProgress() {
    const max = this.#stage.steps.filter(({ event }) => event?.type === "moved").length;
    const bar = h("progress", { max, value: this.#turns.size });
    fill(this.#summary, h("label.muted", t("The computer is reviewing the game…"), bar));
  }

  /** Each seat's share of the win, at the end. */
  get #shares() {
    /** @type {number[]} */
    const places = this.#room.now.result.places;
    const winners = places.filter((place) => place === 1).length;
    if (!winners) return [...this.#turns.values()].at(-1)?.chances;
    return places.map((place) => (place === 1 ? 1 / winners : 0));
  }

  /** @param {number} step */
  #turnTo(step) {
    return this.#turns.get(this.#stage.steps[step].event?.turn);
  }

  /**
   * Those before the next turn, since a resignation has no review.
   * @param {number} step
   */
  #chancesAt(step) {
    const next = this.#stage.steps.find(({ event }, index) => index > step && event.turn);
    return this.#turns.get(next?.event.turn)?.chances;
  }

  /** @param {number} step */
  #standing(step) {
    const shown = this.#chancesAt(step)?.map((chance, index) => {
      const isIn = this.#stage.steps[step].alive.includes(index + 1);
      return isIn && h("span", seatBadge(index + 1), ` ${percent(chance)}`);
    });
    return shown && h("p.chances", t("Chance of winning"), shown);
  }

  /** @param {Turn} turn */
  #markOf({ mark }) {
    return mark && h(`b.${mark}`, `${MARKS[mark]}.`);
  }

  /** The marked turns: the viewer's own, if there are any. */
  #mistakes() {
    const marked = [...this.#turns.values()].filter(({ mark }) => mark);
    const own = marked.filter(({ seat }) => seat === this.#room.now.seat);
    return own.length ? own : marked;
  }

  /**
   * Go to the position before the mistake on show, or else before the next one.
   * @param {number} [from] the first turn to consider
   */
  #setExercise(from = this.#stage.steps[this.#at].event?.turn ?? 0) {
    const mistakes = this.#mistakes();
    const turn = mistakes.find((each) => each.turn >= from) ?? mistakes[0];
    this.#stage.seek(this.#stepOf(turn) - 1);
    this.#exercise = turn;
    this.element.classList.add("foremost");
    this.#point(undefined);
    const name = isolated(this.#room.nameOf(turn.seat));
    const task = t("Find a better move for {name} on the board.", { name });
    fill(this.#comment, h("p", seatBadge(turn.seat), ` ${task}`));
    const reveal = button(t("Show the answer"), () => this.#reveal(turn, turn.best, better(turn)));
    fill(
      this.#actions,
      button(t("Pass"), () => this.#judge(turn, [0, 0])),
      reveal,
    );
    this.#stage.board.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Turn} turn
   * @param {number[]} move
   */
  #judge(turn, move) {
    const is = (/** @type {number[]} */ other) => other.join() === move.join();
    if (is(turn.best)) this.#reveal(turn, move, t("That is the best move!"));
    else if (turn.good.some(is)) this.#reveal(turn, move, t("That is a good move!"));
    else if (is(turn.played)) fill(this.#comment, h("p", t("That was played. Try another.")));
    else fill(this.#comment, h("p", t("There is better than that. Try again.")));
  }

  /**
   * @param {Turn} turn
   * @param {number[]} place
   * @param {string} words
   */
  #reveal(turn, [x, y], words) {
    const { position, alive, opening } = this.#stage.steps[this.#at];
    const move = { cell: cellAt(position.grid, { x, y }), seat: turn.seat, alive, opening };
    const after = x ? settle(position, move) : position;
    if (x) this.#stage.playback.play(move, after);
    this.#found = [x, y];
    // After a winning move there is nothing left to play.
    this.#playOn.hidden = !opening && alive.filter((it) => after.owners.includes(it)).length < 2;
    fill(this.#comment, h("p.found", words));
    fill(
      this.#actions,
      button(t("Next mistake"), () => this.#setExercise(turn.turn + 1)),
    );
  }

  /** @param {number[]} [place] */
  #point([x, y] = [0, 0]) {
    const { grid } = this.#stage.steps[0].position;
    this.#stage.board.markAdvised(x ? cellAt(grid, { x, y }) : null);
  }
}
