// A finished room in the format of docs/replays.md.

import { roundsOf } from "../race/rounds.js";

export function replayFile({ game, players, settings, result, state }, events) {
  const head = { format: "ketting-replay", version: 1, game, players, settings, result };
  if (game !== "chain") return { ...head, rounds: roundsOf(events) };
  const board = state.owners.map((row) => row.replace(/\d/g, "."));
  return { ...head, board, steps: events.flatMap(stepsOf) };
}

function stepsOf({ type, seat, outcome, x, y }) {
  if (type === "resigned") return [{ resign: seat }];
  if (type !== "moved") return [];
  return [outcome === "timeout" ? "timeout" : [x, y]];
}
