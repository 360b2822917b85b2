// A finished room in words.

import { isolated, listed, ordinal } from "../ui/format.js";

const REASONS = {
  last_standing: "Last one standing.",
  nobody_left: "Nobody held a cell after round one.",
  stalled: "Nobody placed an orb for three rounds.",
  finished: "All rounds are played.",
  abandoned: "Everyone had left.",
  forfeit: "Too few players showed up.",
  stopped: "The server’s operator stopped it.",
};
const MOST_NAMED = 3;

export function outcomeStatus({ result: { reason, places }, players, seat }) {
  const why = REASONS[reason] ?? "";
  const winners = places.flatMap((place, index) => (place === 1 ? [index + 1] : []));
  if (!winners.length || players.length === 1) return { headline: "Game over", detail: why };

  const mine = places[seat - 1];
  const detail = mine > 1 ? `${why} You came ${ordinal(mine)}.` : why;
  const name = (winner) => (winner === seat ? "You" : isolated(players[winner - 1].name));
  if (winners.length === 1) {
    const [winner] = winners;
    return {
      seat: winner,
      headline: `${name(winner)} ${winner === seat ? "win" : "wins"}`,
      detail,
    };
  }
  const who = winners.length > MOST_NAMED ? `${winners.length} players` : listed(winners.map(name));
  const isDraw = winners.length === players.length;
  return { headline: isDraw ? "A draw" : `${who} share first place`, detail };
}
