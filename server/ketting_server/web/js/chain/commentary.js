// The game in words.

import { t } from "../language/text.js";
import { isolated, listed } from "../ui/format.js";

const MOST_NAMED = 3;
const DEEDS = {
  placed: (move) => [t("You played {x}, {y}.", move), t("{name} played {x}, {y}.", move)],
  pass: (move) => [t("You passed."), t("{name} passed.", move)],
  illegal: (move) => [
    t("You lost the turn on an illegal move."),
    t("{name} lost the turn on an illegal move.", move),
  ],
  timeout: (move) => [t("You ran out of time."), t("{name} ran out of time.", move)],
  resigned: (move) => [t("You resigned."), t("{name} resigned.", move)],
  other: (move) => [t("You moved."), t("{name} moved.", move)],
};

/** What happened in a `moved` or `resigned` event. */
export function narrate(event, { players, seat: me }) {
  const who = (seat) => (seat === me ? t("You") : isolated(players[seat - 1].name));
  const tell = DEEDS[event.outcome ?? event.type] ?? DEEDS.other;
  const [yours, theirs] = tell({ ...event, name: who(event.seat) });
  const deed = event.seat === me ? yours : theirs;
  const out = event.type === "resigned" ? event.out.slice(1) : event.out;
  if (!out.length) return deed;
  const n = out.length;
  const names = n > MOST_NAMED ? t("{n} players", { n }) : listed(out.map(who));
  const isOnlyMe = n === 1 && out[0] === me;
  return `${deed} ${isOnlyMe ? t("You are out.") : t("{names} {n|is|are} out.", { names, n })}`;
}

/** Whose turn it is, and a second line: advice where it is needed, or else `news`. */
export function turnStatus({ players, seat, state }, news) {
  if (state.next !== seat) {
    const isOut = seat > 0 && !state.alive.includes(seat);
    const detail = isOut ? t("You are out, but you can watch to the end.") : news;
    const headline = t("{name}’s turn", { name: isolated(players[state.next - 1].name) });
    return { seat: state.next, headline, detail };
  }
  const detail = state.opening ? t("Pick an empty cell. Miss this turn and you are out.") : news;
  return { seat, headline: t("Your turn"), detail, urgent: true };
}
