// A race on puzzles: the running round, the standings, and the solutions of earlier rounds.

import { t } from "../language/text.js";
import { outcomeStatus } from "../room/outcome.js";
import { seatRows, seatTable } from "../room/seats.js";
import { statusBar } from "../room/status.js";
import { fill, h, live } from "../ui/dom.js";
import { describeMiss, KINDS } from "./kinds.js";
import { resultOf, review } from "./review.js";
import { Round } from "./round.js";
import { roundsOf } from "./rounds.js";

const SCORE = { title: t("Score"), kind: ".number", cell: (row) => h("strong", row.score) };
const PROGRESS = {
  title: t("This round"),
  kind: ".number",
  cell: ({ progress }) => h(progress === t("solved") ? "span.good" : "span.muted", progress),
};

export class RaceGame {
  actions = [];
  panel = h("section.card.seats");
  #room;
  #history;
  #status;
  #round = null;
  #desk = h("div.desk");
  #showSeats = live(this.panel, (rows) =>
    seatTable(rows, this.#room.now.result ? [SCORE] : [PROGRESS, SCORE]),
  );

  constructor(room, history, signal) {
    this.#room = room;
    this.#history = history;
    this.#status = statusBar(room, room.now.settings.round_ms, signal);
    const solutions = review(room, history, signal);
    this.stage = h("div.stage.race", this.#status.element, this.#desk, solutions);
    room.on("change", () => this.#render(), signal);
    history.on("change", () => this.#render(), signal);
    this.#render();
  }

  #render() {
    const { now } = this.#room;
    const rounds = roundsOf(this.#history.events);
    const rows = seatRows(now, (seat) => this.#standing(seat, rounds[now.state.round - 1]));
    this.#showSeats(rows.sort((a, b) => a.place - b.place || b.score - a.score));
    if (now.status === "over") {
      fill(this.#desk);
      this.#status.show(now.players.length === 1 ? soloStatus(now, rounds) : outcomeStatus(now));
      return;
    }
    // A snapshot after a reconnect leaves the round alone, and so whatever was typed.
    if (this.#round?.number !== now.state.round) {
      this.#round = new Round(this.#room);
      fill(this.#desk, this.#round.element);
      this.#round.present();
    }
    this.#round.update();
    this.#status.show({
      headline: KINDS[now.state.puzzle.kind].title,
      detail: roundLine(now, rounds[now.state.round - 2]),
    });
  }

  #standing(seat, round) {
    const { puzzle, misses, scores, resigned = [] } = this.#room.now.state;
    const miss = misses[seat - 1];
    const tries = round?.attempts.filter(([by]) => by === seat).length;
    const hidden = tries ? t("{n} {n|answer|answers}", { n: tries }) : "–";
    const progress = miss == null ? hidden : describeMiss(puzzle, miss);
    return { progress, score: scores[seat - 1], out: resigned.includes(seat) };
  }
}

/** The next puzzle comes at once, so the verdict on the last one has to be in sight. */
function roundLine({ state, settings, seat }, last) {
  const line = t("Round {round} of {n}", { round: state.round, n: settings.rounds });
  return seat && last?.points
    ? `${line} · ${t("Last: {result}", { result: resultOf(last, seat) })}`
    : line;
}

function soloStatus(now, rounds) {
  const solved = rounds.filter((round) => round.misses?.[0] === 0).length;
  const headline = t("{solved} of {n} solved", { solved, n: now.settings.rounds });
  return {
    headline,
    detail: now.state.resigned?.length ? t("Resigned.") : outcomeStatus(now).detail,
  };
}
