// A finished room in the format of docs/replays.md.

import { finalLine } from "../chain/line.js";
import { roundsOf } from "../race/rounds.js";

export function replayFile({ game, players: seated, removed, settings, result, state }, events) {
  const players = seated.map(({ name, bot }, index) => ({
    name: removed?.includes(name) ? `#${index + 1}` : name,
    bot,
  }));
  const head = { format: "ketting-replay", version: 1, game, players, settings, result };
  if (game !== "chain") return { ...head, rounds: roundsOf(events) };
  const board = state.owners.map((row) => row.replace(/\d/g, "."));
  const taken = finalLine(events);
  const byStep = (field) => {
    const values = taken.map((event) => event[field] ?? null);
    return values.some((value) => value !== null) ? values : undefined;
  };
  const steps = taken.map(stepOf);
  return { ...head, board, steps, took_ms: byStep("took_ms"), faults: byStep("fault") };
}

function stepOf({ type, seat, outcome, x, y, cause }) {
  if (type === "resigned") return { resign: seat, cause };
  return outcome === "timeout" ? "timeout" : [x, y];
}
