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
  declined: t("The challenge was declined."),
  withdrawn: t("The challenge was withdrawn."),
  expired: t("The challenge was not accepted in time."),
};
const MOST_NAMED = 3;

/** `departures` are sentences on who left the game. With `saysItAll`, they replace the reason. */
export function outcomeStatus(room, departures = raceDepartures(room), saysItAll = false) {
  const { result: { places }, players, seat } = room;
  const why = [!saysItAll && reasonOf(room), ...departures, whoIsUnrated(room)].filter(Boolean).join(" ");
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

/** A sentence on the seats that gave up, if any did. */
export function whoResigned(room, seats) {
  const others = seats.filter((seat) => seat !== room.seat);
  const names = named(room, others);
  const theirs = others.length > 1 ? t("{names} resigned.", { names }) : t("{name} resigned.", { name: names });
  const own = seats.includes(room.seat) && t("You resigned.");
  return [own, others.length > 0 && theirs].filter(Boolean).join(" ");
}

function reasonOf({ result: { reason }, state, lineup, lesson, own_puzzles: ownPuzzles }) {
  if (reason !== "abandoned" || state) return REASONS[reason];
  if (lineup) return t("Nobody is waiting for this rematch any more.");
  return lesson || ownPuzzles ? t("The host has left.") : REASONS.abandoned;
}

/** A class is not told which of its pupils gave up. */
function raceDepartures(room) {
  const { resigned = [], absent = [] } = room.lesson ? {} : (room.state ?? {});
  return [whoResigned(room, resigned.filter((seat) => !absent.includes(seat)))];
}

function whoIsUnrated(room) {
  const { unrated = [], rated, seat } = room;
  if (!unrated.length) return "";
  if (!rated) return t("Too few players made a move, so the game is not rated.");
  if (unrated.includes(seat)) return t("You made no move, so it is not rated for you.");
  const values = { names: named(room, unrated), n: unrated.length };
  return t("{names} made no move, and {n|is|are} not rated.", values);
}

function named({ players }, seats) {
  if (seats.length > MOST_NAMED) return t("{n} players", { n: seats.length });
  return listed(seats.map((seat) => isolated(shownName(players[seat - 1]))));
}
