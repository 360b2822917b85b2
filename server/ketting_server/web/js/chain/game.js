// A game of chain reaction: live while it lasts, and then as a replay.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { hintButton, takeBackButton } from "../review/help.js";
import { confirmWhile } from "../room/confirm.js";
import { statusBar } from "../room/status.js";
import { button, h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { keepTicking } from "../ui/ticking.js";
import { toast } from "../ui/toast.js";
import { Board } from "./board.js";
import { narrate, pendingStatus, turnStatus } from "./commentary.js";
import { finalLine } from "./line.js";
import { PendingMove } from "./pending-move.js";
import { Playback } from "./playback.js";
import { cellAt, coordinatesOf, gridOf, mayPlace, positionOf } from "./position.js";
import { Replay } from "./replay.js";
import { resultStatus } from "./result.js";
import { chainSeats } from "./seats.js";

const PASS = { x: 0, y: 0 };
const STEPS = ["moved", "resigned", "taken_back"];

export class ChainGame {
  /** The turn of the last move that was made on this board. */
  playedTurn = 0;
  #room;
  #history;
  #signal;
  #grid;
  #board;
  #playback;
  #status;
  #seats = chainSeats();
  #replay = null;
  #pass = button(t("Pass"), () => this.#passTurn());
  /** The room with the state that the board is heading for. */
  #known;
  /** The seats that are still in, as far as the board has shown. */
  #standing;
  #news = "";
  #pending;
  #hasReplay;

  constructor(room, history, signal, { hasReplay = true } = {}) {
    this.#hasReplay = hasReplay;
    this.#room = room;
    this.#history = history;
    this.#signal = signal;
    this.#known = room.now;
    this.#standing = room.now.state.alive;
    this.#grid = gridOf(room.now.state.owners);
    this.#board = new Board(this.#grid, {
      seat: room.now.seat,
      onPick: (cell) => this.#place(cell),
    });
    this.#pending = new PendingMove(room, () => this.#render());
    this.#playback = new Playback(this.#board, this.#position);
    this.#status = statusBar(room, room.now.settings.move_ms, signal);

    const style = { "--columns": this.#grid.width, "--rows": this.#grid.height };
    this.stage = h("div.stage.chain", { style }, this.#status.element, this.#board.element);
    this.panel = h("div.panel", this.#seats.element);
    const point = (place) => this.#board.markAdvised(place.x ? cellAt(this.#grid, place) : null);
    this.actions = [this.#pass, hintButton(room, point, signal)];
    this.lastingActions = [takeBackButton(room, history, this.stage, signal)];

    room.on("change", (message) => this.#receive(message), signal);
    connection.on("lost", () => this.#render(), signal);
    history.on("change", () => this.#recallLastMove(), signal);
    history.on("change", () => this.#replay && this.#render(), signal);
    this.#playback.on("change", () => this.#render(), signal);
    if (room.banks) {
      const tick = keepTicking(() => this.#showBanks(), signal);
      room.on("change", tick, signal);
      tick();
    }
    this.#recallLastMove();
    this.#render();
  }

  /** Whether the board is still playing out a move. */
  get isBusy() {
    return this.#playback.isBusy;
  }

  #showBanks() {
    if (this.#room.now.result) return Infinity;
    this.#render();
    return this.#room.deadline - Date.now();
  }

  get #position() {
    return positionOf(this.#room.now.state, this.#grid);
  }

  #receive(message) {
    const { alive, opening, turn } = this.#known.state;
    this.#known = this.#room.now;
    if (message.type === "moved" || message.type === "resigned") {
      this.#board.markAdvised(null);
      this.#news = this.#narrate(message);
    }
    if (message.outcome === "placed") {
      const move = { cell: cellAt(this.#grid, message), seat: message.seat, alive, opening };
      this.#playback.play(move, this.#position);
    } else if (isLeap(message, turn)) {
      this.#news = "";
      this.#standing = message.state.alive;
      this.#board.markAdvised(null);
      this.#playback.jump(this.#position);
      this.#recallLastMove();
    } else if (message.type === "snapshot" || message.type === "listed") {
      // A name may have changed.
      this.#news = "";
      this.#recallLastMove();
    }
    this.#render();
  }

  /** A snapshot doesn't tell the last move, but the history does. */
  #recallLastMove() {
    const { events } = this.#history;
    // The history hears of a move first, and must not put it on the board before it is played.
    if (this.#news || this.#replay || events.length !== this.#known.seq) return;
    const step = events.findLast(({ type }) => STEPS.includes(type));
    const placed = finalLine(events).findLast((event) => event.outcome === "placed");
    if (step) this.#news = this.#narrate(step);
    this.#playback.jump(this.#position, placed && cellAt(this.#grid, placed));
  }

  /** Whoever is out has a lasting line on who else is. */
  #narrate(step) {
    const { now, isPlaying } = this.#room;
    const isOut = now.seat > 0 && !isPlaying;
    return narrate(isOut ? { ...step, out: [] } : step, now, this.#history.events);
  }

  #render() {
    const { now, isMyTurn, banks } = this.#room;
    const { shown, isBusy } = this.#playback;
    const pending = this.#pending.current;
    this.#board.invite(isMyTurn);
    this.#board.markPending(pending?.x ? cellAt(this.#grid, pending) : null);
    this.#pass.disabled = !isMyTurn;
    this.stage.classList.toggle("ending", !now.state.next && isBusy && !this.#replay);

    if (now.status === "over" && (this.#replay || !isBusy)) {
      if (this.#hasReplay) this.#replay ??= this.#startReplay();
      this.#status.show(resultStatus(now, this.#history.events));
      this.#seats.show(now, shown, { alive: this.#replay?.alive ?? now.state.alive });
    } else {
      // The result waits until the last cascade has been seen.
      const { alive, next } = now.state;
      const isFalling = (seat) => isBusy && shown.owners.includes(seat);
      this.#standing = this.#standing.filter((seat) => alive.includes(seat) || isFalling(seat));
      const status = next ? turnStatus(now, this.#news) : { headline: t("The last move") };
      this.#status.show(pending && !connection.isReady ? pendingStatus(now, pending) : status);
      this.#seats.show({ ...now, result: null }, shown, { alive: this.#standing, next, banks });
    }
  }

  #startReplay() {
    const replay = new Replay(this.#room, this.#history, this.#playback, this.#signal, this.#board);
    // Beside the board rather than under it, so that the board stays as it is.
    this.panel.prepend(replay.element);
    return replay;
  }

  #place(cell) {
    if (!this.#room.isPlaying) return this.#replay?.pick(cell);
    const objection = this.#objectionTo(cell);
    if (objection) {
      this.#board.refuse(cell);
      toast(objection);
    } else {
      this.#move(coordinatesOf(this.#grid, cell));
    }
  }

  #objectionTo(cell) {
    const position = this.#position;
    if (!this.#room.isMyTurn) return t("It is not your turn");
    if (mayPlace(position, cell, this.#room.now.seat)) return null;
    if (this.#grid.walls[cell]) return t("That is a wall");
    const owner = isolated(this.#room.nameOf(position.owners[cell]));
    return t("That cell is {owner}’s. Pick an empty one, or one of your own", { owner });
  }

  async #passTurn() {
    const { turn, opening } = this.#room.now.state;
    const consequence = t("You have no cell yet, so passing puts you out of the game.");
    const question = { title: t("Pass your first turn?"), consequence, action: t("Pass and lose") };
    const isSameTurn = () => this.#room.isMyTurn && this.#room.now.state.turn === turn;
    if (!opening || (await confirmWhile(this.#room, isSameTurn, question))) await this.#move(PASS);
  }

  #move(place) {
    this.playedTurn = this.#room.now.state.turn;
    this.#playback.skip();
    return this.#pending.play(place);
  }
}

/** Whether the board changes by something other than a move. */
function isLeap({ type, state }, turn) {
  return type === "taken_back" || (type === "snapshot" && state.turn !== turn);
}
