// A finished game of chain reaction in words, with who gave up or ran out of time.

import { outcomeStatus, whoResigned } from "../room/outcome.js";
import { narrate } from "./commentary.js";
import { finalLine } from "./line.js";

/**
 * @param {any} now a finished room's snapshot
 * @param {any[]} events its history, as far as it is known
 */
export function resultStatus(now, events) {
  const line = finalLine(events);
  // Whoever misses their first turn has no cell, and so is out.
  const isFirst = (/** @type {any} */ step) =>
    !now.settings.position && step === line.find(({ seat }) => seat === step.seat);
  const departures = line.filter(
    (step) => step.type === "resigned" || (step.outcome === "timeout" && isFirst(step)),
  );
  const byChoice = departures.filter(({ type, cause }) => type === "resigned" && !cause);
  const forced = departures.filter((step) => !byChoice.includes(step));
  const told = [
    whoResigned(
      now,
      byChoice.map(({ seat }) => seat),
    ),
    ...forced.map((step) => narrate({ ...step, out: [], state: undefined }, now, events)),
  ];
  // "Last one standing" would hide that nobody was beaten on the board.
  const isWalkover =
    departures.length >= now.players.length - 1 || departures.includes(line.at(-1));
  return outcomeStatus(now, told, isWalkover && now.result.reason === "last_standing");
}
