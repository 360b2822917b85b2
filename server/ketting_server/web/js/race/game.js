// A race on puzzles: the running round, the standings, and the solutions of earlier rounds.

import { connection } from "../app.js";
import { ensureName } from "../identity/naming.js";
import { t } from "../language/text.js";
import { isHall } from "../net/mirror.js";
import { mayRemove, removeButton } from "../room/removal.js";
import { seatRows, seatTable } from "../room/seats.js";
import { statusBar } from "../room/status.js";
import { hostControls } from "../teaching/controls.js";
import { classReport } from "../teaching/report.js";
import { button, fill, h, live, singly } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";
import { ownResult, raceStatus } from "./headlines.js";
import { describeMiss } from "./kinds.js";
import { doneSeats, hasFreeSeat, isClass, isInBreak, LEADERS, removedSeats } from "./progress.js";
import { Results } from "./results.js";
import { review } from "./review.js";
import { Round } from "./round.js";
import { roundsOf } from "./rounds.js";

const SCORE = { title: t("Score"), kind: ".number", cell: (row) => h("strong", row.score) };
const PROGRESS = {
  title: t("This round"),
  kind: ".number",
  cell: ({ progress }) => h(progress === t("solved") ? "span.good" : "span.muted", progress),
};
const DEPARTURE = { title: "", kind: ".number", cell: (row) => h("span.muted", row.departure) };

export class RaceGame {
  actions = [];
  panel = h("section.card.seats");
  #room;
  #history;
  #status;
  #round = null;
  #desk = h("div.desk");
  #entrance = h("div.actions.even");
  #showSeats = live(this.panel, (rows) => seatTable(rows, this.#columns(rows)));
  #showEntrance = live(
    this.#entrance,
    (isOpen) => isOpen && button(t("Take a seat"), () => this.#join(), ".primary.large"),
  );

  constructor(room, history, signal) {
    this.#room = room;
    this.#history = history;
    this.#status = statusBar(room, room.now.settings.round_ms, signal);
    const results = new Results(room, signal);
    this.stage = h(
      "div.stage.race",
      { class: { taught: isClass(room) } },
      this.#status.element,
      this.#entrance,
      hostControls(room, history, signal),
      this.#desk,
      classReport(room, history, results, signal),
      review(room, history, results, signal),
    );
    connection.on("lost", () => this.#render(), signal);
    connection.on("greeted", () => this.#round?.catchUp(), signal);
    room.on("change", ({ type }) => type === "readmitted" && this.#round?.catchUp(), signal);
    room.on("change", () => this.#render(), signal);
    history.on("change", () => this.#render(), signal);
    if (isHall(room.now)) rereadOnReturn(room, signal);
    this.#render();
  }

  async #join() {
    if (await ensureName()) await this.#room.request("join");
  }

  #render() {
    const room = this.#room;
    const { now } = room;
    const rounds = roundsOf(this.#history.events);
    this.#showSeats(this.#standings(rounds[now.state.round - 1]));
    this.#showEntrance(!now.seat && !room.isHost && !room.moderates && hasFreeSeat(room));
    this.#status.show(raceStatus(room, rounds));
    if (now.status === "over") fill(this.#desk);
    else if (isInBreak(room)) this.#showOutcome(rounds[now.state.round - 1]);
    else this.#showRound();
  }

  #showRound() {
    // A snapshot after a reconnect leaves the round alone, and so whatever was typed.
    if (this.#round?.number !== this.#room.now.state.round) {
      this.#round = new Round(this.#room);
      fill(this.#desk, this.#round.element);
      this.#round.present();
    }
    this.#round.update();
  }

  #showOutcome(round) {
    const { seat, state } = this.#room.now;
    const result = ownResult(this.#room, round);
    const look = state.misses[seat - 1] === 0 ? "strong.good" : "strong";
    const text = result ? h(look, capitalised(result)) : t("You are in from the next round.");
    fill(this.#desk, h("p.card.outcome", { hidden: !(seat && round?.points) }, text));
  }

  #standings(round) {
    const { puzzle, misses, scores, resigned } = this.#room.now.state;
    const [done, removed] = [doneSeats(this.#room, this.#history), removedSeats(this.#history)];
    const progressOf = (seat) => {
      if (misses[seat - 1] != null) return describeMiss(puzzle, misses[seat - 1]);
      if (done.has(seat)) return t("done");
      const tries = round?.attempts.filter(([by]) => by === seat).length;
      return tries ? t("{n} {n|answer|answers}", { n: tries }) : "–";
    };
    const rows = seatRows(this.#room.now, (seat) => ({
      progress: progressOf(seat),
      score: scores[seat - 1],
      out: resigned.includes(seat),
      ...(!this.#seesEverybody && { offline: false }), // they don't hear who comes back
      departure: resigned.includes(seat) && (removed.includes(seat) ? t("removed") : t("resigned")),
    }));
    rows.sort((a, b) => a.place - b.place || b.score - a.score);
    return this.#seesEverybody ? rows : rows.filter((row, index) => row.you || index < LEADERS);
  }

  get #seesEverybody() {
    return !isHall(this.#room.now) || this.#room.moderates;
  }

  #columns(rows) {
    const cell = ({ player, you }) => !you && removeButton(this.#room, player.name);
    const removal = mayRemove(this.#room) ? [{ title: "", kind: ".removal", cell }] : [];
    if (!this.#room.now.result) return this.#seesEverybody ? [PROGRESS, SCORE, ...removal] : [SCORE];
    return rows.some((row) => row.departure) ? [DEPARTURE, SCORE] : [SCORE];
  }
}

/** A hall doesn't tell a page what its player has answered on another. */
function rereadOnReturn(room, signal) {
  const isAnswering = () => !document.hidden && room.isPlaying && !isInBreak(room);
  const reread = singly(() => isAnswering() && room.request("watch").catch(() => {}));
  document.addEventListener("visibilitychange", () => reread(), { signal });
  addEventListener("focus", () => reread(), { signal });
}
