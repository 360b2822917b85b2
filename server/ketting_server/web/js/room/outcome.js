// A finished room in words.

import { t } from "../language/text.js";
import { isolated, listed, ordinal } from "../ui/format.js";
import { shownName } from "./names.js";

const REASONS = {
  last_standing: t("Last one standing."),
  nobody_left: t("Nobody held a cell after round one."),
  stalled: t("Nobody placed an orb for three rounds."),
  finished: t("All rounds are played."),
  abandoned: t("Everyone had left."),
  forfeit: t("Too few players showed up."),
  stopped: t("It was stopped early."),
};
const MOST_NAMED = 3;

export function outcomeStatus({ result: { reason, places }, players, seat, ...room }) {
  const isHostless = reason === "abandoned" && !room.state && (room.lesson || room.own_puzzles);
  const why = isHostless ? t("The host has left.") : (REASONS[reason] ?? "");
  const present = players.flatMap(({ name }, index) =>
    room.removed?.includes(name) ? [] : [index + 1],
  );
  const winners = present.filter((each) => places[each - 1] === 1);
  if (!winners.length || present.length === 1) return { headline: t("Game over"), detail: why };

  const mine = places[seat - 1];
  const detail = mine > 1 ? `${why} ${t("You came {place}.", { place: ordinal(mine) })}` : why;
  const name = (winner) => (winner === seat ? t("You") : isolated(shownName(players[winner - 1])));
  if (winners.length === 1) {
    const [winner] = winners;
    return {
      seat: winner,
      headline: winner === seat ? t("You win") : t("{name} wins", { name: name(winner) }),
      detail,
    };
  }
  const who =
    winners.length > MOST_NAMED
      ? t("{n} players", { n: winners.length })
      : listed(winners.map(name));
  const isDraw = winners.length === present.length;
  return {
    headline: isDraw ? t("A draw") : t("{names} share first place", { names: who }),
    detail,
  };
}
