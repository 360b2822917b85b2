// What the status line says of a race.

import { t } from "../language/text.js";
import { outcomeStatus } from "../room/outcome.js";
import { KINDS } from "./kinds.js";
import { hasBreaks, isHostPaced, isInBreak } from "./progress.js";
import { resultOf } from "./review.js";

/** @import { PlayedRound, Room } from "./types.js" */

/**
 * @param {Room} room
 * @param {PlayedRound[]} rounds
 * @returns {{ headline: string, detail: string }}
 */
export function raceStatus(room, rounds) {
  const { state, settings, result } = room.now;
  if (result) return finalStatus(room, rounds);
  const place = { round: state.round, n: settings.rounds };
  if (isInBreak(room)) {
    const isOpen = isHostPaced(settings);
    return {
      headline: t("Round {round} of {n} is over", place),
      detail: isOpen ? t("The host starts the next one.") : t("The next one is coming."),
    };
  }
  // Without a break, the verdict on the last puzzle has to be in sight beside the next.
  const last = !hasBreaks(settings) && ownResult(room, rounds[state.round - 2]);
  const line = t("Round {round} of {n}", place);
  return {
    headline: KINDS[/** @type {PlayedRound["puzzle"]} */ (state.puzzle).kind].title,
    detail: last ? `${line} · ${t("Last: {result}", { result: last })}` : line,
  };
}

/**
 * Nothing for a round that is not scored, or was before you came.
 * @param {Room} room
 * @param {PlayedRound | undefined} round
 */
export function ownResult({ now }, round) {
  const points = round?.points?.[now.seat - 1];
  return round && points !== undefined
    ? resultOf(round.puzzle, round.misses[now.seat - 1], points)
    : "";
}

/**
 * @param {Room} room
 * @param {PlayedRound[]} rounds
 */
function finalStatus({ now, present }, rounds) {
  const { players, seat, settings, state } = now;
  const isRace = present.length > 1 && settings.scoring !== "solved";
  const outcome = outcomeStatus(isRace ? now : { ...now, seat: 0 });
  const hasResigned = (/** @type {{ seat: number }} */ player) =>
    state.resigned.includes(player.seat);
  if (present.length && present.every(hasResigned)) outcome.detail = t("Everyone resigned.");
  if (state.resigned.includes(seat)) outcome.detail = t("Resigned.");
  if (state.absent?.includes(seat)) outcome.detail = t("You were removed.");
  if (isRace) return outcome;
  if ((players.length > 1 || !present.length) && !seat)
    return { headline: t("Game over"), detail: outcome.detail };
  const misses = rounds.map((round) => round.misses?.[(seat || 1) - 1]);
  const solved = misses.filter((miss) => miss === 0).length;
  const n = misses.filter((miss) => miss !== undefined).length;
  return { headline: t("{solved} of {n} solved", { solved, n }), detail: outcome.detail };
}
